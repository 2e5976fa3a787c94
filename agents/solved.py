"""Showdown's `best` and `nash`, which look each position up in the solved game."""

from dataclasses import dataclass
from functools import cache

from pitboss.table.cards import VALUES
from pitboss.table.context import off_the_clock
from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.hands import CHANCES
from pitboss.table.odds.showdown import (
    MOST_SOLVED,
    USUAL_TOTAL,
    Sweep,
    against_usual_rivals,
    all_at_their_best,
    position_of,
)
from pitboss.table.spots import HIT, STAND, Action, Rivals, Spot

_WEIGHT = 1.2  # of each final total against the one below it, as tried at a table of six


@dataclass(frozen=True)
class Solved:
    """With more than three rivals still in, it plays as if only the strongest three were there."""

    is_nash: bool

    def __call__(self, spot: Spot, rivals: Rivals) -> Action:
        if len(rivals.totals) >= MOST_SOLVED:
            rivals = _strongest(rivals)
        hits = self.sweep(len(rivals.totals) + 1).hits[position_of(spot.total, rivals)]
        return HIT if hits else STAND

    @cache  # noqa: B019  (there are two of these, and they are equal to their copies)
    def sweep(self, seats: int) -> Sweep:
        with off_the_clock():
            return (all_at_their_best if self.is_nash else against_usual_rivals)(seats)


def _strongest(rivals: Rivals) -> Rivals:
    totals = rivals.totals
    ranked = sorted(range(len(totals)), key=lambda place: -_strength(totals[place]))
    kept = sorted(ranked[: MOST_SOLVED - 1])
    to_act = sum(place < rivals.to_act for place in kept)
    return Rivals(tuple([totals[place] for place in kept]), to_act, rivals.have_hit)


@cache
def _strength(total: int) -> float:
    """The chance of ending on a high total, weighted, for a hand that stands on 17."""
    if total >= USUAL_TOTAL:
        return _WEIGHT ** (total - BLACKJACK) if total <= BLACKJACK else 0.0
    return float(CHANCES @ [_strength(total + value) for value in VALUES])
