"""`pitboss grade`."""

from typing import Any

from pitboss.runner.api.grade import work_out
from pitboss.runner.api.grade_live import GradeOptions
from pitboss.runner.cli.commands.options import TABLE, command, game_argument, take_seating
from pitboss.runner.cli.display.grades import grade_lines
from pitboss.runner.cli.display.progress import watching
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.results.grade import Grade
from pitboss.table.errors import InputError


@command(
    game_argument(metavar="GAME|FILE"),
    options=f"{TABLE} decisions rounds concurrency counting system seat save",
    data="json",
    example="pitboss grade casino --agent bot.py --decisions 200 --save run.jsonl",
    agents="the bot to grade",
    players="the seats; the others stand on 17 in showdown, and play basic in casino",
    rounds="in place of --decisions, the rounds to play",
    concurrency="rounds in play at once, for a bot that waits (default 1)",
    save="also write the game to a new FILE.jsonl, round by round",
)
def grade(screen: Screen, format: str, **options: Any) -> None:
    """Price a bot's mistakes. GAME is showdown, duel or casino, and FILE is a saved game."""
    if len(options["agents"]) > 1:
        raise InputError("grade takes one --agent. To set several side by side, use compare.")

    def show(result: Grade | None) -> None:
        if result and format == "json":
            screen.write_json(result.to_dict(), indent=2)
        elif result:
            screen.show(*grade_lines(result))
        screen.warn(*result.notes if result else ())

    screen.before_report = lambda error: show(getattr(error, "partial", None))
    with watching(screen) as hooks:
        result = work_out(take_seating(options), GradeOptions(**options), hooks)
    show(result)
