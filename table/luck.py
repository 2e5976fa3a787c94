"""The luck of the cards, as one seat sees them. docs/judging.md explains the method.

A card's luck is what the position is worth after it, minus the mean of that over the cards that
could have come. Luck therefore has mean 0 whatever the worths are and whatever the seat does.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter, mul
from typing import Protocol

from pitboss.table.cards import ACE, DECK, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import (
    DEALER,
    ActionTaken,
    CardShown,
    DealerPeeked,
    InsuranceTaken,
    Message,
    RoundStarted,
    ShoeStarted,
)
from pitboss.table.money import CHIPS
from pitboss.table.rules import Rules
from pitboss.table.settlement import NATURAL, SURRENDERED, chips_won, insurance_won
from pitboss.table.shapes import EMPTY, FINISH, SHAPES, WITH_CARD
from pitboss.table.spots import Action

# Luck is in whole grains, so that sums are exact. Rounding to one is far below any run's noise.
GRAINS_A_CHIP = 2**20
GRAINS = CHIPS * GRAINS_A_CHIP

# What a position is worth for a bet of 1, in grains, by [stage][upcard][hand].
Worth = Sequence[Sequence[Sequence[int]]]
# In the stage UPCARD the hand is the dealer's, and the seat's first card takes the upcard's place.
# In STANDING plus the seat's finish it is the dealer's too, who is known to have no natural.
OPENING, UPCARD, PLAYING, DOUBLED, SPLIT_HAND, SPLIT_ACE, STANDING = range(7)
STAGES = STANDING + NATURAL + 1

_LEAST = VALUES[0]  # lists by value begin with it
_AFTER_EACH_CARD = [itemgetter(*hands[_LEAST:]) for hands in WITH_CARD]


def mean_worth(total: int, of_barred: int, unseen: int, allowed: int, is_hole_card: bool) -> int:
    """The mean worth of the next card, from the total over all unseen cards.

    After a peek the hole card is one of `allowed` cards, and the rest make up `of_barred`.
    """
    if is_hole_card:
        total, cases = total - of_barred, allowed
    elif allowed < unseen:
        total, cases = total * (allowed - 1) + of_barred, allowed * (unseen - 1)
    else:
        cases = unseen
    return (2 * total + cases) // (2 * cases)


def luck_of_peek(swing: int, is_natural: bool, makers: int, unseen: int) -> int:
    """`swing` is what a natural is worth against no natural, and `makers` cards would make one."""
    return swing * is_natural - (2 * swing * makers + unseen) // (2 * unseen)


class Meter(Protocol):
    def follow(self, messages: Iterable[Message]) -> Mapping[int, int]:
        """Take in a round's messages, and return each seat's luck in it, for a bet of 1."""


class Yardstick(Protocol):
    """What a game's luck is measured by."""

    def meter(self, seats: Sequence[int]) -> Meter:
        """For these seats at one table, from the start of a shoe."""


@dataclass(frozen=True)
class Worths:
    """The `Yardstick` of duel and casino."""

    table: Worth

    def meter(self, seats: Sequence[int]) -> Meter:
        return _EachSeat({seat: Luck(self.table, seat) for seat in seats})


@dataclass(frozen=True)
class _EachSeat:
    meters: dict[int, "Luck"]

    def follow(self, messages: Iterable[Message]) -> dict[int, int]:
        return {seat: luck.follow(messages) for seat, luck in self.meters.items()}


