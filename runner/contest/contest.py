"""What both kinds of contest share: playing tables, and putting out whoever fails at one."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

import anyio

from pitboss.runner.bots.programs.process import room_for_processes
from pitboss.runner.checks import as_typed
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.habits import Sample
from pitboss.runner.contest.ranking import Form
from pitboss.runner.contest.reports import Disqualification
from pitboss.runner.contest.tables import Table, play_in_step
from pitboss.runner.simulation.scores import Scorekeeper
from pitboss.runner.simulation.seating import Stint, seat_table
from pitboss.runner.simulation.table_config import TableConfig, command_line, replay_command
from pitboss.runner.simulation.tally import ADJUSTED, NET, PLAIN, SeatTally
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul
from pitboss.table.failures import AgentError, RoundLog
from pitboss.table.luck import GRAINS, Yardstick
from pitboss.table.money import CHIPS, Limits

T = TypeVar("T")
Finish = Callable[[Table, list[SeatTally]], None]  # takes each seat's results at a table


@dataclass(frozen=True)
class Terms:
    """`rounds` and `budget` are for each entrant, and `lanes` is how much goes on at once."""

    rounds: int
    lanes: int
    budget: float | None
    luck: Yardstick | None
    keeps_samples: bool  # of each entrant's decisions


@dataclass(frozen=True)
class Failure:
    contestant: Contestant
    error: AgentError
    table: Table
    has_a_past: bool = True  # whether its process had been asked anything


class Contest(ABC):
    """Each entrant has one process at a time, which gets its questions in a fixed order.

    So even a bot that remembers earlier tables does the same however many lanes play at once.
    """

    least: int  # entrants, without whom there are no standings
    in_step: int  # the most tables of functions that are played together
    scratch: Path

    def __init__(self, config: TableConfig, entrants: list[Entrant], terms: Terms) -> None:
        self.config, self.entrants, self.terms = config, entrants, terms
        self.field = entrants  # those still in
        self.supervisor = Supervisor(config.timeout)
        self.disqualified: list[Disqualification] = []
        self.samples: dict[Entrant, Sample] = defaultdict(Sample)
        self.ledger, self.scale = (ADJUSTED, GRAINS) if terms.luck else (PLAIN, CHIPS)
        self._lanes = min(terms.lanes, room_for_processes(1 + config.programs))
        self._spared: set[Entrant] = set()
        self._serial = count()

    @abstractmethod
    async def run(self) -> None: ...

    @abstractmethod
    def forms(self) -> list[Form]:
        """The results so far of those still in."""

    @abstractmethod
    def share_done(self) -> float: ...

    async def each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """Start on the items in order, a few at a time."""
        items, errors = list(items), []
        waiting = iter(items)

        async def lane() -> None:
            try:
                for item in waiting:
                    await work(item)
            except (Exception, KeyboardInterrupt) as error:  # before it is wrapped in a group
                errors.append(error)
                lanes.cancel_scope.cancel()

        async with anyio.create_task_group() as lanes:
            for _ in items[: self._lanes]:
                lanes.start_soon(lane)
        if errors:
            raise errors[0]

    @asynccontextmanager
    async def entered(
        self, entrants: Iterable[Entrant], budget: float | None
    ) -> AsyncIterator[list[Contestant]]:
        """The entrants as fresh contestants, none of whose processes outlasts the block."""
        clock, files = self.supervisor.clock, (self.scratch / str(n) for n in self._serial)
        contestants = [Contestant(it, self.config, clock, budget, next(files)) for it in entrants]
        tickers, hurry = {contestant.charge for contestant in contestants}, True
        clock.tickers |= tickers
        try:
            yield contestants
            hurry = False
        finally:
            clock.tickers -= tickers
            await self.close(contestants, hurry)

    async def close(self, contestants: Iterable[Contestant], hurry: bool = False) -> None:
        with anyio.CancelScope(shield=True):
            async with anyio.create_task_group() as tasks:
                for contestant in contestants:
                    tasks.start_soon(contestant.pool.close, hurry)

    def new_table(
        self, number: int, seats: Sequence[Contestant], stint: Stint, luck: Yardstick | None
    ) -> Table:
        """A table whose results count towards the standings."""
        keeper = Scorekeeper(self.config.rows[: len(seats)], luck)
        return Table(number, seats, replace(stint, keeper=keeper))

    async def play(self, tables: Sequence[Table], finish: Finish | None) -> Failure | None:
        """Play the tables, and return an entrant's failure if there is one. Any other is raised.

        Tables with no `finish` to take their results do not count.
        """
        if failure := await self._greet(tables):
            return failure
        quick = [table for table in tables if table.is_all_functions(self.config)]
        for first in range(0, len(quick), self.in_step):
            wave = [self._begun(table, finish) for table in quick[first : first + self.in_step]]
            if failed := await play_in_step(self.config, wave, self.each):
                return _failure(*failed)
            for table in wave:
                self._finish(table, finish)
        others = [table for table in tables if not table.is_all_functions(self.config)]
        return await self._play_in_turn(others, finish)

    def winnings(self, tally: SeatTally) -> int:
        """What the seat won, as a whole number that `scale` divides into units."""
        return tally.ledgers[self.ledger].shoes.total(NET)

    async def put_out(self, failure: Failure, with_past: Sequence[Entrant] = ()) -> bool:
        """Disqualify the entrant that failed. Returns False if it is spared, to start again.

        If replaying the one table does not repeat the failure, the command that is given reruns
        the contest with the entrants in `with_past`.
        """
        contestant, error = failure.contestant, failure.error
        entrant, replay = contestant.entrant, error.replay
        if contestant.pool.was_killed and entrant not in self._spared:
            self._spared.add(entrant)
            leave_note(
                f"The process of {entrant.name} was killed, perhaps by the system for want of "
                "memory. It was given one fresh start."
            )
            return False
        is_over_budget = contestant.allowance and contestant.allowance.is_spent
        if (
            failure.has_a_past
            and with_past
            and (is_over_budget or not await self._fails_afresh(failure))
        ):
            replay = self.command([entrant.entry for entrant in with_past])
        self.field = [other for other in self.field if other is not entrant]
        self.disqualified.append(
            Disqualification(entrant.name, error.reason, replay, error.details)
        )
        return True

    def command(self, entries: Sequence[str]) -> str:
        """The command that holds this contest again, with these entries."""
        game, budget = self.config.game, self.terms.budget
        words: list[object] = ["pitboss", "tournament", game.spec or game.name, *entries]
        words += ["--seed", self.config.seed, "--rounds", self.terms.rounds]
        if game.has_bets and game.limits == Limits():  # a table's default, but not ours
            words += ["--limits", game.limits]
        if budget:
            words += ["--budget", as_typed(budget)]
        return command_line(self.config, words)

    async def _greet(self, tables: Sequence[Table]) -> Failure | None:
        firsts = {it: table for table in reversed(tables) for it in table.seats}
        failures: list[Failure] = []

        async def greet(contestant: Contestant) -> None:
            try:
                await contestant.greet()
            except Foul as foul:
                table = firsts[contestant]
                replay = partial(replay_command, table.seated(self.config), table.number)
                seat, name = table.seats.index(contestant) + 1, contestant.entrant.name
                error = RoundLog(table.number, replay).fault(seat, name, foul.kind, str(foul))
                failures.append(Failure(contestant, error, table, has_a_past=False))

        await self.each(firsts, greet)
        return min(failures, key=lambda it: (it.table.number, it.error.seat), default=None)

    async def _play_in_turn(self, tables: Sequence[Table], finish: Finish | None) -> Failure | None:
        """The failure at the earliest table, which is the same whichever came to light first."""
        failures: list[Failure] = []
        latest: dict[Contestant, anyio.Event] = {}  # the end of each one's last table

        async def play(table: Table) -> None:
            before, done = [latest[it] for it in table.seats if it in latest], anyio.Event()
            latest.update(dict.fromkeys(table.seats, done))
            for earlier in before:
                await earlier.wait()
            if all(table.number < failure.table.number for failure in failures):
                if failure := await self._play_live(table := self._begun(table, finish)):
                    failures.append(failure)
                else:
                    self._finish(table, finish)
            done.set()

        await self.each(tables, play)
        return min(failures, key=lambda failure: failure.table.number, default=None)

    async def _play_live(self, table: Table) -> Failure | None:
        supervisor = Supervisor(self.config.timeout)

        async def tables() -> None:
            async with seat_table(table.seated(self.config), table.number, supervisor) as live:
                await table.stint.play_at(live)

        await supervisor.run(tables)
        return _failure(table, supervisor.ending) if supervisor.ending else None

    def _begun(self, table: Table, finish: Finish | None) -> Table:
        """The table, set to keep its rounds if they are still wanted for a sample."""
        is_wanted = any(not self.samples[it.entrant].is_full for it in table.seats)
        if not (finish and self.terms.keeps_samples and is_wanted):
            return table
        return replace(table, stint=replace(table.stint, kept=[]))

    def _finish(self, table: Table, finish: Finish | None) -> None:
        if finish and table.stint.keeper:
            finish(table, table.stint.keeper.so_far().seats)
            for seat, contestant in enumerate(table.seats, start=1):
                self.samples[contestant.entrant].add(seat, table.stint.kept or [])

    async def _fails_afresh(self, failure: Failure) -> bool:
        table = failure.table
        async with self.entered([it.entrant for it in table.seats], None) as seats:
            stint = replace(table.stint, keeper=None, kept=None)
            again = await self._play_live(Table(table.number, seats, stint))
        return again is not None and again.contestant.entrant is failure.contestant.entrant


def _failure(table: Table, ending: BaseException) -> Failure:
    if isinstance(ending, AgentError) and 1 <= ending.seat <= len(table.seats):
        return Failure(table.seats[ending.seat - 1], ending, table)
    raise ending
