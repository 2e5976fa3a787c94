"""What is known exactly of a game. Only the built-in games have a module here."""

from importlib import import_module
from typing import TYPE_CHECKING

from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

if TYPE_CHECKING:
    from pitboss.runner.judges.judge import Judge


def refuse_unknown_odds(game: GameConfig, purpose: str) -> None:
    if not game.is_built_in:
        raise InputError(
            f"{purpose} is only for showdown, duel and casino, and not for {game.name}, "
            "whose odds are not known."
        )


def judge_of(game: GameConfig, purpose: str) -> "type[Judge]":
    """From the module that has the game's name. This loads NumPy."""
    refuse_unknown_odds(game, purpose)
    judge: type[Judge] = import_module(f"{__name__}.{game.name}").JUDGE
    return judge