class Luck:
    """Follows a table's messages for one seat, in duel or casino."""

    def __init__(self, worth: Worth, seat: int) -> None:
        self._worth = worth
        self._seat = seat
        self._left: list[int] = []  # the unseen cards of each value, from 2
        self._rules: Rules | None = None
        self._start_round()

    def follow(self, messages: Iterable[Message]) -> int:
        """Take in these messages, and return their luck for a bet of 1."""
        luck = 0
        for message in messages:
            if type(message) is CardShown:
                value = message.card.value
                if self._is_counted and message.seat == self._seat:
                    luck += self._own_card(value)
                elif self._is_counted and message.seat == DEALER:
                    luck += self._dealers_card(value)
                self._left[value - _LEAST] -= 1
            elif type(message) is ActionTaken and message.seat == self._seat:
                self._act(message.action)
            elif type(message) is RoundStarted:
                self._start_round()
            elif type(message) is InsuranceTaken:
                self._insured |= message.seat == self._seat
            elif type(message) is DealerPeeked and self._is_counted:
                luck += self._peek(message.natural)
            elif type(message) is ShoeStarted:
                self.start_shoe(
                    [c.value for c in DECK] * (message.size // len(DECK)), message.rules
                )
        return luck

    def start_shoe(self, values: list[int], rules: Rules | None) -> None:
        self._left, self._rules = [values.count(value) for value in VALUES], rules
        self._is_counted = False  # for the rest of the round, if these are the discards

    def _start_round(self) -> None:
        self._hands, self._stakes = [EMPTY], [1]
        self._stage: int | None = OPENING  # of the next card, or None if it starts a split hand
        self._dealer = EMPTY
        self._upcard = self._barred = self._split_card = 0
        self._insured = False
        self._is_counted = True

    def _own_card(self, value: int) -> int:
        stage = self._stage
        if stage is None:
            stage = SPLIT_ACE if self._split_card == ACE else SPLIT_HAND
            self._hands.append(WITH_CARD[EMPTY][self._split_card])
            self._stakes.append(1)
        hand = self._hands[-1]
        self._hands[-1] = WITH_CARD[hand][value]
        self._stage = OPENING if hand == EMPTY else None
        return self._card(self._worth[stage][self._upcard], hand, value)

    def _act(self, action: Action) -> None:
        if not self._is_counted:
            return
        if action is Action.HIT:
            self._stage = PLAYING
        elif action is Action.DOUBLE:
            self._stage, self._stakes[-1] = DOUBLED, 2
        elif action is Action.SURRENDER:
            self._stakes[-1] = SURRENDERED
        elif action is Action.SPLIT:
            self._split_card = SHAPES[self._hands.pop()].pair or 0
            self._stakes.pop()

    def _dealers_card(self, value: int) -> int:
        luck, dealer = 0, self._dealer
        self._dealer = WITH_CARD[dealer][value]
        if dealer == EMPTY:
            self._upcard = value
            return self._card(self._worth[UPCARD][SHAPES[self._hands[0]].total], EMPTY, value)
        is_second = SHAPES[dealer].cards == 1
        if is_second and self._rules and self._upcard >= 10 and not self._barred:
            luck = self._peek(self._upcard + value == BLACKJACK)  # with no hole card, it is now
        for finish, stake in self._finishes() if self._is_counted else ():
            if finish <= BLACKJACK:
                worth = self._worth[STANDING + finish][self._upcard]
                luck += stake * self._card(worth, dealer, value, is_second)
        if is_second:
            self._barred = 0
        return luck

    def _peek(self, is_natural: bool) -> int:
        assert self._rules
        chips = self._insured * (insurance_won(NATURAL) - insurance_won(BLACKJACK))
        otherwise = 0
        for place, (finish, stake) in enumerate(self._finishes()):
            chips += chips_won(self._rules, finish, stake, NATURAL, not place)
            standing = self._worth[STANDING + finish][self._upcard][WITH_CARD[EMPTY][self._upcard]]
            otherwise += stake * standing if stake else -GRAINS // 2
        if self._rules.peek:  # the hand is still to be played
            otherwise = self._worth[PLAYING][self._upcard][self._hands[0]]
        self._barred, self._is_counted = BLACKJACK - self._upcard, not is_natural
        makers = self._left[self._barred - _LEAST]
        return luck_of_peek(chips * GRAINS_A_CHIP - otherwise, is_natural, makers, sum(self._left))

    def _finishes(self) -> Iterable[tuple[int, int]]:
        finish = FINISH[self._rules is not None and not self._split_card]
        if len(self._hands) == 1:  # the usual case, and worth a short cut
            return ((finish[self._hands[0]], self._stakes[0]),)
        return zip(map(finish.__getitem__, self._hands), self._stakes, strict=True)

    def _card(self, worth: Sequence[int], hand: int, value: int, is_hole_card: bool = False) -> int:
        after, left = _AFTER_EACH_CARD[hand](worth), self._left
        total, unseen = sum(map(mul, left, after)), sum(left)
        if self._barred:
            makers = left[self._barred - _LEAST]
            of_barred = makers * after[self._barred - _LEAST]
            mean = mean_worth(total, of_barred, unseen, unseen - makers, is_hole_card)
        else:
            mean = (2 * total + unseen) // (2 * unseen)  # what `mean_worth` comes to
        luck: int = after[value - _LEAST] - mean
        return luck
