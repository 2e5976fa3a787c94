"""Where a way of playing leads: the hands on which it stops, and in how many orders."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.hands import BUST, Counts, Floats, all_hands, chances
from pitboss.table.spots import HIT_OR_STAND, Action, Spot

Ways = dict[int, int]  # for each hand, the number of orders of cards that lead to it


def grow(start: Mapping[int, int]) -> Ways:
    """The hands that one more card makes, leaving out the bust ones."""
    children = all_hands().children
    grown: Ways = defaultdict(int)
    for hand, ways in start.items():
        for child in children[hand]:
            grown[child] += ways
    grown.pop(BUST, None)
    return grown


def follow(start: Mapping[int, int], decide: Callable[[int], Action]) -> dict[Action, Ways]:
    """Play hands of one size onward, and sort those that stop by the action that they stop with.

    The counts hold for any shoe, because a decision depends only on the cards in the hand.
    """
    totals = all_hands().totals
    stops: dict[Action, Ways] = {action: {} for action in Action}
    while start:
        for hand, ways in start.items():
            stops[decide(hand) if totals[hand] < BLACKJACK else Action.STAND][hand] = ways
        start = grow(stops[Action.HIT])
        stops[Action.HIT] = {}
    return stops


def spot_of(
    hand: int, upcard: int, legal: frozenset[Action] = HIT_OR_STAND, to_beat: int | None = None
) -> Spot:
    hands = all_hands()
    return Spot(hands.totals[hand], hands.soft[hand], hands.pairs[hand], upcard, legal, to_beat)


def chances_of(stops: Ways, held: Counts, shoes: Counts) -> Floats:
    """For each shoe, the chance of reaching each of these hands from the cards already held."""
    draws = all_hands().counts[list(stops)] - held
    return chances(draws, shoes).T * np.array(list(stops.values()), dtype=np.float64)
