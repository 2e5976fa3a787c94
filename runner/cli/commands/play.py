"""`pitboss play`."""

from typing import Any

from pitboss.runner.api.play import TablePlay
from pitboss.runner.cli.commands.options import TABLE, command, game_argument
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.rounds import Summary
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.hooks import Hooks
from pitboss.table.errors import PlayerLeft
from pitboss.table.messages import Ending, Message, RoundEnded


@command(
    game_argument(default="showdown"),
    options=f"{TABLE} cards table shoe rounds log",
    data="jsonl",
    example="pitboss play casino --agent human",
)
def play(screen: Screen, format: str, log: str | None, **options: Any) -> None:
    """Watch one table. GAME is showdown, duel or casino."""
    run = TablePlay(**options)
    game, level = run.config.game.kind, log or "messages"
    show, summary = Log(screen, game, level), Summary()

    def observe(table: int, rival: int, message: Message) -> None:
        if isinstance(message, RoundEnded):
            summary.add(message)
        if format == "text":
            show(table, rival, message)
        elif level == "messages" or isinstance(message, Ending):
            screen.write_json(run.config.record(table, message))

    screen.note(f"Seed: {run.config.seed}")
    run.run_to_end(Hooks(observe, screen.give_up))
    ending = run.supervisor.ending
    for note in sorted(run.supervisor.notes):
        screen.note(note, "yellow")
    if isinstance(ending, PlayerLeft):
        screen.note(str(ending))
    elif ending:
        raise ending
    if format == "text":
        screen.show(*summary.lines(game, run.seconds))
