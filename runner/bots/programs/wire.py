"""Messages as lines of JSON, and back again for a host."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from pitboss.table import messages, questions
from pitboss.table.cards import BY_CODE
from pitboss.table.choices import Info
from pitboss.table.hands import Hand
from pitboss.table.messages import CasinoResult, Message, RoundEnded, SeatResult
from pitboss.table.money import CHIPS, to_units
from pitboss.table.questions import Question, Turn
from pitboss.table.records import Record, json_fields, message_record, record_type
from pitboss.table.rules import Rules
from pitboss.table.scoring import Scoring
from pitboss.table.spots import Action, Rivals, Spot

# What only a host is told: to say what it holds; to answer for a function at many tables; and that
# a table is over, so it is to close its agent and say so.
GREETING, SPOTS, TABLE_CLOSED = "greeting", "spots", "table_closed"
STARTED = b"started"  # the line with which a host says that it has made a table's agent
PLACE_BYTES = 4  # of the file in which a host counts its way through the spots
_ACTIONS = {action.value: action for action in Action}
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
    return json.dumps({"type": SPOTS, "seed": seed, "spots": [*map(_short_form, turns)]}) + "\n"


def _short_form(turn: Turn) -> object:
    """A turn with a game's own options or values has none, and goes whole."""
    hand, rivals = turn.hand, turn.rivals
    if type(hand) is not Hand or turn.is_choice:
        return message_record(turn)
    return (
        (hand.total, hand.soft, hand.pair, turn.upcard and turn.upcard.value),
        (_legal_text(turn.legal), turn.to_beat),
        rivals and (rivals.totals, rivals.to_act, rivals.have_hit),
    )


@cache
def _legal_text(legal: frozenset[Action]) -> str:
    return " ".join(legal)


@cache
def _spot(*fields: Any) -> Spot:
    total, soft, pair, upcard, legal, to_beat = fields
    return Spot(total, soft, pair, upcard, frozenset(map(Action, legal.split())), to_beat)


class Decoder:
    """Makes each record the message that it was made from."""

    def __init__(self, scoring: Scoring) -> None:
        @lru_cache(4096)
        def hand_of(*codes: str) -> Hand:
            return scoring.hand(BY_CODE[code] for code in codes)

        def hand(record: Record) -> Hand:
            return hand_of(*record["cards"])

        def result(record: Record) -> object:
            kind = CasinoResult if "bet" in record else SeatResult
            return kind(**self._fields(kind, record))

        readers: dict[str, Callable[[Any], object]] = {
            "card upcard": BY_CODE.__getitem__,
            "hand dealer": hand,
            "hands others": lambda hands: tuple(map(hand, hands)),
            "seats": lambda seats: tuple(map(result, seats)),
            "net unit_net": _units,
            "rivals": lambda it: Rivals(tuple(it["totals"]), it["to_act"], it["have_hit"]),
            "action": lambda word: _ACTIONS.get(word, word),
            "rules": cache(Rules),
            "hand_outcomes to legal": tuple,
            "info": _info,
        }
        self._readers = {name: read for names, read in readers.items() for name in names.split()}

    def message(self, record: Record) -> Message:
        kind: Any = _TYPES[record["type"]]
        fields = self._fields(kind, record)
        if kind is Turn and "question" in record:  # which only a choice has
            fields |= {"question": record["question"], "info": _info(record["info"])}
        elif kind is Turn:
            fields["legal"] = frozenset(map(Action, record["legal"]))
        message: Message = kind(**fields)
        return message

    def spots(self, record: Record) -> Iterator[tuple[Spot, Rivals | None]]:
        """Those of a `spots_line`."""
        for item in record["spots"]:
            if isinstance(item, dict):
                turn = self.message(item)
                assert isinstance(turn, Turn)
                yield turn.spot, turn.rivals
            else:
                hand, rest, rivals = item
                yield _spot(*hand, *rest), rivals and Rivals(tuple(rivals[0]), *rivals[1:])

    def _fields(self, kind: Any, record: Record) -> Record:
        values: Record = {}
        for name in json_fields(kind):
            value, read = record[name], self._readers.get(name)
            values[name] = read(value) if read and value is not None else value
        return values


def _info(facts: Record) -> Info:
    def frozen(fact: object) -> object:
        return tuple(map(frozen, fact)) if isinstance(fact, list) else fact

    return Info({name: frozen(fact) for name, fact in facts.items()})


def _units(number: float) -> Fraction:
    return to_units(round(number * CHIPS))
