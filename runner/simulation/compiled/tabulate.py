"""Turns strategies and counters into rows of plays, by asking them about every spot."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pitboss.agents.counting.plays import COUNTS, Deviation, IndexPlays
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.simulation.compiled.kernels.memory import (
    ACES_LAST_SPLIT,
    ACES_MAY_RESPLIT,
    ACTION_CODES,
    BY_COUNT,
    CARD_SLOTS,
    FAULT,
    LAST_SPLIT,
    SITUATIONS,
    STAND,
    UNSPLIT,
    Bytes,
)
from pitboss.table.cards import VALUES
from pitboss.table.failures import AgentError
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.shapes import SHAPES, Shape
from pitboss.table.spots import HIT_OR_STAND, Spot


@dataclass(frozen=True)
class Questions:
    """The distinct spots of a seat, and which of them each [row, hand, upcard] is, or -1."""

    spots: list[Spot]
    places: NDArray[np.intp]

    def plays(self, codes: Sequence[int]) -> Bytes:
        return np.array([*codes, STAND], np.uint8)[self.places]


@lru_cache(maxsize=32)
def questions_for(game: GameConfig, is_dealer: bool) -> Questions:
    rows, upcards = 1, list[int | None](VALUES if game.has_dealer else [None])
    spot_in: Callable[[int, Shape, int | None], Spot | None] = _plain_spot
    if game.has_bets and not is_dealer:
        rows, spot_in = SITUATIONS, partial(_casino_spot, game.rules)
    elif is_dealer and not game.has_bets:
        rows, spot_in = BLACKJACK + 1, _chasing_spot
    numbers: dict[Spot, int] = {}
    places = np.full((rows, len(SHAPES), CARD_SLOTS), -1)
    for row, (hand, shape), upcard in product(range(rows), enumerate(SHAPES), upcards):
        is_asked = shape.cards >= 2 and shape.total < BLACKJACK
        if (
            is_asked
            and not (shape.soft and upcard is None)
            and (spot := spot_in(row, shape, upcard))
        ):
            places[row, hand, upcard or 0] = numbers.setdefault(spot, len(numbers))
    return Questions(list(numbers), places)


def _plain_spot(_row: int, shape: Shape, upcard: int | None) -> Spot:
    return Spot(shape.total, shape.soft, shape.pair, upcard)


def _chasing_spot(to_beat: int, shape: Shape, upcard: int | None) -> Spot | None:
    spot = Spot(shape.total, shape.soft, shape.pair, upcard, HIT_OR_STAND, to_beat)
    return spot if to_beat >= 4 else None


def _casino_spot(rules: Rules, situation: int, shape: Shape, upcard: int | None) -> Spot | None:
    split_aces, two_cards = situation >= ACES_MAY_RESPLIT, shape.cards == 2
    if split_aces and two_cards and not shape.soft:
        return None
    splits = (
        rules.splits if situation in (LAST_SPLIT, ACES_LAST_SPLIT) else int(situation != UNSPLIT)
    )
    total, soft, pair, _ = shape
    legal = legal_actions(
        rules,
        total,
        soft,
        pair,
        upcard or 0,
        two_cards=two_cards,
        splits=splits,
        split_aces=split_aces,
    )
    return Spot(total, soft, pair, upcard, legal) if len(legal) > 1 else None


def strategy_plays(factory: AgentFactory, seat: int, game: GameConfig) -> Bytes:
    questions = questions_for(GameConfig(game.kind, 1, game.rules), seat == DEALER)
    checked = CheckedStrategy(factory, seat)

    def code(spot: Spot) -> int:
        try:
            return ACTION_CODES[checked(spot)]
        except AgentError:  # which matters only if the spot comes up
            return FAULT

    with checked.checked():
        return questions.plays([code(spot) for spot in questions.spots])


@lru_cache(maxsize=16)
def counter_plays(deviations: tuple[Deviation, ...], rules: Rules) -> tuple[Bytes, list[int]]:
    """Rows for any count and then for each span between indices, and each count's first row."""
    questions = questions_for(GameConfig(Casino, 1, rules), False)
    strategy = IndexPlays(deviations, rules)
    starts = [COUNTS[0], *sorted({play.index for play in deviations})]
    codes = np.zeros((len(starts), len(questions.spots)), np.uint8)
    for number, spot in enumerate(questions.spots):
        for count in strategy.turning_points(spot):
            codes[starts.index(count) :, number] = ACTION_CODES[strategy(spot, count)]
    at_any_count = np.where((codes == codes[0]).all(axis=0), codes[0], BY_COUNT)
    plays = np.concatenate([questions.plays(row.tolist()) for row in (at_any_count, *codes)])
    return plays, [SITUATIONS * bisect_right(starts, count) for count in COUNTS]
