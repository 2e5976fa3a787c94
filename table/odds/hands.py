"""Every hand that is not bust, as a multiset of card values, and the chance of drawing one."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pitboss.table.cards import ACE, DECK, VALUES
from pitboss.table.hands import BLACKJACK, add_value

Counts = NDArray[np.int64]  # how many cards of each value, from 2 to ace, along the last axis
Floats = NDArray[np.float64]
BUST = -1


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
        self.cards = sorted(_multisets((), BLACKJACK), key=len)
        self._numbers = {cards: hand for hand, cards in enumerate(self.cards)}
        self.children = [[self.number((*cards, value)) for value in VALUES] for cards in self.cards]
        self.counts = np.array([counts_of(cards) for cards in self.cards])
        self.totals, self.soft = zip(*map(_total, self.cards), strict=True)
        self.pairs = [c[0] if len(c) == 2 and c[0] == c[1] else None for c in self.cards]
        self.total_array = np.array(self.totals)
        self.child_array = np.array(self.children)

    def __len__(self) -> int:
        return len(self.cards)

    def number(self, values: Iterable[int]) -> int:
        return self._numbers.get(tuple(sorted(values)), BUST)


@cache
def all_hands() -> AllHands:
    return AllHands()


def _multisets(cards: tuple[int, ...], room: int) -> Iterator[tuple[int, ...]]:
    yield cards
    for value in range(cards[-1] if cards else VALUES[0], ACE + 1):
        if low_total([value]) <= room:
            yield from _multisets((*cards, value), room - low_total([value]))


def _total(cards: tuple[int, ...]) -> tuple[int, bool]:
    total, soft = 0, False
    for value in cards:
        total, soft = add_value(total, soft, value)
    return total, soft


# _FALLING[k, n] is n(n-1)...(n-k+1): the ways to take k of n cards in order.
_FALLING = (
    np.vstack(
        [np.ones(8 * len(DECK) + 1), *(np.arange(8 * len(DECK) + 1) - k for k in range(BLACKJACK))]
    )
    .clip(min=0)
    .cumprod(axis=0)
)


def orderings(draws: Counts, shoes: Counts) -> Floats:
    """For each draw and each shoe, the ways to take those cards in one given order."""
    ways: Floats = _FALLING.take(shoes[:, 0], axis=1)[draws[:, 0]]
    for wanted, left in zip(draws.T[1:], shoes.T[1:], strict=True):
        ways *= _FALLING.take(left, axis=1)[wanted]
    return ways


def deals(sizes: Counts, shoes: Counts) -> Floats:
    """For each size and each shoe, the ways to take any cards of that number, but at least 1."""
    return np.maximum(orderings(sizes[:, np.newaxis], shoes.sum(axis=1, keepdims=True)), 1)


def chances(draws: Counts, shoes: Counts) -> Floats:
    """For each draw and each shoe, the chance of those cards in one order. All orders are alike."""
    shoes = np.maximum(shoes, 0)
    return orderings(draws, shoes) / deals(draws.sum(axis=1), shoes)
