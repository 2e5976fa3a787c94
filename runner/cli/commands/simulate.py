"""`pitboss simulate`."""

from typing import Any

from pitboss.runner.api.run import MAX_WORKERS, NO_LIVE_AGENTS, RunOptions, plan_run
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.cli.commands.options import (
    RUN,
    check_watch,
    command,
    game_argument,
    take_seating,
)
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.progress import follow
from pitboss.runner.cli.display.screen import Screen


@command(
    game_argument(),
    options=f"{RUN} watch pace log",
    data="json",
    example="pitboss simulate casino --agent hilo --rounds 1e7 --engine compiled",
)
def simulate(
    screen: Screen, format: str, log: str | None, watch: bool, pace: str | None, **options: Any
) -> None:
    """Run many tables and report statistics. GAME is showdown, duel, casino or FILE.py."""
    check_watch(watch, pace, log, format)
    if options["engine"] == "compiled":
        refuse(NO_LIVE_AGENTS, log=log, watch=watch or None)
    if options["scheduler"] is not None:
        refuse("to a cluster (--scheduler)", log=log, watch=watch or None)
    if format == "json":
        refuse("beside --format json", log=log)
    if watch and count_of(options["workers"], "--workers", MAX_WORKERS) != 1:
        refuse("beside --watch, which plays in one process", workers=options["workers"])
    if (log or watch) and options["workers"] is None:
        options["workers"] = 1
    run, show, view = plan_run(take_seating(options), RunOptions(**options)), None, None
    if log:
        game, digits = run.job.config.game, len(str(len(run.job.tables)))
        show = Log(screen, game, log, lambda table, _: f"[table {table:{digits}}]")
    if watch:
        from pitboss.runner.cli.display.watch.audience import ManyTables

        view = ManyTables(screen, run.job.config, pace).following
    follow(run, screen, format, show, view)
