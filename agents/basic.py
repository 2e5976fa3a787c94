"""Basic strategy, derived from the exact odds for whatever rules are in force."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pitboss.agents.cache import kept
from pitboss.agents.charts.chart import ROWS, Chart, HandRow, Preference
from pitboss.agents.strategies import House
from pitboss.table.cards import VALUES
from pitboss.table.context import off_the_clock
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Strategy

if TYPE_CHECKING:
    from pitboss.table.odds.casino import UpcardOdds

_CELLS = [(row, upcard) for upcard in VALUES for row in ROWS]
_derived: dict[Rules, Chart] = {}


def basic_strategy(rules: str | Rules | None = None) -> Strategy:
    """The basic strategy for casino under these rules, such as "6D H17 LS"."""
    if not isinstance(rules, Rules):
        rules = Rules(rules)
    chart = _derived.get(rules)
    if chart is None:
        with off_the_clock():
            chart = _derived[rules] = _recall(rules)
    return chart


def derived_charts() -> dict[Rules, Chart]:
    """For a run to hand to its workers, so that none derives a chart again."""
    return dict(_derived)


def adopt_charts(charts: Mapping[Rules, Chart]) -> None:
    _derived.update(charts)


def _recall(rules: Rules) -> Chart:
    plays = kept("basic", sorted(rules.tokens), lambda: list(_derive(rules).cells.values()))
    cells = {cell: tuple(map(Action, play)) for cell, play in zip(_CELLS, plays, strict=True)}
    return Chart(cells, "basic")


def _derive(rules: Rules) -> Chart:
    from pitboss.table.odds.casino import CasinoOdds  # which loads NumPy

    odds = CasinoOdds(rules, House(rules.hit_soft_17))
    cells = {(row, upcard): _best_play(row, odds.against(upcard)) for row, upcard in _CELLS}
    return Chart(cells, "basic")


def _best_play(row: HandRow, odds: UpcardOdds) -> Preference:
    """The actions that beat both hitting and standing, best first, then the better of those."""
    values: dict[Action, float] = defaultdict(float)
    for cards in row.two_card_hands():
        found = _pair_values(cards, odds) if row.kind == "pair" else odds.rough_values(cards)
        for action, value in found.items():
            if action is not Action.SPLIT or row.kind == "pair":
                values[action] += odds.chance_of_deal(cards) * value
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    return tuple(ranked[: min(ranked.index(Action.HIT), ranked.index(Action.STAND)) + 1])


def _pair_values(cards: tuple[int, int], odds: UpcardOdds) -> dict[Action, float]:
    """Only in a close call is a split's slow, exact value needed."""
    from pitboss.table.odds.casino import ROUGH

    rough = odds.rough_values(cards)
    split = rough.get(Action.SPLIT, math.inf)
    last_ranked = max(rough[Action.HIT], rough[Action.STAND])
    others = (v for action, v in rough.items() if action is not Action.SPLIT and v >= last_ranked)
    return odds.action_values(cards) if any(abs(v - split) < ROUGH for v in others) else rough
