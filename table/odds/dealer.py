"""The dealer's final hands: each way to draw to one, and its chance in a given shoe."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from pitboss.table.cards import VALUES
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.hands import (
    LARGE,
    SMALL,
    Counts,
    Floats,
    all_hands,
    chances,
    counts_of,
    deals,
    distinct,
    key_of,
    low_total,
    orderings,
    sizes_in,
)
from pitboss.table.shapes import SHAPES, Shape
from pitboss.table.spots import HIT, HIT_OR_STAND, STAND, Action, Spot, Strategy

Ways = dict[int, int]  # for each hand, the number of orders of cards that lead to it


class TooFewCards(InputError):
    """A hand cannot be valued from the cards that are left."""


def grow(start: Mapping[int, int]) -> Ways:
    """The hands that one more card makes, leaving out the bust ones."""
    children = all_hands().live_children
    grown: Ways = defaultdict(int)
    for hand, ways in start.items():
        for child in children[hand]:
            grown[child] += ways
    return grown


def together(many: Ways, few: Ways) -> Ways:
    return many | {hand: ways + many.get(hand, 0) for hand, ways in few.items()}


def follow(start: Mapping[int, int], decide: Callable[[int], Action]) -> dict[Action, Ways]:
    """Play hands of one size onward, and sort those that stop by the action that they stop with.

    The counts hold for any shoe, because a decision depends only on the cards in the hand.
    """
    totals = all_hands().totals
    stops: dict[Action, Ways] = {action: {} for action in Action}
    while start:
        for hand, ways in start.items():
            stops[decide(hand) if totals[hand] < BLACKJACK else STAND][hand] = ways
        start = grow(stops[HIT])
        stops[HIT] = {}
    return stops


def by_shape(decide: Callable[[Shape], Action]) -> Callable[[int], Action]:
    """Decides for each hand, but asks only once about those that look alike."""
    shapes, once = all_hands().shapes, cache(lambda shape: decide(SHAPES[shape]))
    return lambda hand: once(shapes[hand])


def spot_of(
    shape: Shape, upcard: int, legal: frozenset[Action] = HIT_OR_STAND, to_beat: int | None = None
) -> Spot:
    return Spot(shape.total, shape.soft, shape.pair, upcard, legal, to_beat)


def after_one_card(stand: Floats, shoe: Counts) -> tuple[Floats, Floats]:
    """What each hand brings back if it takes a card and stands, and if it then plays its best."""
    hands = all_hands()
    left = np.maximum(shoe - hands.counts, 0)
    next_card = left / np.maximum(left.sum(axis=1, keepdims=True), 1)
    best, hit = np.append(stand, 0.0), np.zeros(len(hands))  # a bust brings nothing back
    one_card = (next_card * best[hands.child_array]).sum(axis=1)
    for level in hands.longest_first:
        hit[level] = (next_card[level] * best[hands.child_array[level]]).sum(axis=1)
        best[level] = np.maximum(stand[level], hit[level])
    return one_card, hit


def refuse_thin_shoe(shoe: Counts, cards: Sequence[int], upcard: int, hands: int = 1) -> None:
    """The sums take it that the shoe cannot run dry, however this many hands are played."""
    left = np.repeat(VALUES, shoe - counts_of(cards)).tolist()
    most_in_a_hand = BLACKJACK - 1 + max(low_total([card]) for card in {*left, 2})
    most_drawn = most_in_a_hand * hands - low_total(cards)
    if low_total(left) <= most_drawn + BLACKJACK - 1 - low_total([upcard]):
        raise TooFewCards(f"Only {len(left)} cards are left, too few to be sure of a whole round.")


def chances_of(stops: Ways, held: Counts, shoes: Counts) -> Floats:
    """For each shoe, the chance of reaching each of these hands from the cards already held."""
    draws = all_hands().counts[list(stops)] - held
    return chances(draws, shoes).T * np.array(list(stops.values()), dtype=np.float64)


_PRODUCTS_AT_ONCE = 150_000  # keeps the arrays in the processor's cache


class DealerOdds:
    """Remembers each set of cards, since split hands take out the same ones again and again."""

    def __init__(
        self,
        dealer: Strategy,
        upcard: int,
        shoe: Counts,
        to_beat: int | None = None,
        naturals: bool = True,
    ) -> None:
        self._shoe = shoe
        self._stood = _stood_hands(dealer, upcard, to_beat, naturals)
        self._known = np.zeros(0, dtype=np.int64)  # the key of each row of `_finals`
        self._finals = np.zeros((0, len(self._stood.totals)))
        # By the player's total and the dealer's: what it takes from the 2 that a win brings back.
        self._takes = 1.0 + np.sign(self._stood.totals - np.arange(BLACKJACK + 1)[:, np.newaxis])

    def taken(self, totals: Counts, out: Counts) -> Floats:
        """Twice the chance of standing above each total, plus that of a tie. `out` holds keys."""
        taken: Floats = np.einsum("...t,...t", self._recall(out), self._takes.take(totals, axis=0))
        return taken

    def ties(self, total: int, out: Counts) -> Floats:
        return np.asarray(self._recall(out) @ (self._stood.totals == total))

    def _recall(self, out: Counts) -> Floats:
        order = np.argsort(self._known, kind="stable")  # quick, as all but the latest are sorted
        self._known, self._finals = self._known[order], self._finals.take(order, axis=0)
        keys, places = np.unique(out, return_inverse=True)
        rows = np.searchsorted(self._known, keys)
        is_new = np.append(self._known, -1)[rows] != keys
        if is_new.any():
            rows[is_new] = len(self._known) + np.arange(is_new.sum())
            self._known = np.concatenate([self._known, keys[is_new]])
            self._finals = np.vstack([self._finals, self._stood.chances(self._shoe, keys[is_new])])
        return self._finals.take(rows[places.reshape(out.shape)], axis=0)


class _StoodHands:
    """The hands that the dealer stands on, in any shoe. The rest of the probability is a bust.

    Few distinct sets of small cards occur, and few of large ones. Counting the ways for each set
    once leaves one product for each hand, where all ten card values would take ten.
    """

    def __init__(self, dealer: Strategy, upcard: int, to_beat: int | None, naturals: bool) -> None:
        hands = all_hands()
        start = grow({hands.number([upcard]): 1})
        if not naturals:
            start = {hand: ways for hand, ways in start.items() if hands.totals[hand] < BLACKJACK}
        decide = by_shape(lambda shape: dealer(spot_of(shape, upcard, to_beat=to_beat)))
        ways = follow(start, decide)[Action.STAND]
        stood = list(ways)  # by size, as they were reached
        draws = hands.keys[stood] - key_of([upcard])
        self._small, self._small_of = distinct(draws, SMALL)
        self._large, self._large_of = distinct(draws, LARGE)
        self._sizes, starts = np.unique(sizes_in(draws), return_index=True)
        self._of_each_size = list(map(slice, starts, [*starts[1:], None]))
        self.totals = np.array(sorted({hands.totals[hand] for hand in stood}), dtype=np.int64)
        has_total = hands.total_array[stood] == self.totals[:, np.newaxis]
        self._ways = has_total * np.array(list(ways.values()), dtype=np.float64)

    def chances(self, shoe: Counts, out: Counts) -> Floats:
        """For each key of cards that are out of the shoe, the chance of each of `totals`."""
        small, small_out = _orderings(self._small, SMALL, shoe, out)
        large, large_out = _orderings(self._large, LARGE, shoe, out)
        all_deals = deals(self._sizes, shoe.sum() - sizes_in(out))
        by_size = np.empty((len(self._sizes), len(self.totals), len(out)))
        at_once = _PRODUCTS_AT_ONCE // (1 + len(self._small_of))
        for first in range(0, len(out), at_once):
            batch = slice(first, first + at_once)
            # No place is out of range, and clipping is quicker than checking.
            smalls = small.take(small_out[batch], 1, mode="clip")
            larges = large.take(large_out[batch], 1, mode="clip")
            for hands, ways in zip(self._of_each_size, by_size, strict=True):
                orders = smalls.take(self._small_of[hands], 0)
                orders *= larges.take(self._large_of[hands], 0)
                np.matmul(self._ways[:, hands], orders, out=ways[:, batch])
        by_size /= all_deals[:, np.newaxis]
        return np.asarray(by_size.sum(axis=0).T)


_stood_hands = lru_cache(maxsize=256)(_StoodHands)


def _orderings(
    draws: Counts, values: list[int], shoe: Counts, out: Counts
) -> tuple[Floats, Counts]:
    """The orderings of the draws from each distinct part of the shoe, and each key's part."""
    gone, part_of_key = distinct(out, values)
    return orderings(draws, shoe[np.subtract(values, VALUES[0])] - gone), part_of_key
