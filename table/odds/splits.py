"""How a split with resplits comes down to single hands.

Each split hand's second card is either another pair card, with chance p, or not, with chance 1 - p.
In an endless shoe the split is therefore worth a polynomial in p times the values of single hands.
Cards are exchangeable, so the same polynomial is exact in a real shoe once each power p^k is read
as "k more pair cards come in a row, and the hand is played without them".
"""

from functools import cache

from numpy.polynomial import Polynomial

_PAIR_CARD = Polynomial([0, 1])
_OTHER_CARD = 1 - _PAIR_CARD
_NOTHING = Polynomial([0])


@cache
def split_terms(resplits: int) -> tuple[Polynomial, Polynomial]:
    """The weights of a hand whose second card is no pair card, and of one that takes any."""
    return _terms(waiting=2, resplits=resplits, chance=Polynomial([1]), settled=0)


def _terms(
    waiting: int, resplits: int, chance: Polynomial, settled: int
) -> tuple[Polynomial, Polynomial]:
    if not waiting or not resplits:
        # A settled hand's value includes the chance of its own second card.
        return (settled * (chance // _OTHER_CARD) if settled else _NOTHING), waiting * chance
    again = _terms(waiting + 1, resplits - 1, chance * _PAIR_CARD, settled)
    onward = _terms(waiting - 1, resplits, chance * _OTHER_CARD, settled + 1)
    return again[0] + onward[0], again[1] + onward[1]
