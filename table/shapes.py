"""Hands as small numbers. Two hands share a number if no rule or strategy can tell them apart."""

from typing import NamedTuple

from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK, add_value
from pitboss.table.settlement import finish_of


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
    shapes, known = [Shape()], {Shape()}
    for shape in shapes:  # grows as it is read
        grown = (shape.with_value(value, drop) for value in VALUES for drop in (True, False))
        new = [shape for shape in dict.fromkeys(grown) if shape not in known]
        shapes += new
        known.update(new)
    return shapes


def _transitions(aces_drop: bool) -> list[list[int]]:
    grown = ([NUMBERS[shape.with_value(value, aces_drop)] for value in VALUES] for shape in SHAPES)
    return [[EMPTY] * VALUES[0] + hands for hands in grown]


SHAPES = _shapes()
NUMBERS = {shape: hand for hand, shape in enumerate(SHAPES)}
EMPTY = NUMBERS[Shape()]
# By hand and card value.
WITH_CARD, WITH_HIGH_CARD = _transitions(aces_drop=True), _transitions(aces_drop=False)
# By whether the hand may be a natural, and then by hand.
FINISH = [[finish_of(s.total, may and s.cards == 2) for s in SHAPES] for may in (False, True)]
