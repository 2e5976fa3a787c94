"""A folder of submissions: which of its files and subfolders enter, and why the rest do not."""

import os
from pathlib import Path

from pitboss.runner.bots.programs import HOSTED
from pitboss.runner.bots.programs.folders import (
    NoBot,
    advice_on,
    bot_in,
    is_archive,
    is_program,
    is_skipped,
    is_test,
)
from pitboss.runner.bots.specs import player_for, reader_of
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

# A chart may be such a file, but far more often it is a README.
_PROSE = (".txt", ".md", ".markdown")


class Submissions:
    """`specs` has the SPEC of each entrant, by its name in the folder.

    `passed_over` has the reason for each subfolder or archive that gave none. Those are somebody's
    work, where a stray file is not, and so they get a row among the marks.
    """

    def __init__(self, folder: str, game: GameConfig) -> None:
        self.folder, self._game = os.path.expanduser(folder), game
        self.specs: dict[str, str] = {}
        self.passed_over: dict[str, str] = {}
        try:
            names = sorted(os.listdir(self.folder))
        except OSError as error:
            raise InputError(f"Cannot read the folder {self.folder}: {error.strerror}.") from None
        if "bot.py" in names:
            leave_note(
                f"{self.folder} is read as a folder of entrants, of which bot.py is one. To enter "
                f"it as one entrant with its own files, write {HOSTED}{self.folder}."
            )
        for name in names:
            if not is_skipped(name) and (reason := self._enter(name)):
                leave_note(f"Passed over {self.path_of(name)}: {reason}")

    def path_of(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def public_name_of(self, name: str) -> str:
        own = os.path.basename(os.path.normpath(self.folder))
        return name if own in ("", os.curdir, os.pardir) else f"{own}/{name}"

    def _enter(self, name: str) -> str | None:
        """Returns why not, if it does not enter."""
        path = self.path_of(name)
        if os.path.isdir(path):
            try:
                bot_in(path)
            except NoBot as error:
                return self.passed_over.setdefault(name, error.reason)
            self.specs[name] = HOSTED + path
            return None
        if is_archive(Path(path)):
            if os.path.isdir(os.path.splitext(path)[0]):
                return "it is an archive, and a folder of its name is read instead."
            return self.passed_over.setdefault(name, f"it is an archive. {advice_on([Path(path)])}")
        if not (reason := self._why_no_bot(path)):
            self.specs[name] = path
        return reason

    def _why_no_bot(self, path: str) -> str | None:
        if not os.path.isfile(path):
            return "it is not a file."
        if is_test(Path(path)):
            return "it is named as a test is."
        if path.lower().endswith(_PROSE):
            try:
                player_for(path, self._game)
            except InputError:
                return f"it does not read as a chart for {self._game.name}."
        if is_known_file(path) or is_program(Path(path)):
            return None
        return f"it is no kind of bot file, and no program. {advice_on([Path(path)])}"


def is_known_file(path: str) -> bool:
    suffix = os.path.splitext(path)[1]
    return ":" not in suffix and reader_of(f"file{suffix}") is not None
