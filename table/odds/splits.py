"""How a split with resplits comes down to single hands.

Each split hand's second card is either another pair card, with chance p, or not, with chance 1 - p.
In an endless shoe the split is therefore worth a polynomial in p times the values of single hands.
Cards are exchangeable, so the same polynomial is exact in a real shoe once each power p^k is read
as "k more pair cards come in a row, and the hand is played without them".
"""

import math
from functools import cache

import numpy as np

from pitboss.table.odds.hands import Floats


@cache
def split_terms(resplits: int) -> tuple[Floats, Floats]:
    """The weights of a hand whose second card is no pair card, and of one that takes any.

    Each is a polynomial in p, given by its coefficients.
    """
    unpaired, any_card = np.zeros((2, 2 * resplits + 1))

    def add(terms: Floats, weight: int, pairs: int, others: int) -> None:
        for power in range(others + 1):  # of p^pairs (1 - p)^others
            terms[pairs + power] += weight * (-1) ** power * math.comb(others, power)

    def deal(pairs: int, others: int) -> None:
        waiting = 2 + pairs - others
        if waiting and pairs < resplits:
            deal(pairs + 1, others)
            deal(pairs, others + 1)
        else:
            add(unpaired, others, pairs, others - 1)  # its value has its own second card's chance
            add(any_card, waiting, pairs, others)

    deal(0, 0)
    return unpaired, any_card
