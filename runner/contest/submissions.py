"""A folder of submissions: which of its files and subfolders enter, and why the rest do not."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pitboss.runner.bots.programs import HOSTED
from pitboss.runner.bots.programs.folders import (
    advice_on,
    is_archive,
    is_program,
    is_python_file,
    is_skipped,
    is_test,
    is_unfinished,
)
from pitboss.runner.bots.specs import counter_path, player_for, reader_of
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

# A chart may be such a file, but far more often it is a README.
_PROSE = (".txt", ".md", ".markdown")


class Submission(NamedTuple):
    """Somebody's work, which gets a row among the marks even if it has an `obstacle`."""

    path: str
    public_name: str
    obstacle: str | None = None


def submissions_in(folder: str, game: GameConfig) -> Iterator[Submission]:
    """A stray file, such as a README, is nobody's work, and gets only a note."""
    folder = os.path.expanduser(folder)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    if "bot.py" in names:
        leave_note(
            f"{folder} is read as a folder of entrants, of which bot.py is one. To enter it as one "
            f"entrant with its own files, write {HOSTED}{folder}."
        )
    own_name = os.path.basename(os.path.normpath(folder))
    for name in names:
        if is_skipped(name):
            continue
        path = os.path.join(folder, name)
        public = name if own_name in ("", os.curdir, os.pardir) else f"{own_name}/{name}"
        file, is_unzipped = Path(path), os.path.isdir(os.path.splitext(path)[0])
        if os.path.isdir(path):
            yield Submission(path, public)
        elif is_unfinished(file) or (is_archive(file) and not is_unzipped):
            yield Submission(path, public, f"it is no bot file. {advice_on([file])}")
        elif reason := _why_no_bot(path, game):
            leave_note(f"Passed over {path}: {reason}")
        else:
            yield Submission(path, public)


def _why_no_bot(path: str, game: GameConfig) -> str | None:
    file = Path(path)
    if not os.path.isfile(path):
        return "it is not a file."
    if is_archive(file):
        return "it is an archive, and a folder of its name is read instead."
    if is_test(file):
        return "it is named as a test is."
    if is_python_file(file) or (is_program(file) and not is_known_file(path)):
        return None
    if not is_known_file(path):
        return f"it is no kind of bot file, and no program. {advice_on([file])}"
    if counter_path(path):
        return None if game.has_bets else "a counter file can play only casino."
    if not game.has_dealer:
        return "a chart can play only against a dealer."
    if path.lower().endswith(_PROSE):
        try:
            player_for(path, game)
        except InputError:
            return f"it does not read as a chart for {game.name}."
    return None


def is_known_file(path: str) -> bool:
    suffix = os.path.splitext(path)[1]
    return ":" not in suffix and reader_of(f"file{suffix}") is not None
