"""Where a way of playing leads: the hands on which it stops, and in how many orders."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from pitboss.table.cards import VALUES
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.hands import Counts, Floats, all_hands, chances, counts_of, low_total
from pitboss.table.shapes import SHAPES, Shape
from pitboss.table.spots import HIT, HIT_OR_STAND, STAND, Action, Spot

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
