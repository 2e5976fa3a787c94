"""What is known exactly of a game. Only the built-in games have a module here."""

from importlib import import_module
from typing import TYPE_CHECKING

from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

if TYPE_CHECKING:
    from pitboss.runner.judges.judge import Judge


def judges_name(game: GameConfig, purpose: str) -> str:
    if game.judge is None:
        raise InputError(
            f"{purpose} is only for showdown, duel and casino, and not for {game.name}, "
            "whose odds are not known."
        )
    return game.judge


def judge_of(game: GameConfig, purpose: str) -> "type[Judge]":
    """This loads NumPy."""
    judge: type[Judge] = import_module(f"{__name__}.{judges_name(game, purpose)}").JUDGE
    return judge
