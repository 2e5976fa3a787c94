"""Showdown solved in an endless deck, for up to four players.

A position is each seat's hand, whose turn it is, and whether a player who is still in has hit in
this lap. Totals only rise, so one sweep from the highest sum of totals down values them all. The
end of a lap with a hit in it is the start of the next lap without one.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK, Hand
from pitboss.table.odds.hands import CHANCES
from pitboss.table.spots import HIT, Rivals, RivalsStrategy, Spot

MOST_SOLVED = 4
USUAL_TOTAL = 17  # on which the default player stands
LOWEST, OUT = 4, BLACKJACK + 1
# Hands as numbers: first each total, and then the pairs, for a strategy that tells them apart.
PLAIN = [Spot(total) for total in range(LOWEST, OUT + 1)]
WITH_PAIRS = [*PLAIN, *(Spot(2 * value, pair=value) for value in VALUES[:-1])]
_TOTALS = np.array([hand.total for hand in WITH_PAIRS])
_AFTER_A_CARD = np.minimum(_TOTALS[:, np.newaxis] + VALUES, OUT) - LOWEST
_ROUNDING = 1e-12  # within which hitting is no better, and so the choice is to stick

Array = NDArray[Any]
# Given the seat to act, `have_hit`, and each seat's hand in some positions: where that seat hits.
Policy = Callable[[int, int, Array], Array]
# The same, given also the shares after a hit and after a stick. It may differ for each share.
_Choice = Callable[[int, int, Array, Array, Array], Array]


class Sweep:
    """Each seat's share of the win in every position. Seats count from 0 here.

    `sizes` says how many hands each seat tells apart. `hits` is what the seat to act chose.
    """

    def __init__(self, sizes: Sequence[int], choose: _Choice) -> None:
        self._sizes, seats = tuple(sizes), len(sizes)
        self._hands = np.indices(sizes, np.int8).reshape(seats, -1)
        totals = _TOTALS[self._hands]
        scores = np.where(totals == OUT, 0, totals)
        winners = (scores > 0) & (scores == scores.max(axis=0))
        # By the seat to act, or one more for the lap's end; `have_hit`; position; and whose share.
        self._shares = np.empty((seats + 1, 2, totals.shape[1], seats))
        self._shares[:] = (winners / np.maximum(winners.sum(axis=0), 1)).T
        self.hits = np.zeros((seats, 2, totals.shape[1]), bool)
        goes_on = ((scores > 0).sum(axis=0) > 1) & (scores.max(axis=0) < BLACKJACK)
        sums = np.where(goes_on, totals.sum(axis=0), 0)
        for level in range(sums.max(), LOWEST * seats - 1, -1):
            self._value(np.flatnonzero(sums == level), choose)

    def shares_after(self, seat: int, have_hit: int, at: Array) -> tuple[Array, Array]:
        """After a hit, and after a stick."""
        hands, later = self._hands[seat, at, np.newaxis], self._shares[seat + 1]
        after = _AFTER_A_CARD[hands[:, 0]]
        places = at[:, np.newaxis] + (after - hands) * int(np.prod(self._sizes[seat + 1 :]))
        has_hit = np.where(after == OUT - LOWEST, have_hit, 1)
        return CHANCES @ later[has_hit, places], later[have_hit, at]

    def position_of(self, hands: Sequence[Hand]) -> int:
        numbers = [
            _number(min(hand.total, OUT), hand.pair, size)
            for hand, size in zip(hands, self._sizes, strict=True)
        ]
        return int(np.ravel_multi_index(numbers, self._sizes))

    def shares_of_a_deal(self) -> list[float]:
        chances = reduce(np.multiply.outer, map(_dealt, self._sizes))
        shares: list[float] = (chances.ravel() @ self._shares[0, 0]).tolist()
        return shares

    def _value(self, level: Array, choose: _Choice) -> None:
        seats = len(self._sizes)
        for have_hit, seat in product((0, 1), reversed(range(seats))):
            if have_hit and seat == seats - 1:
                self._shares[seats, 1, level] = self._shares[0, 0, level]
            self._shares[seat, have_hit, level] = self._shares[seat + 1, have_hit, level]
            at = level[self._hands[seat, level] != OUT - LOWEST]
            hit, stick = self.shares_after(seat, have_hit, at)
            hits = np.broadcast_to(
                choose(seat, have_hit, self._hands[:, at], hit, stick), hit.shape
            )
            self._shares[seat, have_hit, at] = np.where(hits, hit, stick)
            self.hits[seat, have_hit, at] = hits[:, seat]


@cache
def against_usual_rivals(seats: int) -> Sweep:
    """Each seat's share if it plays its best, and all the others stand on 17."""

    def choose(seat: int, _have_hit: int, hands: Array, hit: Array, stick: Array) -> Array:
        usual = _TOTALS[hands[seat], np.newaxis] < USUAL_TOTAL
        return np.where(np.arange(seats) == seat, hit > stick + _ROUNDING, usual)

    return Sweep([len(PLAIN)] * seats, choose)


