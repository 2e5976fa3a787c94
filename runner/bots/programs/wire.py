"""Messages as lines of JSON, and back again for a host."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from pitboss.table import messages
from pitboss.table.cards import DECK, Card
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import (
    BetRequest,
    CasinoResult,
    InsuranceRequest,
    Message,
    RoundEnded,
    SeatResult,
    Turn,
)
from pitboss.table.money import CHIPS, to_units
from pitboss.table.records import Record, plain, record_type
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

# What only a host is told: the table is over, so it is to close its agent and say so.
TABLE_CLOSED = "table_closed"
_EVER_NEW = frozenset({Turn, BetRequest, InsuranceRequest, RoundEnded})
_CARDS = {card.code: card for card in DECK}
_FIELDS: dict[Any, list[str]] = {
    kind: [field.name for field in fields(kind)]
    for kind in vars(messages).values()
    if is_dataclass(kind)
}
_TYPE_NAMES = {kind: record_type(kind) for kind in _FIELDS}
_TYPES = {name: kind for kind, name in _TYPE_NAMES.items()}


def line_of(message: Message) -> str:
    """The JSON of `message_record`, with a turn's spot. This way is several times quicker."""
    if type(message) is Turn:
        return _turn_line(message)
    return line_with(message) if type(message) in _EVER_NEW else _known_line(message)


def line_with(message: Message, **more: object) -> str:
    return _encode({"type": _TYPE_NAMES[type(message)], **_fields_of(message), **more}) + "\n"


def _turn_line(turn: Turn) -> str:
    """Written out, because turns are most of the work and no two are alike."""
    hand = turn.hand
    rest = _rest_of_turn(turn.legal, turn.upcard, turn.to_beat, hand.total, hand.soft, hand.pair)
    return (
        f'{{"type": "turn", "seat": {turn.seat}, "number": {turn.number}, '
        f'"hand": {_hand_text(hand)}, "others": [{", ".join(map(_hand_text, turn.others))}], {rest}'
    )


@cache
def _rest_of_turn(
    legal: frozenset[Action],
    upcard: Card | None,
    to_beat: int | None,
    total: int,
    soft: bool,
    pair: int | None,
) -> str:
    spot = {"total": total, "soft": soft, "pair": pair, "upcard": upcard and upcard.value}
    return _encode({"legal": legal, "upcard": upcard, "to_beat": to_beat, "spot": spot})[1:] + "\n"


def _hand_text(hand: Hand) -> str:
    cards = ", ".join([f'"{card.code}"' for card in hand.cards])
    return f'{{"cards": [{cards}], "total": {hand.total}}}'


def _fields_of(value: object) -> Record:
    return {name: getattr(value, name) for name in _FIELDS[type(value)]}


def _one_level(value: object) -> object:
    if type(value) is Hand:
        return {"cards": [card.code for card in value.cards], "total": value.total}
    if type(value) is Card:
        return value.code
    return _fields_of(value) if isinstance(value, SeatResult) else _known_value(value)


_known_line = lru_cache(4096)(line_with)
_known_value = lru_cache(4096)(plain)
_encode = json.JSONEncoder(default=_one_level, check_circular=False).encode


class Decoder:
    """Makes each record the message that it was made from."""

    def __init__(self, aces_drop: bool) -> None:
        @lru_cache(4096)
        def hand_of(*codes: str) -> Hand:
            if not codes:
                return NO_CARDS
            return hand_of(*codes[:-1]).with_card(_CARDS[codes[-1]], aces_drop)

        def hand(record: Record) -> Hand:
            return hand_of(*record["cards"])

        def result(record: Record) -> object:
            return self._make(CasinoResult if "bet" in record else SeatResult, record)

        readers: dict[str, Callable[[Any], object]] = {
            "card upcard": _CARDS.__getitem__,
            "hand dealer": hand,
            "hands others": lambda hands: tuple(map(hand, hands)),
            "seats": lambda seats: tuple(map(result, seats)),
            "net unit_net": _units,
            "legal": lambda actions: frozenset(map(Action, actions)),
            "action": Action,
            "rules": cache(Rules),
            "hand_outcomes": tuple,
        }
        self._readers = {name: read for names, read in readers.items() for name in names.split()}

    def message(self, record: Record) -> Message:
        message: Message = self._make(_TYPES[record["type"]], record)
        return message

    def _make(self, kind: Any, record: Record) -> Any:
        values = {}
        for name in _FIELDS[kind]:
            value, read = record[name], self._readers.get(name)
            values[name] = read(value) if read and value is not None else value
        return kind(**values)


def _units(number: float) -> Fraction:
    return to_units(round(number * CHIPS))
