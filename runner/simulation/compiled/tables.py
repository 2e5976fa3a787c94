"""The arrays that the compiled engine plays from, filled by asking the strategies and the rules."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import COUNTS, Deviation, IndexPlays
from pitboss.agents.counting.scale import Leaving
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.playbooks import fixed_counter
from pitboss.runner.simulation.compiled.kernels.automaton import (
    Automaton,
    automaton_for,
    no_automaton,
)
from pitboss.runner.simulation.compiled.kernels.memory import (
    ACES_LAST_SPLIT,
    ACES_MAY_RESPLIT,
    ACTION_CODES,
    BY_COUNT,
    CARD_SLOTS,
    FAULT,
    LAST_SPLIT,
    PAYOUTS,
    SITUATIONS,
    STAND,
    TABLE,
    UNSPLIT,
    Bytes,
    Table,
)
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.cards import DECK, VALUES
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import Worths
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.settlement import chips_won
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


@dataclass(frozen=True)
class CompiledTables:
    rivals: Any  # a fresh record of the type TABLE for each lineup
    plays: Bytes
    automaton: Automaton
    by_table: bool  # whether sums over tables are kept too, as the agent table would keep them

    @classmethod
    def of(cls, job: Job) -> CompiledTables:
        config = job.config
        rivals = np.zeros(len(config.lineups), TABLE)
        rows = _Rows(config)
        for t, lineup in zip(rivals, config.lineups, strict=True):
            _lay_table(t, config)
            for seat, factory in lineup.items():
                rows.seat(t, seat, factory)
        if isinstance(job.luck, Worths):
            rivals["worth"], rivals["measures_luck"] = job.luck.table, True
        elif job.luck:
            raise InputError(f"In {config.game.name}, --remove-luck needs --engine agents.")
        rivals["watches_cards"] = rivals["measures_luck"] | rivals["counts"].any(axis=1)
        rivals["ramp"] = rivals["ramp"].clip(*config.game.limits)
        rivals["bet"] = rivals["ramp"][..., 0]  # which only a counter changes
        plays = np.concatenate(rows.blocks)
        automaton = _automaton(rivals, plays, config.game.house_rules)
        return cls(rivals, plays.ravel(), automaton, config.may_learn)


def _lay_table(t: Table, config: TableConfig) -> None:
    game, rules = config.game, config.game.rules
    t["shares_wins"], t["has_naturals"] = game.scored_by == "shared wins", game.has_bets
    t["players"] = config.game.players
    t["scored"] = max(seat for _, seat in config.scored)
    t["first"] = config.scored[0][1]
    t["has_gaps"] = len(config.scored) > 1
    t["full_size"] = size = game.decks * len(DECK)
    t["fresh_cards"][:size] = [card.value for card in DECK] * game.decks
    t["cut"] = max(game.cut, 1)  # every shoe has a first round
    t["more_hands"] = config.hands - 1
    if game.leaves:
        assert isinstance(game.leaves, Leaving)  # by seat 1's own count
        t["may_leave"], t["leave_at"] = True, game.leaves.at
    t["peek"], t["most_splits"] = rules.peek, rules.splits
    t["payouts"] = _payouts(rules)
    t["ramp"] = t["hand_count"] = t["stakes"] = 1


@lru_cache(maxsize=16)
def _payouts(rules: Rules) -> Any:
    cases = np.ndindex(PAYOUTS)
    won = [
        chips_won(rules, hand, stake, dealer, bool(first)) for first, stake, hand, dealer in cases
    ]
    return np.reshape(won, PAYOUTS)


class _Rows:
    """Gathers every seat's rows of plays in one array. Seats that share a strategy share rows."""

    def __init__(self, config: TableConfig) -> None:
        self.blocks: list[Bytes] = []
        self._game = config.game
        self._first_rows: dict[tuple[int, bool], int] = {}

    def seat(self, t: Table, seat: int, factory: AgentFactory) -> None:
        if factory.strategy is None:
            self._seat_counter(t, seat, factory)
            return
        key = (id(factory.strategy), seat == DEALER)
        if key not in self._first_rows:
            plays = strategy_plays(factory, seat, self._game)
            self._first_rows[key] = self._add(plays)
        t["first_row"][seat] = self._first_rows[key]

    def _seat_counter(self, t: Table, seat: int, factory: AgentFactory) -> None:
        counter = fixed_counter(factory, seat)
        book = Playbook.of(counter, self._game.rules)
        plays, first_rows = counter_plays(book.plays, book.rules)
        t["first_row"][seat] = first_row = self._add(plays)
        t["first_row_at"][seat] = first_row + np.array(first_rows)
        t["counts"][seat] = True
        t["half_tags"][seat, VALUES] = book.scale.tags
        for name in ("start", "step", "rounding", "ace_side"):
            t[name][seat] = getattr(book.scale, name)
        t["lowest_row"][seat], t["highest_row"][seat], _ = factory.reported
        t["ramp"][seat] = book.every_bet()
        t["insure_at"][seat] = COUNTS.stop if book.insure is None else book.insure

    def _add(self, plays: Bytes) -> int:
        self.blocks.append(plays)
        return sum(map(len, self.blocks[:-1]))


def _automaton(rivals: Any, plays: Bytes, rules: Rules | None) -> Automaton:
    t = rivals[0]
    if len(rivals) > 1 or rules is None or t["players"] > 1 or t["watches_cards"]:
        return no_automaton()
    player, dealer = (plays[t["first_row"][seat]].tobytes() for seat in (1, DEALER))
    return automaton_for(player, dealer, rules)
