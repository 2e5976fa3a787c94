"""`pitboss odds`."""

from typing import Any

from pitboss.runner.api.odds import work_out
from pitboss.runner.cli.commands.options import command, game_argument, take_seating
from pitboss.runner.cli.display.exact import odds_lines
from pitboss.runner.cli.display.screen import Screen


@command(
    game_argument(),
    options="players agent dealer rules hand upcard seen",
    data="json",
    example='pitboss odds casino --hand "10 6" --upcard 10',
    players="showdown: 2 to 4 (default 3)",
    agents="the strategy; in showdown, repeat it to fill seats in order",
)
def odds(screen: Screen, format: str, **options: Any) -> None:
    """Work out exact probabilities. GAME is showdown, duel or casino."""
    result = work_out(take_seating(options), **options, give_up=screen.give_up)
    screen.warn(*result.notes or ())
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*odds_lines(result, screen.is_ascii))
