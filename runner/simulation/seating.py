"""Seats the bots of a `TableConfig` at a live table, and says how long that table plays."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Protocol, cast

import anyio

from pitboss.agents.human import Human
from pitboss.agents.receiver import Receiver
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.seat import Place, Program
from pitboss.runner.caller import Audience, TableObserver
from pitboss.runner.simulation.table_config import Lineup, TableConfig, replay_command
from pitboss.table.coordination.channels import SeatTask
from pitboss.table.coordination.coordinator import Coordinator
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import GameError
from pitboss.table.failures import game_error_at
from pitboss.table.games import new_croupier
from pitboss.table.messages import Ending, Message, RoundAbandoned, RoundEnded

if TYPE_CHECKING:
    from pitboss.runner.simulation.scores import Scorekeeper

_this_round = attrgetter("page.messages")


class LiveTable:
    def __init__(
        self,
        config: TableConfig,
        table: int,
        supervisor: Supervisor,
        observe: TableObserver | None,
        audience: Audience | None = None,
    ) -> None:
        self._config = config
        self._table = table
        self._supervisor = supervisor
        supervisor.notes |= config.notes
        linger = partial(audience.linger, table) if audience else None
        self.coordinators = [
            Coordinator(
                table,
                self._tasks(lineup),
                supervisor,
                partial(replay_command, config, table),
                observe and partial(observe, table, i),
                linger,
            )
            for i, lineup in enumerate(config.lineups)
        ]
        self._croupiers = [new_croupier(config.game, host.announce) for host in self.coordinators]
        self._rivals = list(zip(self.coordinators, self._croupiers, strict=True))
        self.shoe_is_over = True  # kept up by each round, which is quicker than asking them

    def start_shoe(self, number: int) -> None:
        self.shoe_is_over = False
        for coordinator, croupier in self._rivals:
            shoe = self._config.new_shoe(self._table, number)
            coordinator.begin_round(shoe.number, 1)
            croupier.start_shoe(shoe)

    def take_round(self) -> list[list[Message]]:
        return list(map(_this_round, self.coordinators))

    async def play(self, stint: Stint) -> None:
        for _ in stint.rounds_due(self):
            await self.play_round()

    async def play_round(self) -> list[Ending]:
        """Play a round, and return how it ended for each rival."""
        endings = []
        for coordinator, croupier in self._rivals:
            if croupier.round:  # the first round began with the shuffle
                coordinator.begin_round(croupier.shoe.number, croupier.round + 1)
            try:
                endings.append(await coordinator.run(croupier.start_round()))
            except GameError as error:
                raise game_error_at(error, coordinator.place()) from error.__cause__
        if len(endings) > 1:
            endings = self._fall_into_step(endings)
        for rival, (coordinator, croupier) in enumerate(self._rivals):
            coordinator.end_round(endings[rival])
            self.shoe_is_over |= croupier.shoe_is_over
            if coordinator.linger:
                await coordinator.linger()
        return endings

    def _fall_into_step(self, endings: list[Ending]) -> list[Ending]:
        for ending in endings:
            if isinstance(ending, RoundAbandoned):
                return [ending] * len(endings)
        if not any(croupier.shoe.ran_dry for croupier in self._croupiers):
            furthest = max(len(croupier.shoe.dealt) for croupier in self._croupiers)
            for croupier in self._croupiers:
                croupier.skip_to(furthest)
        return endings

    def _tasks(self, lineup: Lineup) -> dict[int, SeatTask]:
        return {seat: self._task(seat, factory) for seat, factory in lineup.items()}

    def _task(self, seat: int, factory: AgentFactory) -> SeatTask:
        # Hashed, so that an agent is not handed the seed that gives the cards.
        seed = random.Random(f"{self._config.seed}/{self._table}/{seat}").randbytes(16).hex()
        if issubclass(factory.kind, Program):
            game, backend = self._config.game.name, self._config.backend
            place = Place(game, self._table, seat, seed, backend, self._supervisor)
            program = cast(Callable[[Place], Program], factory.build)(place)
            return SeatTask(factory.name, program.serve, program.aclose, timed=False)
        receiver, timed = Receiver(factory.build, seed), factory.kind is not Human
        return SeatTask(factory.name, receiver.serve, receiver.close, timed)


@asynccontextmanager
async def seat_table(
    config: TableConfig,
    table: int,
    supervisor: Supervisor,
    observe: TableObserver | None,
    audience: Audience | None = None,
) -> AsyncIterator[LiveTable]:
    """Start the agents' tasks. An error in the block ends the run, through the supervisor."""
    live = LiveTable(config, table, supervisor, observe, audience)
    try:
        async with anyio.create_task_group() as tasks:
            for coordinator in live.coordinators:
                coordinator.open(tasks)
            with supervisor.guard():
                yield live
                for coordinator in live.coordinators:
                    await coordinator.dismiss()
    finally:
        for coordinator in live.coordinators:
            coordinator.close()
        if audience:
            audience.leave(table)


_MOST_KEPT = 2_000


class Dealt(Protocol):
    """What a `Stint` needs of a table."""

    @property
    def shoe_is_over(self) -> bool: ...

    def start_shoe(self, number: int) -> None: ...

    def take_round(self) -> list[list[Message]]:
        """Each rival's messages of the round that has just ended."""


@dataclass(frozen=True)
class Stint:
    """These shoes, and then more until there are `rounds` rounds, but never more than `most`."""

    shoes: range
    rounds: int
    keeper: Scorekeeper | None = None
    most: float = math.inf
    kept: list[list[Message]] | None = None  # gets the first rounds' messages

    def rounds_due(self, table: Dealt) -> Iterator[None]:
        """The caller plays a round at each step."""
        played = 0
        for number in itertools.count(self.shoes.start):
            if played >= self.rounds and number not in self.shoes:
                return
            table.start_shoe(number)
            with self.keeper.open_shoe() if self.keeper else nullcontext() as score:
                while not table.shoe_is_over and played < self.most:
                    yield
                    rivals = table.take_round()
                    played += type(rivals[0][-1]) is RoundEnded
                    if score:
                        score.add_round(rivals)
                    if self.kept is not None and played <= _MOST_KEPT:
                        self.kept.append(rivals[0])
