"""A job is some tables and how much each plays. Workers play batches of it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pitboss.runner.checks import MAX_ROUNDS, MAX_SHOES, MAX_TABLES, Options
from pitboss.runner.engines.config import GameConfig, TableConfig
from pitboss.runner.results.tally import Tally
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES

if TYPE_CHECKING:
    from pitboss.runner.engines.compiled.tables import CompiledTables

DEFAULT_ROUNDS = 50_000
DEFAULT_TABLES = 100
# Tables alive in one event loop: enough for waiting bots to overlap, and few enough to stay fast.
DEFAULT_LIVE = 256
MAX_LIVE = 2_000
# Strategies never wait, so they gain nothing from more tables than the processor's cache holds.
_LIVE_STRATEGY_TABLES = 16
# A little above the average, so that a share of one shoe's rounds seldom needs a second shoe.
_CARDS_A_HAND = 3.05


@dataclass(frozen=True)
class Batch:
    """The unit of work for a thread, a process or a cluster's task."""

    tables: range
    concurrency: int | None


@dataclass(frozen=True)
class Job:
    """Each table plays whole shoes until it has both `shoes` shoes and `rounds` rounds."""

    config: TableConfig
    tables: range
    shoes: int
    rounds: int
    concurrency: int | None
    first_shoe: int = 1
    program: CompiledTables | None = None  # for the compiled engine

    @classmethod
    def read(cls, options: Options, rivals: bool) -> Job:
        if options.given("table", "shoe"):
            sizes = ("rounds", "shoes", "tables", "concurrency", "workers", "scheduler")
            options.refuse(*sizes, because="to the single shoe of --table and --shoe")
            table, shoe = options.whole("table", 1, MAX_TABLES), options.whole("shoe", 1, MAX_SHOES)
            return cls(TableConfig.read(options, rivals), range(table, table + 1), 1, 0, 1, shoe)
        if options.given("rounds"):
            options.refuse("shoes", because="beside --rounds: give one or the other")
        shoes = options.whole("shoes", 0, MAX_SHOES)
        rounds = 0 if shoes else options.whole("rounds", DEFAULT_ROUNDS, MAX_ROUNDS)
        tables = options.whole("tables", 0, MAX_TABLES)
        if shoes * (tables or DEFAULT_TABLES) > MAX_SHOES:
            raise InputError(f"--shoes times --tables must be at most {MAX_SHOES:,}.")
        concurrency = options.whole("concurrency", 0, MAX_TABLES) or None
        config = TableConfig.read(options, rivals)
        if not tables:
            enough = math.ceil(rounds / rounds_a_shoe(config.game))
            tables = DEFAULT_TABLES if shoes else min(DEFAULT_TABLES, enough)
        return cls(config, range(1, tables + 1), shoes or 1, -(-rounds // tables), concurrency)

    @property
    def live_tables(self) -> int:
        may_wait = any(factory.strategy is None for factory in self.config.factories)
        default = DEFAULT_LIVE if may_wait else _LIVE_STRATEGY_TABLES
        return min(len(self.tables), self.concurrency or default, MAX_LIVE)

    @property
    def most_batches(self) -> int:
        return min(len(self.tables), self.concurrency or MAX_TABLES)

    @property
    def expected_rounds(self) -> int:
        return len(self.tables) * max(self.rounds, self.shoes * rounds_a_shoe(self.config.game))

    def batches(self, count: int, at_once: int) -> list[Batch]:
        """Deal the tables into `count` batches, of which `at_once` will be played at a time."""
        concurrency = self.concurrency and self.concurrency // at_once
        return [Batch(self.tables[first::count], concurrency) for first in range(count)]

    def only(self, batch: Batch) -> Job:
        return replace(self, tables=batch.tables, concurrency=batch.concurrency)

    def empty_tally(self) -> Tally:
        return Tally.empty(len(self.config.scored))

    def share_done(self, rounds: int, shoes: float) -> float:
        """Roughly how far along the job is, from 0 to 1."""
        if not self.rounds:
            return shoes / (len(self.tables) * self.shoes)
        overshoot = (rounds_a_shoe(self.config.game) - 1) / 2
        return min(1.0, rounds / (len(self.tables) * (self.rounds + overshoot)))


def rounds_a_shoe(game: GameConfig) -> int:
    """A low estimate. It ignores the agents, so that all agents meet the same tables."""
    hands = game.players + GAMES[game.name].has_dealer
    return max(1, int(game.new_game().cut / (_CARDS_A_HAND * hands)))
