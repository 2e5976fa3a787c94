"""What the table announces. Messages are immutable, so no agent can alter a hand."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from pitboss.table.cards import Card
from pitboss.table.hands import Hand
from pitboss.table.quick import quick
from pitboss.table.rules import Rules

DEALER = 0
Outcome = Literal["win", "push", "loss"]
NOT_IN_JSON = {"is_in_json": False}  # the metadata of a field that `records.plain` leaves out


def seat_title(seat: int) -> str:
    return "Dealer" if seat == DEALER else f"Player {seat}"


class Message:
    """An announcement to the whole table, a question to one seat, or that seat's answer."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class ShoeStarted(Message):
    """`size` cards are unseen. A stacked shoe counts as the top of a full one."""

    size: int
    rules: Rules | None = None
    shoe: int = 1
    origin: Literal["shuffled", "stacked", "discards"] = "shuffled"


@dataclass(frozen=True, slots=True)
class RoundStarted(Message):
    """A round begins. Rounds count from 1 in each shoe."""

    round: int


@dataclass(frozen=True, slots=True)
class CardShown(Message):
    """A card became visible. `seat` is 0 for the dealer, and None for one that compare skipped.

    `was_face_down` lets a picture turn the right card over. It is no part of a saved game.
    """

    card: Card
    seat: int | None
    was_face_down: bool = field(default=False, repr=False, compare=False, metadata=NOT_IN_JSON)


@dataclass(frozen=True, slots=True)
class CardHidden(Message):
    """A card was dealt face down. A `CardShown` follows when it is turned over."""

    seat: int


@dataclass(frozen=True, slots=True)
class BetPlaced(Message):
    """A casino seat bet this many units."""

    seat: int
    bet: int


@dataclass(frozen=True, slots=True)
class InsuranceTaken(Message):
    """A casino seat insured for half its bet."""

    seat: int


@dataclass(frozen=True, slots=True)
class DealerPeeked(Message):
    """The dealer looked at the hole card. A natural ends the round."""

    natural: bool


@dataclass(frozen=True, slots=True)
class ActionTaken(Message):
    """A seat, or the dealer in seat 0, made a decision. `action` is None if that is a secret."""

    seat: int
    action: Any  # an `Action`, or one of a game's own options


@dataclass(frozen=True, slots=True)
class CardDiscarded(Message):
    """A card left a hand. `card` is None if it was face down."""

    seat: int
    card: Card | None


@dataclass(frozen=True, slots=True)
class Said(Message):
    """Talk, from a seat or with None from the table, to the seats `to` or with None to all."""

    seat: int | None
    text: str
    to: tuple[int, ...] | None = None

    def reaches(self, seat: int) -> bool:
        return self.to is None or seat in self.to or seat == self.seat


@dataclass(frozen=True, slots=True)
class WentBust(Message):
    """A hand passed 21, or its game's own target."""

    seat: int
    total: int


@dataclass(frozen=True, slots=True)
class GameEnded(Message):
    """Why the round is over, in showdown and in any game that says so."""

    reason: str


@dataclass(frozen=True, slots=True)
class SeatResult:
    """How a round ended for a seat. `net` is the units won, or with no stakes the win's share."""

    seat: int
    hands: tuple[Hand, ...]
    outcome: Outcome
    net: Fraction

    @property
    def winning_totals(self) -> list[int]:
        return [self.hands[0].total] if self.outcome == "win" else []


@dataclass(frozen=True, slots=True)
class CasinoResult(SeatResult):
    """`unit_net` is what a bet of 1 would have won, which is known even for a bet of 0."""

    bet: int
    insured: bool
    unit_net: Fraction
    hand_outcomes: tuple[Outcome, ...]

    @property
    def winning_totals(self) -> list[int]:
        hands = zip(self.hands, self.hand_outcomes, strict=True)
        return [hand.total for hand, outcome in hands if outcome == "win"]


@dataclass(frozen=True, slots=True)
class RoundEnded(Message):
    """A round is settled. `dealer` is None in a game without one."""

    round: int
    dealer: Hand | None
    seats: tuple[SeatResult, ...]


@dataclass(frozen=True, slots=True)
class RoundAbandoned(Message):
    """The cards ran out, so the round counts for nothing."""

    round: int


Ending = RoundEnded | RoundAbandoned
new_result, new_casino_result = quick(SeatResult), quick(CasinoResult)
new_round_ended = quick(RoundEnded)
