"""The `tournament` command."""

from typing import Any

import pitboss
from pitboss.runner.cli.calling import Call
from pitboss.runner.cli.options import command, game_argument, spec_argument
from pitboss.runner.output.screen import Screen


@command(
    game_argument(),
    spec_argument("entries", nargs=-1, required=True, metavar="ENTRY..."),
    options="players against dealer rules limits timeout seed penetration backend rounds match "
    "workers budget plot report",
    data="json",
    example="pitboss tournament showdown examples/contest random",
    players="showdown: 2 to 6 at a table (default 3, or 2 if there are two)",
    against="fixed rivals for the other seats, in order; the entrants then do not meet",
    limits="casino's least and most bet (default 1-100)",
    rounds="rounds for each entrant (default 20,000)",
    workers="the most entrants or tables in play at once (default 8, or 2 for each core)",
)
def tournament(screen: Screen, format: str, **options: Any) -> None:
    """Rank bots. GAME is showdown, duel, casino or FILE.py. An ENTRY is a SPEC or a folder."""
    from pitboss.runner.contest.text import LiveStandings, show_standings

    call = Call(screen, format, lambda result: show_standings(screen, result))
    if screen.err.is_terminal:
        live = LiveStandings(screen)
        call.caller.standings = live.update
        call.stage.callback(live.remove)
    call.run(pitboss.tournament, options)
