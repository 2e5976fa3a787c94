"""How the cards that were seen become a count. Both engines and the indices work it out here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pitboss.table.cards import ACE, DECK, IN_A_DECK, RANKS, SUITS, VALUES, Card

FLOOR, TRUNCATE, NEAREST = range(3)
ROUNDINGS = ("floor", "truncate", "nearest")
A_DECK, _RANKS = len(DECK), len(RANKS)
# The cards to which the unseen are rounded. A running count is not divided at all.
RUNNING, DECK_STEPS = 0, {"exact": 1, "half": A_DECK // 2, "whole": A_DECK}


def count_from(halves: Any, unseen: Any, step: int, rounding: int, side: int, aces: int) -> Any:
    """The count, for a running count in halves. It takes whole numbers, or arrays of them.

    `side` halves are added for each of the unseen `aces` above their share.
    """
    points = 2 * (_RANKS * halves + side * (_RANKS * aces - unseen))
    if step == RUNNING:
        cards = A_DECK
    else:
        steps = unseen if step == 1 else (unseen + step // 2) // step
        cards = step * (steps + (steps == 0))
    if rounding == NEAREST:
        return (points + cards // 2) // cards
    return (points + (rounding == TRUNCATE) * (points < 0) * (cards - 1)) // cards


@dataclass(frozen=True)
class Scale:
    """`tags` run from 2 to ace. They, `start` and `ace_side` are in halves, and so are whole."""

    tags: tuple[int, ...]
    start: int = 0
    step: int = DECK_STEPS["exact"]
    rounding: int = FLOOR
    ace_side: int = 0

    def count(self, halves: Any, unseen: Any, aces: int | None = None) -> Any:
        """The count for a play or, given the unseen aces, for a bet."""
        side = 0 if aces is None else self.ace_side
        return count_from(halves, unseen, self.step, self.rounding, side, aces or 0)

    def halves_after(self, seen: Sequence[Card]) -> int:
        return self.start + sum(self.tags[card.value - VALUES[0]] for card in seen)

    def count_after(self, seen: Sequence[Card], size: int, *, for_bet: bool = False) -> int:
        """Once these have been shown from a shoe of `size` cards."""
        aces = size // A_DECK * len(SUITS) - sum(card.value == ACE for card in seen)
        return int(self.count(self.halves_after(seen), size - len(seen), aces if for_bet else None))

    @property
    def is_running(self) -> bool:
        return self.step == RUNNING

    @property
    def imbalance(self) -> float:
        """What a whole deck adds to the running count."""
        return sum(tag * cards for tag, cards in zip(self.tags, IN_A_DECK, strict=True)) / 2

    @cached_property
    def betting_tags(self) -> tuple[float, ...]:
        """The tags that would count as the ace side count does, in wholes."""
        return tuple(
            (tag + self.ace_side * (1 / _RANKS - (value == ACE))) / 2
            for value, tag in zip(VALUES, self.tags, strict=True)
        )

    @property
    def deviation(self) -> float:
        """The standard deviation of a card's tag for betting."""
        squares = sum(n * tag**2 for tag, n in zip(self.betting_tags, IN_A_DECK, strict=True))
        return math.sqrt(max(squares / A_DECK - (self.imbalance / A_DECK) ** 2, 0))

    def usual(self, decks: int, left: float, lead: float = 0) -> float:
        """The count with `left` decks to come, when it is `lead` a deck above its average."""
        running = self.start / 2 + self.imbalance * (decks - left) + lead * left
        return running if self.is_running else running / left


@dataclass(frozen=True)
class Leaving:
    """Says from the cards dealt whether the betting count is `at` or less."""

    scale: Scale
    size: int  # of the shoe
    at: int

    def __call__(self, dealt: Sequence[Card]) -> bool:
        return self.scale.count_after(dealt, self.size, for_bet=True) <= self.at
