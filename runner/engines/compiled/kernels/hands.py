"""Hands as small numbers. Two hands share a number if no rule or strategy can tell them apart."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK, add_value
from pitboss.table.settlement import finish_of

Bytes = NDArray[np.uint8]
CARD_SLOTS = 16  # a power of two that holds every card value


class Shape(NamedTuple):
    total: int = 0
    soft: bool = False
    pair: int | None = None
    cards: int = 0  # 3 stands for three or more

    def with_value(self, value: int, aces_drop: bool) -> "Shape":
        if self.total > BLACKJACK:
            return self
        pair = value if self.cards == 1 and self.total == value else None
        total, soft = add_value(self.total, self.soft, value, aces_drop)
        return Shape(total, soft, pair, min(self.cards + 1, 3))


def _shapes() -> list[Shape]:
    shapes = [Shape()]
    for shape in shapes:  # grows as it is read
        grown = (shape.with_value(value, drop) for value in VALUES for drop in (True, False))
        shapes += [new for new in dict.fromkeys(grown) if new not in shapes]
    return shapes


def _transitions(aces_drop: bool) -> Bytes:
    table = np.zeros((len(SHAPES), CARD_SLOTS), np.uint8)
    for hand, shape in enumerate(SHAPES):
        table[hand, VALUES] = [NUMBERS[shape.with_value(value, aces_drop)] for value in VALUES]
    return table


SHAPES = _shapes()
NUMBERS = {shape: hand for hand, shape in enumerate(SHAPES)}
EMPTY = NUMBERS[Shape()]
WITH_CARD = _transitions(aces_drop=True)
WITH_HIGH_CARD = _transitions(aces_drop=False)
TOTAL = np.array([shape.total for shape in SHAPES], np.int8)
# By whether the hand is unsplit, and then by its number.
FINISH = np.array(
    [[finish_of(s.total, unsplit and s.cards == 2) for s in SHAPES] for unsplit in (False, True)],
    np.uint8,
)
PAIR = np.array([shape.pair or 0 for shape in SHAPES], np.uint8)
