"""`--record`: a CSV file with a row for each play, written round by round."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pitboss.runner.checks import FilePath
from pitboss.runner.output.files import Output, WriteError
from pitboss.runner.output.sheets import UTF_8_MARK, as_cell
from pitboss.runner.simulation.seating import Dealt
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.cards import Card
from pitboss.table.errors import InputError
from pitboss.table.hands import Hand
from pitboss.table.messages import (
    DEALER,
    CardShown,
    CasinoResult,
    Message,
    RoundEnded,
    ShoeStarted,
)
from pitboss.table.questions import Answer, Turn
from pitboss.table.spots import Legal, in_order

COLUMNS = (
    *("table", "shoe", "round", "seat", "agent", "cards", "total", "soft", "upcard", "rivals"),
    *("legal", "action", "bet", "net"),
)
_RECORD = Output("--record", "record", (".csv",))
Cells = tuple[object, ...]


def check_record_file(file: FilePath | None) -> None:
    if file is not None:
        if os.path.lexists(os.path.expanduser(file)):
            raise InputError(_is_taken(file))
        _RECORD.check(file)


@contextmanager
def recording(file: FilePath | None, config: TableConfig) -> Iterator["Recorder | None"]:
    if file is None:
        yield None
        return
    try:
        # Nothing is buffered, so even a process that is killed leaves every finished round.
        stream = io.FileIO(os.path.expanduser(file), "x")
    except FileExistsError:
        raise InputError(_is_taken(file)) from None
    except OSError as error:
        raise InputError(_cannot_write(file, error)) from None
    with stream:
        yield Recorder(stream, config)


class Recorder:
    def __init__(self, stream: io.FileIO, config: TableConfig) -> None:
        self._stream, self._size = stream, 0
        self._text = io.StringIO()  # the rows in the making. A writer for each round would be slow
        self._writer = csv.writer(self._text, lineterminator="\n")
        self._names = {seat: as_cell(bot.name) for seat, bot in config.lineups[0].items()}
        texts = [*self._names.values(), *(config.game.kind.actions or ())]
        mark = "" if all(str(text).isascii() for text in texts) else UTF_8_MARK
        self._write([(mark + COLUMNS[0], *COLUMNS[1:])])

    def follow(self, number: int, table: Dealt, rounds_due: Iterator[None]) -> Iterator[None]:
        """Passes on each of a stint's steps, and records the round that the caller then plays.

        A round is recorded just before it is scored, so the file has the rounds of the report.
        """
        shoe = 0
        for _ in rounds_due:
            yield
            (messages,) = table.last_round()
            if type(first := messages[0]) is ShoeStarted:
                shoe = first.shoe
            if type(ended := messages[-1]) is RoundEnded:
                self._write(self._rows((number, shoe, ended.round), ended, messages))

    def _rows(self, place: Cells, ended: RoundEnded, messages: list[Message]) -> Iterator[Cells]:
        plays = _plays_in(messages)
        played = {seat for seat, _ in plays}
        for result in ended.seats:
            if result.seat not in played:
                hand = _hand_cells(result.hands[0], _upcard_in(messages))
                plays.append((result.seat, (*hand, None, None, None)))
        for seat, play in plays:
            result = ended.seats[seat - 1]
            bet = result.bet if type(result) is CasinoResult else None
            yield (*place, seat, self._names[seat], *play, bet, _decimal(result.net))

    def _write(self, rows: Iterable[Cells]) -> None:
        """All of the rows or none: a part that got through is cut off again."""
        self._text.seek(0)
        self._text.truncate()
        self._writer.writerows(rows)
        unwritten = data = self._text.getvalue().encode()
        try:
            while unwritten:
                unwritten = unwritten[self._stream.write(unwritten) :]
        except OSError as error:
            with suppress(OSError):
                self._stream.seek(self._size)
                self._stream.truncate()
            raise WriteError(_cannot_write(self._stream.name, error)) from None
        self._size += len(data)


def _plays_in(messages: list[Message]) -> list[tuple[int, Cells]]:
    """Each player's plays in order. Several seats may be asked before the first one answers."""
    plays: list[tuple[int, Cells]] = []
    asked: dict[int, Turn] = {}
    for message in messages:
        if type(message) is Turn and message.seat != DEALER:
            asked[message.seat] = message
        elif type(message) is Answer and (turn := asked.pop(message.seat, None)):
            rivals = turn.rivals and " ".join(map(str, turn.rivals.totals))
            choice = _choice_cells(turn.legal, message.value)
            plays.append((turn.seat, (*_hand_cells(turn.hand, turn.upcard), rivals, *choice)))
    return plays


def _hand_cells(hand: Hand, upcard: Card | None) -> Cells:
    cards = " ".join([card.code for card in hand.cards])
    return cards, hand.total, int(hand.soft), upcard and upcard.code


@lru_cache(maxsize=256)
def _choice_cells(legal: Legal, action: Any) -> Cells:
    """Numbers are no formula, even with a minus sign, so they are left as they are."""
    options = in_order(legal)
    joined = " ".join(map(str, options))
    are_numbers = all(isinstance(option, int) for option in options)
    return joined if are_numbers else as_cell(joined), as_cell(action)


def _decimal(units: Fraction) -> float:
    """A whole number has no point, as in JSON."""
    numerator, denominator = units.as_integer_ratio()
    return numerator if denominator == 1 else numerator / denominator


def _upcard_in(messages: list[Message]) -> Card | None:
    """The first card that the dealer was dealt face up."""
    shown = (it for it in messages if type(it) is CardShown and it.seat == DEALER)
    return next((it.card for it in shown if not it.was_face_down), None)


def _is_taken(file: FilePath) -> str:
    return f"{file} exists, and --record never replaces a file. Delete it, or name another."


def _cannot_write(file: object, error: OSError) -> str:
    return f"Cannot write the record {file}: {error.strerror}."
