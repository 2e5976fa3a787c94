"""What each action is worth in each hand, and how that moves as cards leave the shoe."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from pitboss.agents.basic import basic_strategy
from pitboss.agents.cache import kept
from pitboss.agents.strategies import House
from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK, add_value
from pitboss.table.odds.casino import CasinoOdds, UpcardOdds
from pitboss.table.odds.hands import Counts, Floats, counts_of, full_shoe
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.spots import Action, Spot, without

ACTIONS = list(Action)

_RAREST = 3e-7  # hands that come up in fewer rounds than this are left out
_UNIT = 1e-9  # of the values on disk


@dataclass(frozen=True)
class Hands:
    """The hands that basic strategy is asked about before any split, each with an upcard."""

    cards: list[tuple[int, ...]]
    spots: list[Spot]
    chances: Floats  # of coming up in a round
    in_view: Counts  # the hand and the upcard
    resplits: list[bool]  # whether resplits count in a split's value


@dataclass(frozen=True)
class Effects:
    values: Floats  # from a full shoe, by hand and action, and 0 where that is not legal
    rough: Floats  # the same as `values_from` gives them
    by_card: Floats  # how much those rise when a card goes, by hand, action and card
    on_the_round: Floats  # how much a whole round's value rises, by card


@lru_cache(maxsize=4)
def hands_met(rules: Rules) -> Hands:
    cards, spots, chances = zip(*(met for up in VALUES for met in _against(up, rules)), strict=True)
    in_view = [counts_of([*held, spot.upcard]) for held, spot in zip(cards, spots, strict=True)]
    resplits = [_resplits_matter(spot, rules) for spot in spots]
    return Hands(list(cards), list(spots), np.array(chances), np.array(in_view), resplits)


def _resplits_matter(spot: Spot, rules: Rules) -> bool:
    """Where a split is a close call so is a resplit, unless the other choice is to surrender."""
    if Action.SPLIT not in spot.legal:
        return False
    basic = basic_strategy(rules)
    splits = basic(without(spot, Action.SURRENDER)) is Action.SPLIT
    return splits and basic(without(spot, Action.SPLIT)) is Action.SURRENDER


def _against(upcard: int, rules: Rules) -> Iterator[tuple[tuple[int, ...], Spot, float]]:
    shoe = dict(zip(VALUES, full_shoe(rules.decks).tolist(), strict=True))
    size, basic = sum(shoe.values()), basic_strategy(rules)
    drawing: dict[tuple[int, ...], float] = {(): shoe[upcard] / size}
    while drawing:
        drawn: dict[tuple[int, ...], float] = defaultdict(float)
        for cards, chance in drawing.items():
            for value in VALUES:
                left = shoe[value] - (upcard, *cards).count(value)
                drawn[tuple(sorted((*cards, value)))] += chance * left / (size - 1 - len(cards))
        drawing = {}
        for cards, chance in drawn.items():
            spot = _spot(cards, upcard, rules)
            if chance > _RAREST and spot.total < BLACKJACK:
                if len(cards) > 1:
                    yield cards, spot, chance
                if len(cards) < 2 or basic(spot) is Action.HIT:
                    drawing[cards] = chance


def _spot(cards: tuple[int, ...], upcard: int, rules: Rules) -> Spot:
    total, soft = _total(cards)
    pair = cards[0] if cards == (cards[0], cards[0]) else None
    legal = legal_actions(rules, total, soft, pair, upcard, two_cards=len(cards) == 2)
    return Spot(total, soft, pair, upcard, legal)


@cache
def _total(cards: tuple[int, ...]) -> tuple[int, bool]:
    return add_value(*_total(cards[:-1]), cards[-1]) if cards else (0, False)


def values_from(shoe: Counts, rules: Rules) -> Floats:
    """By hand and action, with rough splits. The shoe may hold more of a card than a real one."""
    dealer = House(rules.hit_soft_17)
    against = cache(lambda up: UpcardOdds(rules, dealer, up, shoe - counts_of([up])))
    return _values(against, hands_met(rules), _rough)


def _rough(odds: UpcardOdds, cards: tuple[int, ...], resplit: bool) -> dict[Action, float]:
    return odds.rough_values(cards, resplit)


def _exact(odds: UpcardOdds, cards: tuple[int, ...], resplit: bool) -> dict[Action, float]:
    return odds.action_values(cards, resplit)


def _values(
    against: Callable[[Any], UpcardOdds],
    hands: Hands,
    valued: Callable[[UpcardOdds, tuple[int, ...], bool], dict[Action, float]],
) -> Floats:
    each = map(valued, (against(spot.upcard) for spot in hands.spots), hands.cards, hands.resplits)
    return np.array([[values.get(action, 0.0) for action in ACTIONS] for values in each])


@lru_cache(maxsize=4)
def effects_of_removal(rules: Rules) -> Effects:
    """This is the slow part of deriving indices, and every count shares it."""
    table = _UNIT * np.array(kept("effects", sorted(rules.tokens), lambda: _work_out(rules))).T
    by_hand = table[:-1].reshape(-1, len(ACTIONS), 2 + len(VALUES))
    return Effects(by_hand[..., 0], by_hand[..., 1], by_hand[..., 2:], table[-1, 2:])


def _work_out(rules: Rules) -> object:
    """Exact splits would take three times as long, and rough ones err alike in every shoe."""
    dealer, hands = House(rules.hit_soft_17), hands_met(rules)

    def row(odds: CasinoOdds) -> Floats:
        return np.append(_values(odds.against, hands, _rough), odds.rough_expectation())

    full = CasinoOdds(rules, dealer)
    exact, rough = np.append(_values(full.against, hands, _exact), 0), row(full)
    effects = (row(CasinoOdds(rules, dealer, [value])) - rough for value in VALUES)
    return np.rint(np.array([exact, rough, *effects]) / _UNIT).astype(np.int64).tolist()
