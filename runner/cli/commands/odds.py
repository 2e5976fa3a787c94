"""`pitboss odds`."""

from typing import Any

from pitboss.runner.api.odds import work_out
from pitboss.runner.cli.commands.options import command, game_argument
from pitboss.runner.cli.display.exact import odds_lines
from pitboss.runner.cli.display.screen import Screen
from pitboss.table.errors import InputError


@command(
    game_argument(),
    options="agent dealer rules hand upcard seen",
    data="json",
    example='pitboss odds casino --hand "10 6" --upcard 10',
)
def odds(screen: Screen, format: str, agents: tuple[str, ...], **options: Any) -> None:
    """Work out exact probabilities. GAME is duel or casino."""
    if len(agents) > 1:
        raise InputError("odds takes one --agent. To set several against each other, use compare.")
    result = work_out(agent=next(iter(agents), None), **options, give_up=screen.give_up)
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*odds_lines(result, screen.is_ascii))
