"""The lines of a saved game, as JSON objects, a few at a time."""

import io
import json
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import NamedTuple

from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError
from pitboss.table.messages import DEALER, Message, ShoeStarted
from pitboss.table.records import Record, message_record

MAX_LINE = 64 * 1024
_MOST_LINES_A_ROUND = 2_000
_HOW_TO_SAVE = "A saved game is what `pitboss play --format jsonl` prints."


class CutShort(Exception):
    """The file ends here."""


class Line(NamedTuple):
    number: int
    record: Record


class SavedLines:
    """`is_torn` says that the file ended in the middle of a line."""

    def __init__(self, path: str, file: io.TextIOWrapper) -> None:
        self.path = path
        self.is_torn = False
        self._descriptor, self._size = file.fileno(), os.fstat(file.fileno()).st_size
        self._unread = self._read(file)
        self._ahead: deque[Line] = deque()

    @property
    def share_read(self) -> float:
        """Roughly. A pipe has no size."""
        return os.lseek(self._descriptor, 0, os.SEEK_CUR) / self._size if self._size else 0.0

    def peek(self) -> Line:
        """The next line. Raises `CutShort` if there is none."""
        for line in self._upcoming():
            return line
        raise CutShort

    def take(self) -> Line:
        self.peek()
        return self._ahead.popleft()

    def rest_of_round(self) -> Iterator[Line]:
        """The lines that are to come, without taking them."""
        for line in islice(self._upcoming(), _MOST_LINES_A_ROUND):
            yield line
            if line.record["type"] in ("round_ended", "round_abandoned"):
                return

    def refuse(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {number}: {cause}")

    def _upcoming(self) -> Iterator[Line]:
        for place in count():
            if place == len(self._ahead):
                if (line := next(self._unread, None)) is None:
                    return
                self._ahead.append(line)
            yield self._ahead[place]

    def _read(self, file: io.TextIOWrapper) -> Iterator[Line]:
        texts = enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), start=1)
        for number, text in texts:
            if len(text) > MAX_LINE:
                raise self.refuse(number, f"it is over 64 KB long. {_HOW_TO_SAVE}")
            if not (text := text.strip().strip("\0\x1a")):
                continue
            try:
                record = json.loads(text)
            except (ValueError, RecursionError):
                self.is_torn = text[0] == "{" and not any(rest.strip() for _, rest in texts)
                if self.is_torn and text.count("{") > text.count("}"):
                    return
                cause = f"{text[:40]!r} is not a whole JSON object. {_HOW_TO_SAVE}"
                raise self.refuse(number, cause) from None
            if not isinstance(record, dict) or not isinstance(record.get("type"), str):
                raise self.refuse(number, f'it is not an object with a "type". {_HOW_TO_SAVE}')
            yield Line(number, record)


@contextmanager
def open_lines(path: str) -> Iterator[SavedLines]:
    from pitboss.agents.charts.textfiles import encoding_of  # which `play` need not wait for

    try:
        file = open(os.path.expanduser(path), "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read the saved game {path}: {error.strerror}.") from None
    with io.TextIOWrapper(file, encoding_of(file.peek()), "replace") as text:
        yield SavedLines(path, text)


def saved_record(config: TableConfig, table: int, message: Message) -> Record:
    """A line of a saved game. Only here is the seed added, where no bot can see it."""
    if not isinstance(message, ShoeStarted):
        return message_record(message)
    names = {seat: factory.name for seat, factory in config.lineups[0].items()}
    dealer = names.pop(DEALER, None)
    facts = {"game": config.game.name, "seed": config.seed, "table": table}
    return message_record(message) | facts | {"agents": [*names.values()], "dealer": dealer}
