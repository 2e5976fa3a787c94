"""`pitboss simulate`."""

from typing import Any

from pitboss.runner.api.run import NO_LIVE_AGENTS, plan_run
from pitboss.runner.checks import refuse
from pitboss.runner.cli.commands.options import RUN, command, game_argument
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.progress import follow
from pitboss.runner.cli.display.screen import Screen


@command(
    game_argument(),
    options=f"{RUN} log",
    data="json",
    example="pitboss simulate casino --agent hilo --rounds 1e7 --engine compiled",
)
def simulate(screen: Screen, format: str, log: str | None, **options: Any) -> None:
    """Run many tables and report statistics. GAME is showdown, duel or casino."""
    if options["engine"] == "compiled":
        refuse(NO_LIVE_AGENTS, log=log)
    if options["scheduler"] is not None:
        refuse("to a cluster (--scheduler)", log=log)
    if format == "json":
        refuse("beside --format json", log=log)
    if log and options["workers"] is None:
        options["workers"] = 1
    run, show = plan_run(**options), None
    if log:
        game, digits = run.job.config.game.kind, len(str(len(run.job.tables)))
        show = Log(screen, game, log, lambda table, _: f"[table {table:{digits}}]")
    follow(run, screen, format, show)
