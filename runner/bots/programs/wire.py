"""Messages as lines of JSON, and back again for a host."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from fractions import Fraction
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from pitboss.table import messages
from pitboss.table.cards import BY_CODE
from pitboss.table.games.game import Game
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import (
    ActionTaken,
    BetRequest,
    CardShown,
    CasinoResult,
    Message,
    RoundEnded,
    SeatResult,
    ShoeStarted,
    Turn,
)
from pitboss.table.money import CHIPS, to_units
from pitboss.table.records import Record, message_record, plain, public_fields, record_type
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Rivals, Spot

# What only a host is told: to say what it holds; to answer for a function at many tables; and that
# a table is over, so it is to close its agent and say so.
GREETING, SPOTS, TABLE_CLOSED = "greeting", "spots", "table_closed"
STARTED = b"started"  # the line with which a host says that it has made a table's agent
PLACE_BYTES = 4  # of the file in which a host counts its way through the spots
OVERHEAD_BYTES = 8  # of the file in which it counts the nanoseconds of its own work
_FIELDS: dict[Any, list[str]] = {
    kind: [field.name for field in public_fields(kind)]
    for kind in vars(messages).values()
    if isinstance(kind, type) and is_dataclass(kind)
}
_TYPES = {record_type(kind): kind for kind in _FIELDS}
_NO_CARDS_TEXT = json.dumps(plain(NO_CARDS))
_code = attrgetter("code")


def line_of(message: Message) -> str:
    """The JSON of `message_record`, with a turn's spot.

    Encoding would be most of a program's cost. So what is ever new is written out, and the rest
    is looked up.
    """
    return _WRITERS.get(type(message), _known_line)(message)


def shoe_line(message: ShoeStarted, rng_seed: int, **more: object) -> str:
    rest = _rest(size=message.size, rules=message.rules, origin=message.origin, **more)
    return f'{{"type": "shoe_started", "shoe": {message.shoe}, "rng_seed": {rng_seed}, {rest}\n'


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


def _turn_line(turn: Turn) -> str:
    hand, upcard = turn.hand, turn.upcard
    spot = _spot_text(hand.total, hand.soft, hand.pair, upcard and upcard.value)
    others = _hands_text(turn.others) if turn.others else ""
    rivals = "null" if turn.rivals is None else _rivals_text(turn.rivals)
    return (
        f'{{"type": "turn", "seat": {turn.seat}, "number": {turn.number}, '
        f'"hand": {_hand_text(hand)}, "others": [{others}], "spot": {spot}, "rivals": {rivals}, '
        f"{_choice_text(turn.legal, upcard and upcard.code, turn.to_beat)}\n"
    )


@lru_cache(4096)
def _choice_text(legal: frozenset[Action], upcard: str | None, to_beat: int | None) -> str:
    return _rest(legal=legal, upcard=upcard, to_beat=to_beat)


def _rivals_text(rivals: Rivals) -> str:
    rest = _rest(to_act=rivals.to_act, have_hit=rivals.have_hit)
    return f'{{"totals": {list(rivals.totals)}, {rest}'


def _bet_line(request: BetRequest) -> str:
    rest = _rest(seat=request.seat, least=request.least, most=request.most)
    return f'{{"type": "bet_request", "number": {request.number}, {rest}\n'


def _ending_line(ending: RoundEnded) -> str:
    dealer = "null" if ending.dealer is None else _hand_text(ending.dealer)
    return (
        f'{{"type": "round_ended", "round": {ending.round}, "dealer": {dealer}, '
        f'"seats": [{", ".join(map(_result_text, ending.seats))}]}}\n'
    )


def _result_text(result: SeatResult) -> str:
    text = (
        f'{{"seat": {result.seat}, "hands": [{_hands_text(result.hands)}], '
        f'"outcome": "{result.outcome}", "net": {_amount_text(*result.net.as_integer_ratio())}'
    )
    if not isinstance(result, CasinoResult):
        return text + "}"
    rest = _rest(bet=result.bet, insured=result.insured, hand_outcomes=result.hand_outcomes)
    return f'{text}, "unit_net": {_amount_text(*result.unit_net.as_integer_ratio())}, {rest}'


def _card_line(shown: CardShown) -> str:
    seat = "null" if shown.seat is None else shown.seat
    return f'{{"type": "card_shown", "card": "{shown.card.code}", "seat": {seat}}}\n'


def _action_line(taken: ActionTaken) -> str:
    return f'{{"type": "action_taken", "seat": {taken.seat}, "action": "{taken.action!s}"}}\n'


def _hands_text(hands: tuple[Hand, ...]) -> str:
    return _hand_text(hands[0]) if len(hands) == 1 else ", ".join(map(_hand_text, hands))


def _hand_text(hand: Hand) -> str:
    cards = '", "'.join(map(_code, hand.cards))
    return f'{{"cards": ["{cards}"], "total": {hand.total}}}' if cards else _NO_CARDS_TEXT


@lru_cache(4096)
def _amount_text(numerator: int, denominator: int) -> str:
    return json.dumps(plain(Fraction(numerator, denominator)))


@cache
def _spot_text(total: int, soft: bool, pair: int | None, upcard: int | None) -> str:
    return json.dumps({"total": total, "soft": soft, "pair": pair, "upcard": upcard})


@lru_cache(4096, typed=True)
def _rest(**values: object) -> str:
    """The last fields of an object, with its closing brace."""
    return json.dumps(plain(values))[1:]


@lru_cache(4096)
def _known_line(message: Message) -> str:
    return json.dumps(message_record(message)) + "\n"


_WRITERS: dict[type, Callable[[Any], str]] = {
    CardShown: _card_line,
    ActionTaken: _action_line,
    Turn: _turn_line,
    BetRequest: _bet_line,
    RoundEnded: _ending_line,
}


class Decoder:
    """Makes each record the message that it was made from."""

    def __init__(self, game: type[Game]) -> None:
        self._stand_word = game.stand_word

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
        values: Record = {"_stand_word": self._stand_word} if kind is Turn else {}
        for name in _FIELDS[kind]:
            value, read = record[name], self._readers.get(name)
            values[name] = read(value) if read and value is not None else value
        return kind(**values)


def _units(number: float) -> Fraction:
    return to_units(round(number * CHIPS))
