"""Messages as lines of JSON, and back again for a host."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from pitboss.table import messages, questions
from pitboss.table.cards import BY_CODE
from pitboss.table.games.game import Game
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import CasinoResult, Message, RoundEnded, SeatResult
from pitboss.table.money import CHIPS, to_units
from pitboss.table.questions import Question, Turn
from pitboss.table.records import Record, json_fields, message_record, record_type
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Rivals, Spot

# What only a host is told: to say what it holds; to answer for a function at many tables; and that
# a table is over, so it is to close its agent and say so.
GREETING, SPOTS, TABLE_CLOSED = "greeting", "spots", "table_closed"
STARTED = b"started"  # the line with which a host says that it has made a table's agent
PLACE_BYTES = 4  # of the file in which a host counts its way through the spots
OVERHEAD_BYTES = 8  # of the file in which it counts the nanoseconds of its own work
_TYPES = {
    record_type(kind): kind
    for kind in (*vars(messages).values(), *vars(questions).values())
    if isinstance(kind, type) and is_dataclass(kind)
}


def line_of(message: Message, **more: object) -> str:
    """The message as `play --format jsonl` prints it. A turn also gets its spot."""
    if isinstance(message, Turn):
        spot = message.spot
        more["spot"] = {name: getattr(spot, name) for name in ("total", "soft", "pair", "upcard")}
    if more or isinstance(message, Question | RoundEnded):
        return json.dumps(message_record(message) | more) + "\n"
    return _announcement_line(message)


@lru_cache(4096)  # the same few come again and again
def _announcement_line(message: Message) -> str:
    return json.dumps(message_record(message)) + "\n"


def spots_line(turns: Sequence[Turn], seed: str | None) -> str:
    spots = [
        (
            (turn.hand.total, turn.hand.soft, turn.hand.pair, turn.upcard and turn.upcard.value),
            (_legal_text(turn.legal), turn.to_beat),
            turn.rivals and (turn.rivals.totals, turn.rivals.to_act, turn.rivals.have_hit),
        )
        for turn in turns
    ]
    return json.dumps({"type": SPOTS, "seed": seed, "spots": spots}) + "\n"


def spots_in(record: Record) -> Iterator[tuple[Spot, Rivals | None]]:
    for hand, rest, rivals in record["spots"]:
        yield _spot(*hand, *rest), rivals and Rivals(tuple(rivals[0]), *rivals[1:])


@cache
def _legal_text(legal: frozenset[Action]) -> str:
    return " ".join(legal)


@cache
def _spot(*fields: Any) -> Spot:
    total, soft, pair, upcard, legal, to_beat = fields
    return Spot(total, soft, pair, upcard, frozenset(map(Action, legal.split())), to_beat)


class Decoder:
    """Makes each record the message that it was made from."""

    def __init__(self, game: type[Game]) -> None:
        @lru_cache(4096)
        def hand_of(*codes: str) -> Hand:
            if not codes:
                return NO_CARDS
            return hand_of(*codes[:-1]).with_card(BY_CODE[codes[-1]], game.aces_drop)

        def hand(record: Record) -> Hand:
            return hand_of(*record["cards"])

        def result(record: Record) -> object:
            return self._make(CasinoResult if "bet" in record else SeatResult, record)

        readers: dict[str, Callable[[Any], object]] = {
            "card upcard": BY_CODE.__getitem__,
            "hand dealer": hand,
            "hands others": lambda hands: tuple(map(hand, hands)),
            "seats": lambda seats: tuple(map(result, seats)),
            "net unit_net": _units,
            "legal": lambda actions: frozenset(map(Action, actions)),
            "rivals": lambda it: Rivals(tuple(it["totals"]), it["to_act"], it["have_hit"]),
            "action": Action,
            "rules": cache(Rules),
            "hand_outcomes": tuple,
        }
        self._readers = {name: read for names, read in readers.items() for name in names.split()}

    def message(self, record: Record) -> Message:
        message: Message = self._make(_TYPES[record["type"]], record)
        return message

    def _make(self, kind: Any, record: Record) -> Any:
        values: Record = {}
        for name in json_fields(kind):
            value, read = record[name], self._readers.get(name)
            values[name] = read(value) if read and value is not None else value
        return kind(**values)


def _units(number: float) -> Fraction:
    return to_units(round(number * CHIPS))
