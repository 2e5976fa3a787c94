"""Peter Griffin's three measures of a count, from the effects of removal of the game at hand."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from pitboss.agents.counting.effects import ACTIONS, Effects, hands_met
from pitboss.agents.counting.outlook import insurance_effects
from pitboss.agents.counting.scale import A_DECK
from pitboss.table.cards import IN_A_DECK
from pitboss.table.odds.hands import Floats, full_shoe
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

# Playing efficiency is by custom for these decisions and insurance, with 20 cards left of a deck.
_CHOICES = dict.fromkeys((10, 11), Action.DOUBLE) | dict.fromkeys(range(12, 17), Action.STAND)
_CARDS_LEFT = 20
_NORMAL = NormalDist()


def correlation(tags: Sequence[float], effects: Floats) -> float:
    """Over the cards of a deck."""
    (own, shared), (_, theirs) = np.cov(tags, effects, fweights=IN_A_DECK)
    return float(shared / math.sqrt(own * theirs)) if own > 1e-9 else 0.0


def insurance_correlation(tags: Sequence[float]) -> float:
    return correlation(tags, insurance_effects(full_shoe(1))[1])


def playing_efficiency(tags: Sequence[float], rules: Rules, effects: Effects) -> float:
    """The share that the count gets of what knowing every card would gain."""
    swing = (rules.decks * A_DECK - 1) * math.sqrt((A_DECK / _CARDS_LEFT - 1) / (A_DECK - 1))
    counted = perfect = 0.0
    for lead, by_card in _decisions(rules, effects):
        deviation = swing * math.sqrt(np.cov(by_card, fweights=IN_A_DECK, ddof=0))
        counted += _gain(lead, deviation * abs(correlation(tags, by_card)))
        perfect += _gain(lead, deviation)
    return counted / perfect


def _decisions(rules: Rules, effects: Effects) -> Iterator[tuple[float, Floats]]:
    """Each one's lead over hitting and that lead's effects, times how often it comes up."""
    hands, places = hands_met(rules), defaultdict(list)
    for place, spot in enumerate(hands.spots):
        if not spot.soft and _CHOICES.get(spot.total) in spot.legal:
            places[spot.total, spot.upcard].append(place)
    for (total, _), rows in places.items():
        action, hit = map(ACTIONS.index, (_CHOICES[total], Action.HIT))
        lead, by_card = (
            hands.chances[rows] @ (table[rows, action] - table[rows, hit])
            for table in (effects.values, effects.by_card)
        )
        yield float(lead), by_card
    lead, by_card = insurance_effects(full_shoe(rules.decks))
    offered = IN_A_DECK[-1] / A_DECK
    yield float(lead) * offered, by_card * offered


def _gain(lead: float, deviation: float) -> float:
    """From changing one's play whenever a lead that varies normally is on the other side of 0."""
    z = abs(lead) / max(deviation, 1e-12)
    return deviation * (_NORMAL.pdf(z) - z * _NORMAL.cdf(-z))
