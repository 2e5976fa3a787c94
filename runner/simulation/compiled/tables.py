"""A table's config as the arrays that the kernels read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import COUNTS
from pitboss.agents.counting.scale import Leaving
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.playbooks import fixed_counter
from pitboss.runner.simulation.compiled.kernels.automaton import (
    Automaton,
    automaton_for,
    no_automaton,
)
from pitboss.runner.simulation.compiled.kernels.memory import PAYOUTS, TABLE, Bytes, Table
from pitboss.runner.simulation.compiled.tabulate import counter_plays, strategy_plays
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.cards import DECK, VALUES
from pitboss.table.errors import InputError
from pitboss.table.luck import Worths
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules
from pitboss.table.settlement import chips_won


@dataclass(frozen=True)
class CompiledTables:
    rivals: Any  # a fresh record of the type TABLE for each lineup
    plays: Bytes
    automaton: Automaton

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
        return cls(rivals, plays.ravel(), automaton)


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
