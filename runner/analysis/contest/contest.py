"""What both kinds of contest share: playing one table, and putting out whoever fails at it."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import anyio

from pitboss.runner.analysis.contest.ranking import Form
from pitboss.runner.bots.entrants import Entrant
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.pool import Pool
from pitboss.runner.engines.agent_table.live_table import LiveTable, seat_table
from pitboss.runner.engines.replay import command_line
from pitboss.runner.engines.table_config import TableConfig
from pitboss.runner.results.standings import Disqualification
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.failures import AgentError
from pitboss.table.messages import DEALER
from pitboss.table.money import Limits

T = TypeVar("T")
Play = Callable[[LiveTable], Awaitable[object]]
Seated = dict[Entrant, AgentFactory]


@dataclass(frozen=True)
class Failure:
    """An entrant failed at this table."""

    entrant: Entrant
    error: AgentError
    table: int
    seats: Sequence[Entrant]
    play: Play


class Contest(ABC):
    """Each entrant has one process at a time, which plays its tables in a fixed order.

    So even a bot that remembers earlier tables does the same however many `lanes` play at once.
    """

    least: int  # entrants, without whom there are no standings
    is_luck_removed = False
    scratch: Path

    def __init__(
        self, config: TableConfig, entrants: list[Entrant], rounds: int, lanes: int
    ) -> None:
        self.config = config
        self.field = entrants
        self.rounds = rounds
        self.disqualified: list[Disqualification] = []
        self.notes: set[str] = set()
        self._lanes = lanes

    @abstractmethod
    async def run(self) -> None: ...

    @abstractmethod
    def forms(self) -> list[Form]:
        """The results so far of those still in."""

    @abstractmethod
    def share_done(self) -> float: ...

    async def each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """Start on the items in order, a few at a time."""
        waiting, errors = iter(items), []

        async def lane() -> None:
            try:
                for item in waiting:
                    await work(item)
            except (Exception, KeyboardInterrupt) as error:  # before it is wrapped in a group
                errors.append(error)
                lanes.cancel_scope.cancel()

        async with anyio.create_task_group() as lanes:
            for _ in range(self._lanes):
                lanes.start_soon(lane)
        if errors:
            raise errors[0]

    @asynccontextmanager
    async def started(self, entrants: Iterable[Entrant]) -> AsyncIterator[Seated]:
        """New processes for these entrants, which last until the block ends."""
        pools = {entrant: Pool() for entrant in entrants}
        hurry = True
        try:
            game, dealer = self.config.game, self.config.lineups[0].get(DEALER)
            yield {e: e.factory(game, dealer, pool, self.scratch) for e, pool in pools.items()}
            hurry = False
        finally:
            with anyio.CancelScope(shield=True):
                async with anyio.create_task_group() as tasks:
                    for pool in pools.values():
                        tasks.start_soon(pool.close, hurry)

    async def play_table(
        self, seated: Seated, seats: Sequence[Entrant], table: int, play: Play
    ) -> Failure | None:
        """The entrants take the first seats. A failure of anyone else ends the contest."""
        lineup = self.config.lineups[0] | {n: seated[e] for n, e in enumerate(seats, start=1)}
        config = replace(self.config, lineups=(lineup,))
        supervisor = Supervisor(config.timeout)

        async def tables() -> None:
            async with seat_table(config, table, supervisor, None) as live:
                await play(live)

        await supervisor.run(tables)
        self.notes |= supervisor.notes
        ending = supervisor.ending
        if isinstance(ending, AgentError) and 1 <= ending.seat <= len(seats):
            return Failure(seats[ending.seat - 1], ending, table, seats, play)
        if ending:
            raise ending
        return None

    async def disqualify(self, failure: Failure, with_past: Sequence[Entrant] = ()) -> None:
        """`with_past` is the field of the earlier tables, if the process had played any."""
        entrant, error = failure.entrant, failure.error
        replay = error.replay
        if with_past and not await self._fails_afresh(failure):
            replay = self._command(with_past)
        self.field = [other for other in self.field if other is not entrant]
        self.disqualified.append(
            Disqualification(entrant.name, error.reason, replay, error.details)
        )

    async def _fails_afresh(self, failure: Failure) -> bool:
        async with self.started(failure.seats) as seated:
            again = await self.play_table(seated, failure.seats, failure.table, failure.play)
        return again is not None and again.entrant is failure.entrant

    def _command(self, field: Sequence[Entrant]) -> str:
        game = self.config.game
        words: list[object] = ["pitboss", "tournament", game.spec or game.name]
        words += [entrant.entry for entrant in field]
        words += ["--seed", self.config.seed, "--rounds", self.rounds]
        if game.has_bets and game.limits == Limits():  # a table's default, but not ours
            words += ["--limits", game.limits]
        return command_line(self.config, words)
