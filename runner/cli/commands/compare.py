"""`pitboss compare`."""

from typing import Any

from pitboss.runner.api.inputs import Rivalry
from pitboss.runner.api.run import RunOptions, plan_run
from pitboss.runner.cli.commands.options import RUN, command, game_argument, take_seating
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.progress import follow
from pitboss.runner.cli.display.screen import Screen


@command(
    game_argument(),
    options=f"{RUN} table shoe against seat",
    data="json",
    example="pitboss compare duel --agent stand-on:16 --agent bots.py:careful",
    seat="the seat that the rivals take in turn (default 1)",
)
def compare(
    screen: Screen, format: str, seat: str | None, against: tuple[str, ...], **options: Any
) -> None:
    """Play rivals on the same cards. GAME is showdown, duel, casino or FILE.py."""
    run, show = plan_run(take_seating(options), RunOptions(**options), Rivalry(seat, against)), None
    if (options["table"] or options["shoe"]) and format == "text":
        game = run.job.config.game
        show = Log(screen, game, "messages", lambda _, rival: f"[rival {rival + 1}]")
    follow(run, screen, format, show)
