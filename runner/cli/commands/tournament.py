"""`pitboss tournament`."""

from typing import Any

from pitboss.runner.api.tournament import ContestOptions, plan_tournament
from pitboss.runner.cli.commands.options import command, game_argument, spec_argument, take_seating
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.standings import LiveStandings, show_standings
from pitboss.runner.results.outputs import draw
from pitboss.runner.results.standings import Tournament


@command(
    game_argument(),
    spec_argument("entries", nargs=-1, required=True, metavar="ENTRY..."),
    options="players dealer rules limits timeout seed penetration backend rounds workers "
    "concurrency budget plot report",
    data="json",
    example="pitboss tournament showdown examples/contest random",
    players="showdown: 2 to 6 at a table (default 3, or 2 if there are two)",
    limits="casino's least and most bet (default 1-100)",
    rounds="rounds for each entrant (default 20,000)",
    workers="the most tables in play at once (default 8)",
    concurrency="the same as --workers",
)
def tournament(screen: Screen, format: str, **options: Any) -> None:
    """Rank bots. GAME is showdown, duel, casino or FILE.py. An ENTRY is a SPEC or a folder."""
    plan = plan_tournament(take_seating(options), ContestOptions(**options))
    live = LiveStandings(screen)

    def show(result: Tournament | None) -> None:
        live.remove()
        try:
            plan.write_report(result)
        finally:  # neither may cost the other
            print_out(result)

    def print_out(result: Tournament | None) -> None:
        if result and format == "json":
            screen.write_json(result.to_dict(), indent=2)
        elif result:
            show_standings(screen, result)
        screen.warn(*result.notes if result else ())

    screen.before_report = lambda error: show(getattr(error, "partial", None))
    screen.warn(*plan.notes)
    try:
        result = plan.play(live.update if screen.err.is_terminal else None, screen.give_up)
    finally:
        live.remove()
    try:
        show(result)
    finally:  # a closed pipe must not cost the picture
        screen.warn(draw(result, options["plot"]))