@cache
def all_at_their_best(seats: int) -> Sweep:
    def choose(seat: int, _have_hit: int, _hands: Array, hit: Array, stick: Array) -> Array:
        return (hit > stick + _ROUNDING)[:, [seat]]

    return Sweep([len(PLAIN)] * seats, choose)


def shares_under(policies: Sequence[tuple[Policy, list[Spot]]]) -> list[float]:
    """Each seat has its policy, and the hands that this tells apart."""

    def choose(seat: int, have_hit: int, hands: Array, _hit: Array, _stick: Array) -> Array:
        return policies[seat][0](seat, have_hit, hands)[:, np.newaxis]

    return Sweep([len(hands) for _, hands in policies], choose).shares_of_a_deal()


def best_reply(policies: Sequence[tuple[Policy, list[Spot]] | None]) -> Sweep:
    """The seat that has no policy plays its best against the others."""

    def choose(seat: int, have_hit: int, hands: Array, hit: Array, stick: Array) -> Array:
        if policy := policies[seat]:
            return policy[0](seat, have_hit, hands)[:, np.newaxis]
        return (hit > stick + _ROUNDING)[:, [seat]]

    return Sweep([len(policy[1] if policy else PLAIN) for policy in policies], choose)


def policy_by_spot(strategy: Callable[[Spot], object]) -> tuple[Policy, list[Spot]]:
    hits = np.array([_is_asked(spot) and strategy(spot) is HIT for spot in WITH_PAIRS])
    hits[0] = hits[len(PLAIN)]  # a total of 4 is always a pair
    hands = PLAIN if (hits == hits[_TOTALS - LOWEST]).all() else WITH_PAIRS
    return lambda seat, _have_hit, positions: hits[positions[seat]], hands


def policy_by_rivals(strategy: RivalsStrategy) -> tuple[Policy, list[Spot]]:
    def hits_in(seat: int, have_hit: int, own: int, totals: list[int]) -> bool:
        later, earlier = (
            [t for t in part if t != OUT] for part in (totals[seat + 1 :], totals[:seat])
        )
        if not _is_asked(WITH_PAIRS[own]) or (have_hit and not earlier):  # which cannot come up
            return False
        rivals = Rivals((*later, *earlier), len(later), bool(have_hit))
        return strategy(WITH_PAIRS[own], rivals) is HIT

    def policy(seat: int, have_hit: int, hands: Array) -> Array:
        asked = map(
            partial(hits_in, seat, have_hit), hands[seat].tolist(), _TOTALS[hands.T].tolist()
        )
        return np.fromiter(asked, bool)

    return policy, WITH_PAIRS


def policy_of_sweep(sweep: Sweep) -> tuple[Policy, list[Spot]]:
    def policy(seat: int, have_hit: int, hands: Array) -> Array:
        at = np.ravel_multi_index(tuple(_TOTALS[hands] - LOWEST), [len(PLAIN)] * len(hands))
        hits: Array = sweep.hits[seat, have_hit, at]
        return hits

    return policy, PLAIN


def position_of(total: int, rivals: Rivals) -> tuple[int, int, int]:
    """The seat to act, `have_hit` and the position, at a table of only those who are still in."""
    earlier, later = rivals.totals[rivals.to_act :], rivals.totals[: rivals.to_act]
    position = 0
    for hand in (*earlier, total, *later):
        position = position * len(PLAIN) + hand - LOWEST
    return len(earlier), int(rivals.have_hit), position


def _is_asked(hand: Spot) -> bool:
    return hand.total < BLACKJACK and hand != PLAIN[0]


def _dealt(size: int) -> Array:
    """The chance of each hand, as two cards."""
    chances = np.zeros(size)
    for (first, one), (second, other) in product(zip(VALUES, CHANCES, strict=True), repeat=2):
        chances[_number(first + second, first if first == second else None, size)] += one * other
    return chances


def _number(total: int, pair: int | None, size: int) -> int:
    """The hand's number, for a seat that tells this many hands apart."""
    hand = Spot(total, pair=pair)
    return WITH_PAIRS.index(hand) if pair and hand in WITH_PAIRS[:size] else total - LOWEST
