"""Every hand that is not bust, as a multiset of card values, and the chance of drawing one."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pitboss.table.cards import ACE, DECK, IN_A_DECK, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.shapes import EMPTY, SHAPES, WITH_CARD

Counts = NDArray[np.int64]  # how many cards of each value, from 2 to ace, along the last axis
Floats = NDArray[np.float64]
BUST = -1
CHANCES = np.array(IN_A_DECK) / len(DECK)  # of each value, in an endless deck

# Cards that leave a shoe in one round also pack into a key, which adds as the cards do: five bits
# for each value, the small ones lowest, and above them five for the number of cards.
SMALL, LARGE = [ACE, 2, 3, 4], [5, 6, 7, 8, 9, 10]
_PLACES = {value: 5 * place for place, value in enumerate(SMALL + LARGE)}
_SIZE_PLACE = 5 * len(VALUES)
_KEYS = {value: (1 << _PLACES[value]) + (1 << _SIZE_PLACE) for value in VALUES}


def key_of(values: Iterable[int]) -> int:
    return sum(map(_KEYS.__getitem__, values))


def sizes_in(keys: Counts) -> Counts:
    return keys >> _SIZE_PLACE


def counts_in(keys: Counts, values: Sequence[int]) -> Counts:
    return keys[..., np.newaxis] >> [_PLACES[value] for value in values] & 31


def distinct(keys: Counts, values: Sequence[int]) -> tuple[Counts, Counts]:
    """The different counts of these values that the keys have, and which of them each has."""
    mask = sum(31 << _PLACES[value] for value in values)
    parts, places = np.unique(keys & mask, return_inverse=True)
    return counts_in(parts, values), places


def counts_of(values: Iterable[int]) -> Counts:
    listed = list(values)
    return np.array([listed.count(value) for value in VALUES], dtype=np.int64)


def full_shoe(decks: int) -> Counts:
    return counts_of(card.value for card in DECK) * decks


def low_total(values: Iterable[int]) -> int:
    """The total with every ace as 1."""
    return sum(1 if value == ACE else value for value in values)


class AllHands:
    """The hands are numbered by size, so each comes before those that it can grow into."""

    def __init__(self) -> None:
        self.cards: list[tuple[int, ...]] = [()]
        self.shapes, keys = [EMPTY], [0]
        for hand, cards in enumerate(self.cards):  # grows as it is read
            for value in range(cards[-1] if cards else VALUES[0], ACE + 1):
                shape = WITH_CARD[self.shapes[hand]][value]
                if SHAPES[shape].total <= BLACKJACK:
                    self.cards.append((*cards, value))
                    self.shapes.append(shape)
                    keys.append(keys[hand] + _KEYS[value])
        self._numbers = numbers = {key: hand for hand, key in enumerate(keys)}
        self.children = [[numbers.get(key + d, BUST) for d in _KEYS.values()] for key in keys]
        self.live_children = [[c for c in row if c != BUST] for row in self.children]
        self.keys = np.array(keys, dtype=np.int64)
        self.counts = counts_in(self.keys, VALUES)
        self.totals = [SHAPES[shape].total for shape in self.shapes]
        self.total_array = np.array(self.totals)
        self.child_array = np.array(self.children)
        sizes, may_hit = sizes_in(self.keys), self.total_array < BLACKJACK
        self.longest_first = [
            np.flatnonzero(may_hit & (sizes == n)) for n in range(BLACKJACK, 1, -1)
        ]

    def __len__(self) -> int:
        return len(self.cards)

    def number(self, values: Iterable[int]) -> int:
        return self._numbers.get(key_of(values), BUST)

    def holding(self, values: Iterable[int]) -> Counts:
        """The hands that have these cards among theirs."""
        return np.flatnonzero((self.counts >= counts_of(values)).all(axis=1))


@cache
def all_hands() -> AllHands:
    return AllHands()


# Indices are found from tilted shoes, which rounding can make a little larger than a real one.
_MOST_CARDS = 8 * len(DECK) + len(VALUES)
# _FALLING[k, n] is n(n-1)...(n-k+1): the ways to take k of n cards in order.
_FALLING = (
    np.vstack([np.ones(_MOST_CARDS), *(np.arange(_MOST_CARDS) - k for k in range(BLACKJACK))])
    .clip(min=0)
    .cumprod(axis=0)
)


def orderings(draws: Counts, shoes: Counts) -> Floats:
    """For each draw and each shoe, the ways to take those cards in one given order."""
    shoes = np.maximum(shoes, 0)
    ways: Floats = _FALLING.take(shoes[:, 0], axis=1).take(draws[:, 0], axis=0)
    for wanted, left in zip(draws.T[1:], shoes.T[1:], strict=True):
        ways *= _FALLING.take(left, axis=1).take(wanted, axis=0)
    return ways


def deals(drawn: Counts, sizes: Counts) -> Floats:
    """For each number drawn and each size of shoe, the ways to take any cards, but at least 1."""
    return np.maximum(orderings(drawn[:, np.newaxis], sizes[:, np.newaxis]), 1)


def chances(draws: Counts, shoes: Counts) -> Floats:
    """For each draw and each shoe, the chance of those cards in one order. All orders are alike."""
    return orderings(draws, shoes) / deals(draws.sum(axis=1), np.maximum(shoes, 0).sum(axis=1))
