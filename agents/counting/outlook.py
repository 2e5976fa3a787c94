"""What each action wins at each count, over a whole shoe.

Take a hand's cards and its upcard out of a full shoe, and deal some more. Let x be how far their
tags are above the average, scaled up to the full shoe. An action is then worth a + bx + c(x² - m):
a is its exact value, b comes from regressing its effects of removal on the tags, c is measured on
a rich shoe and a poor one, and m is the mean of x² at that depth. x is close to normal.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pitboss.agents.counting.effects import Effects, hands_met, values_from
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import COUNTS, WIDEST_COUNT
from pitboss.agents.counting.scale import Scale
from pitboss.table.cards import ACE, VALUES
from pitboss.table.odds.hands import Counts, Floats, full_shoe
from pitboss.table.rules import Rules
from pitboss.table.spots import Spot

FLAT, STAKED = range(2)  # a bet of 1, or the counter's own
_CARDS_A_ROUND = 5.4
_FEWEST_UNSEEN = 13
_TILT = 0.17  # of a card's number, for a typical tag: for Hi-Lo, a true count of about 8
_STANDARD_SCORES = np.linspace(-4.5, 4.5, 201)
_IS_TEN = np.array([value == 10 for value in VALUES])


@dataclass(frozen=True)
class Outlook:
    """Units a round, by [FLAT or STAKED, place in COUNTS], and for a spot first by action."""

    spots: dict[Spot, Floats]
    insurance: Floats
    shares: Floats  # of the decisions that are made at each count


def outlook(book: Playbook, penetration: float, effects: Effects) -> Outlook:
    scale, bets, rules = book.scale, np.array(book.every_bet()), book.rules
    hands, tags, shoe = hands_met(rules), np.array(scale.tags), full_shoe(rules.decks)
    rest = shoe - hands.in_view
    views = np.column_stack([hands.in_view.sum(axis=1), hands.in_view @ tags])
    views, view_of = np.unique(views, axis=0, return_inverse=True)
    depths = _depths(int(shoe.sum()), penetration)
    moments = np.array([_moments(scale, bets, shoe, depths, *view) for view in views])

    slopes = (effects.by_card @ _regression(rest, tags)[..., np.newaxis])[..., 0]
    terms = np.stack([effects.values, slopes, _curvature(tags, rules, effects.rough)], axis=-1)
    terms *= hands.chances[:, np.newaxis, np.newaxis]
    spots: dict[Spot, Floats] = defaultdict(lambda: np.zeros(1))
    for spot, term, view in zip(hands.spots, terms, view_of.ravel(), strict=True):
        spots[spot] = spots[spot] + np.tensordot(term, moments[view], 1)

    offered = hands.chances * [
        spot.upcard == ACE and len(cards) == 2
        for cards, spot in zip(hands.cards, hands.spots, strict=True)
    ]
    value, by_card = insurance_effects(rest)
    slope = (by_card * _regression(rest, tags)).sum(axis=1)
    insurance = sum(
        np.tensordot(np.bincount(view_of.ravel(), offered * term), moments[:, power], 1)
        for power, term in enumerate((value, slope))
    )
    shares = np.bincount(view_of.ravel(), hands.chances) @ moments[:, 0, FLAT]
    return Outlook(dict(spots), np.asarray(insurance), shares / shares.sum())


def insurance_effects(shoes: Counts) -> tuple[Floats, Floats]:
    """What insuring a bet of 1 wins from each shoe, and how that rises as each card goes."""
    size = shoes.sum(axis=-1, keepdims=True)
    tens = (shoes * _IS_TEN).sum(axis=-1, keepdims=True) / size
    return 1.5 * tens[..., 0] - 0.5, 1.5 * (tens - _IS_TEN) / (size - 1)


def _regression(shoes: Counts, tags: Counts) -> Floats:
    """For each shoe, the weights that turn effects of removal into a slope on the tags."""
    shares = shoes / shoes.sum(axis=1, keepdims=True)
    centred = tags - (shares @ tags)[:, np.newaxis]
    variances = (shares * centred**2).sum(axis=1, keepdims=True)
    return np.asarray(shares * centred / np.maximum(variances, 1e-9))


def _curvature(tags: Counts, rules: Rules, values: Floats) -> Floats:
    shoe = full_shoe(rules.decks)
    centred = tags - np.average(tags, weights=shoe)
    deviation = math.sqrt(np.average(centred**2, weights=shoe)) or 1
    moved = np.rint(_TILT * shoe * centred / deviation).astype(np.int64)
    rich, poor = (values_from(shoe + side * moved, rules) for side in (-1, 1))
    return np.asarray((rich + poor - 2 * values) / (2 * (moved @ centred or 1) ** 2))


def _depths(size: int, penetration: float) -> Counts:
    """How many cards have gone as each round begins."""
    cut = max(1, min(penetration * size, size - _FEWEST_UNSEEN))
    return np.asarray(np.arange(0, cut, _CARDS_A_ROUND).round(), np.int64)


def _moments(
    scale: Scale, bets: Counts, shoe: Counts, depths: Counts, in_view: int, their_tags: int
) -> Floats:
    """The means of 1, x and x² - m times the bet, within each count, for these cards in view."""
    tags, size, gone = np.array(scale.tags), int(shoe.sum()), depths[:, np.newaxis]
    rest = size - in_view
    mean = (shoe @ tags - their_tags) / rest
    variance = np.average((tags - np.average(tags, weights=shoe)) ** 2, weights=shoe)
    deviations = np.sqrt(variance * gone * (rest - gone) / (rest - 1))
    step = math.gcd(*scale.tags) or 1
    sums = step * np.rint((gone * mean + deviations * _STANDARD_SCORES) / step).astype(np.int64)
    chances = np.exp(-(_STANDARD_SCORES**2) / 2)
    chances /= chances.sum()

    def place(halves: Counts, unseen: Counts) -> Counts:
        counts = scale.count(scale.start + halves, unseen)
        return np.asarray(np.clip(counts, -WIDEST_COUNT, WIDEST_COUNT) + WIDEST_COUNT)

    x = (sums - gone * mean) * (rest - 1) / (rest - gone)
    powers = (np.ones_like(x), x, x**2 - (x**2 @ chances)[:, np.newaxis])
    at_play, stakes = place(sums + their_tags, rest - gone).ravel(), bets[place(sums, size - gone)]
    totals = [
        [np.bincount(at_play, (power * chances * bet).ravel(), len(COUNTS)) for bet in (1, stakes)]
        for power in powers
    ]
    return np.asarray(np.divide(totals, len(depths)))
