"""Seats the bots of a `TableConfig` at a live table, and says how long that table plays."""

import itertools
import math
import random
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from pitboss.agents.human import Human
from pitboss.runner.bots.chance import digest_of, seed_chance
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.seated import SeatedAgent
from pitboss.runner.caller import Audience, TableObserver
from pitboss.runner.simulation.table_config import TableConfig, replay_command
from pitboss.table.coordination.coordinator import Coordinator
from pitboss.table.coordination.live_table import LiveTable
from pitboss.table.coordination.seat import Occupant
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.failures import RoundLog
from pitboss.table.messages import Message, RoundEnded
from pitboss.table.shoe import Shoe

if TYPE_CHECKING:
    from pitboss.runner.simulation.scores import Scorekeeper


@asynccontextmanager
async def seat_table(
    config: TableConfig,
    table: int,
    supervisor: Supervisor,
    observe: TableObserver | None = None,
    audience: Audience | None = None,
) -> AsyncIterator[LiveTable]:
    """The table of this number, whose agents are made now and closed after the block."""
    replay = partial(replay_command, config, table)
    coordinators = [
        Coordinator(
            config.game,
            {seat: _occupant(config, table, seat, bot, supervisor) for seat, bot in lineup.items()},
            RoundLog(table, replay, observe and partial(observe, table, rival)),
            supervisor,
            partial(audience.linger, table) if audience else None,
        )
        for rival, lineup in enumerate(config.lineups)
    ]
    live = LiveTable(coordinators, partial(new_shoes, config, table))
    if config.has_users_code:
        seed_chance(digest_of(config.seed, table))  # for whatever an `__init__` draws
    try:
        async with live.seated(supervisor):
            yield live
    finally:
        if audience:
            audience.leave(table)


def new_shoes(config: TableConfig, table: int, number: int) -> list[Shoe]:
    """The same shoe for each lineup. The global generators start anew with it."""
    if config.has_users_code:
        seed_chance(digest_of(config.seed, table, number))
    return [config.new_shoe(table, number) for _ in config.lineups]


def _occupant(
    config: TableConfig, table: int, seat: int, bot: AgentFactory, supervisor: Supervisor
) -> Occupant:
    # Hashed, so that an agent is not handed the seed that gives the cards.
    seed = random.Random(f"{config.seed}/{table}/{seat}").randbytes(16).hex()
    if bot.command is None:
        return SeatedAgent(bot.name, bot.build, seed, is_timed=bot.kind is not Human)
    from pitboss.runner.bots.programs.seated import SeatedProgram, Sitting  # slow to load

    sitting = Sitting(config.game, table, seat, seed, config.backend)
    return SeatedProgram(bot.name, bot.command, bot.pool, sitting, supervisor)


class Dealt(Protocol):
    """What a `Stint` needs of a table."""

    @property
    def shoe_is_over(self) -> bool: ...

    def start_shoe(self, number: int) -> None: ...

    def last_round(self) -> list[list[Message]]:
        """Each rival's messages of the round that has just ended."""


@dataclass(frozen=True)
class Stint:
    """These shoes, and then more until there are `rounds` rounds, but never more than `most`."""

    shoes: range
    rounds: int
    keeper: "Scorekeeper | None" = None
    most: float = math.inf

    async def play_at(self, table: LiveTable) -> None:
        for _ in self.rounds_due(table):
            await table.play_round()

    def rounds_due(self, table: Dealt) -> Iterator[None]:
        """The caller plays a round at each step."""
        with self.keeper.open_table() if self.keeper else nullcontext() as keeper:
            yield from self._rounds_due(table, keeper)

    def _rounds_due(self, table: Dealt, keeper: "Scorekeeper | None") -> Iterator[None]:
        played = 0
        for number in itertools.count(self.shoes.start):
            if played >= self.rounds and number not in self.shoes:
                return
            table.start_shoe(number)
            with keeper.open_shoe() if keeper else nullcontext() as score:
                while not table.shoe_is_over and played < self.most:
                    yield
                    rivals = table.last_round()
                    played += type(rivals[0][-1]) is RoundEnded
                    if score:
                        score.add_round(rivals)
