"""The tables of `table/shapes.py`, as arrays."""

import numpy as np
from numpy.typing import NDArray

from pitboss.table import shapes

Bytes = NDArray[np.uint8]
CARD_SLOTS = 16  # a power of two that holds every card value


def _by_card(table: list[list[int]]) -> Bytes:
    return np.pad(np.array(table, np.uint8), [(0, 0), (0, CARD_SLOTS - len(table[0]))])


EMPTY = shapes.EMPTY
WITH_CARD, WITH_HIGH_CARD = _by_card(shapes.WITH_CARD), _by_card(shapes.WITH_HIGH_CARD)
FINISH = np.array(shapes.FINISH, np.uint8)
TOTAL = np.array([shape.total for shape in shapes.SHAPES], np.int8)
PAIR = np.array([shape.pair or 0 for shape in shapes.SHAPES], np.uint8)
