"""What to run for the SPECs `exec:COMMAND` and `hosted:SPEC`."""

import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from pitboss.authorship import is_built_in, may_hold_bots
from pitboss.runner.bots.programs import EXEC
from pitboss.runner.bots.programs.folders import bot_in, is_python_file
from pitboss.table.errors import InputError
from pitboss.table.games.game import Game, GameConfig
from pitboss.table.scoring import Scoring

PICKLED = "pickled:"  # with a file's path, a host takes this in place of a SPEC
_PLAIN_FACTS = ("name", "default_dealer", "aces_drop", "stand_word")
_START_HOST = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from pitboss.runner.bots.host import main; main(*json.loads(sys.argv[2]))"
)


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    is_host: bool = False
    folder: str | None = None  # in which it runs, if not the current one
    variables: tuple[tuple[str, str], ...] = ()  # for its environment

    @classmethod
    def of(cls, text: str) -> "Command":
        try:
            words = _words_of(text)
        except ValueError as error:
            raise InputError(f"Cannot split {EXEC}{text} into words: {error}.") from None
        if not words or "\0" in text:
            raise InputError(f'{EXEC} needs a command, as in "{EXEC}node bot.js".')
        return cls(tuple(os.path.expanduser(word) if word[:2] == "~/" else word for word in words))

    @classmethod
    def in_its_folder(cls, file: Path, game: GameConfig, is_dealer: bool = False) -> "Command":
        """For a folder's own bot, which needs no host if it is a program."""
        if is_python_file(file):
            return cls._host(str(file), game, is_dealer, str(file.parent))
        return cls((str(file),), folder=str(file.parent))

    @classmethod
    def host(cls, spec: str, game: GameConfig, is_dealer: bool = False) -> "Command":
        """A Python process that loads the SPEC. It is told the game, and nothing of the cards."""
        if is_folder(spec):
            return cls.in_its_folder(bot_in(spec), game, is_dealer)
        return cls._host(spec, game, is_dealer, None)

    @classmethod
    def _host(cls, spec: str, game: GameConfig, is_dealer: bool, folder: str | None) -> "Command":
        table = [_outline(game.kind), game.players, str(game.rules), game.limits]
        # The user's folders come last, so that no entrant's file can hide a module from a rival.
        paths = sorted(
            (os.path.abspath(it) for it in sys.path if isinstance(it, str)), key=may_hold_bots
        )
        orders = json.dumps([spec, *table, is_dealer, folder is not None])
        return cls(
            (sys.executable, "-P", "-c", _START_HOST, json.dumps(paths), orders), True, folder
        )

    @property
    def environment(self) -> dict[str, str]:
        """A hosted bot that walks through a set must do so in the same order in each run."""
        own = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"} if self.is_host else {}
        return own | dict(self.variables)


def is_folder(spec: str) -> bool:
    return os.path.isdir(os.path.expanduser(spec))


def _words_of(command: str) -> list[str]:
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split, splitter.commenters = True, ""
    if os.name == "nt":  # where an apostrophe or a backslash is only part of a path
        splitter.quotes, splitter.escape = '"', ""
    return list(splitter)


def _outline(kind: type[Game]) -> str | dict[str, object]:
    """Where a built-in game's class is, or else the facts that a bot needs. No entrant's process
    runs a user's game, whose faults would then be taken for the entrant's.
    """
    if is_built_in(kind):
        return f"{kind.__module__}:{kind.__name__}"
    scoring = Scoring.of(kind)
    facts: dict[str, object] = {
        "values": {card.code: value for card, value in scoring.values.items()},
        "target": None if kind.target is None else int(kind.target),
    }
    return facts | {fact: getattr(kind, fact) for fact in _PLAIN_FACTS}


def exec_spec(*words: str) -> str:
    """The SPEC that runs this command."""
    return EXEC + " ".join(f'"{word}"' if os.name == "nt" else shlex.quote(word) for word in words)
