"""Derives a count's index plays: for each cell of the chart, the count at which to change."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pitboss.agents.basic import basic_strategy
from pitboss.agents.charts.chart import ROWS, Cell, HandRow, total_row
from pitboss.agents.counting.effects import ACTIONS
from pitboss.agents.counting.outlook import FLAT, STAKED, Outlook
from pitboss.agents.counting.plays import COUNTS, MAX_INDEX, Deviation, IndexPlays, play_for
from pitboss.table.cards import VALUES
from pitboss.table.odds.hands import Floats
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Spot, without

RAREST = 1 / 5000  # a count comes up if this share of the decisions is made at it or beyond
_NOISE = 1e-10  # in units a round


class Gainful(NamedTuple):
    play: Deviation
    gain: float  # units a round, at the counter's own bets


def insurance_index(outlook: Outlook) -> tuple[int | None, float]:
    """The count from which to insure, if any, and what that gains."""
    gains = _from_each_count(outlook.insurance)
    best = _best(gains[FLAT], outlook)
    pays = best is not None and gains[FLAT, best] > _NOISE
    return (COUNTS[best], float(gains[STAKED, best])) if best and pays else (None, 0.0)


def index_plays(outlook: Outlook, rules: Rules) -> list[Gainful]:
    """Every play that changes at a count which comes up, by falling gain.

    Each is tried on top of those found before, so that the gains add up. An index is the best one
    for a flat bet, and so holds whatever the bets are.
    """
    spots: dict[Cell, list[Spot]] = defaultdict(list)
    for spot in outlook.spots:
        for row in (total_row(spot), *([HandRow("pair", spot.pair)] if spot.pair else [])):
            spots[row, spot.upcard or 0].append(spot)
    found: list[Gainful] = []
    for upcard in VALUES:
        plays: list[Deviation] = []
        for row in ROWS:
            for action in _worth_trying(row, upcard, rules):
                cell = _Cell(outlook, spots[row, upcard], plays, rules)
                if best := cell.best_play(row, upcard, action):
                    plays.append(best.play)
                    found.append(best)
    return sorted(found, key=lambda each: -each.gain)


def _worth_trying(row: HandRow, upcard: int, rules: Rules) -> Iterator[Action]:
    """A pair follows its total, unless basic strategy has it play otherwise."""
    spot, basic = row.opening_spot(upcard, rules), basic_strategy(rules)
    actions = [Action.SPLIT, Action.STAND, Action.DOUBLE, Action.SURRENDER]
    if row.kind == "pair" and basic(without(spot, Action.SURRENDER)) is Action.SPLIT:
        actions = [Action.SURRENDER, Action.SPLIT]
    elif row.kind == "pair" and basic(spot) is basic(total_row(spot).opening_spot(upcard, rules)):
        actions = [Action.SPLIT]
    return (action for action in actions if action in spot.legal)


class _Cell:
    """The spots that a play would touch, and the plays that are in force already."""

    def __init__(
        self, outlook: Outlook, spots: list[Spot], plays: list[Deviation], rules: Rules
    ) -> None:
        self._outlook = outlook
        self._spots = spots
        self._plays = plays
        self._rules = rules

    def best_play(self, row: HandRow, upcard: int, action: Action) -> Gainful | None:
        now = self._wins()
        always, never = (
            self._wins(play_for(row, upcard, action, -MAX_INDEX, below)) - now
            for below in (False, True)
        )
        found, most = None, _NOISE
        for below, under, over in ((False, never, always), (True, always, never)):
            gains = under.sum(axis=1, keepdims=True) + _from_each_count(over - under)
            best = _best(gains[FLAT], self._outlook)
            if best and gains[FLAT, best] > most:
                play, most = play_for(row, upcard, action, COUNTS[best], below), gains[FLAT, best]
                found = Gainful(play, float(gains[STAKED, best]))
        return found

    def _wins(self, *more: Deviation) -> Floats:
        strategy, wins = IndexPlays([*self._plays, *more], self._rules), np.zeros((2, len(COUNTS)))
        for spot in self._spots:
            answers = list(map(ACTIONS.index, strategy.at_every_count(spot)))
            wins += self._outlook.spots[spot][answers, :, range(len(COUNTS))].T
        wins[:, 0] = 0  # no index lies this low, so `always` cannot be asked for there
        return wins


def _from_each_count(wins: Floats) -> Floats:
    """The sums over each count and all above it."""
    return wins[..., ::-1].cumsum(axis=-1)[..., ::-1]


def _best(gains: Floats, outlook: Outlook) -> int | None:
    """The place of the index that gains most, if the counts on both sides of it come up."""
    # Of equals take the last, since the others are counts that never occur, as -1 with one deck.
    best = int(np.flatnonzero(gains[:-1] == gains[:-1].max())[-1])
    above = outlook.shares[best:].sum()
    return best if min(above, 1 - above) >= RAREST else None
