"""Reads a GAME: a built-in game's name, or the user's own game as a bot would be given."""

import re

from pitboss.runner.bots.factory import FilePath, spec_of, text_of
from pitboss.runner.bots.specs import PYTHON_FORMS
from pitboss.runner.bots.userfiles import load_game
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.games.game import Game

GameSpec = FilePath | type[Game]


def find_game(game: object) -> tuple[type[Game], str | None]:
    """Its class, and how the command line would name it if it can."""
    text = text_of(game)
    if text in GAMES:
        return GAMES[text], text
    matches = filter(None, (re.fullmatch(form, text or "", re.DOTALL) for form in PYTHON_FORMS))
    kind = next((load_game(*match.groups()) for match in matches), game)
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        allowed = f"one of {', '.join(GAMES)}, or your own: a FILE.py, or a class"
        raise InputError(f"The game must be {allowed} that extends pitboss.Game, not {game!r}.")
    if kind in GAMES.values():
        return kind, kind.name
    from pitboss.table.games.checking import check_facts

    check_facts(kind, GAMES)
    return kind, text or spec_of(kind)
