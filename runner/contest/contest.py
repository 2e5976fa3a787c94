"""What both kinds of contest share: playing tables, and putting out whoever fails at one."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TypeVar

import anyio

from pitboss.runner.contest import replays
from pitboss.runner.contest.answers import Answers
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.habits import Grader, Sample
from pitboss.runner.contest.progress import Exit, Form, Habits, Progress
from pitboss.runner.contest.replays import Failure
from pitboss.runner.contest.reports import Disqualification
from pitboss.runner.contest.tables import Table, play_in_step
from pitboss.runner.contest.terms import Terms
from pitboss.runner.simulation.scores import Scorekeeper
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import ADJUSTED, NET, PLAIN, ROUNDS, SeatTally
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul, GameError
from pitboss.table.failures import AgentError
from pitboss.table.luck import GRAINS
from pitboss.table.money import CHIPS

T = TypeVar("T")
_SECONDS_FOR_A_REPLAY = 30  # since a slow bot could take hours over a long one
_GROWTH = 4  # of the number of tables in step


class Contest(ABC):
    """Each entrant has one process at a time, which gets its questions in a fixed order.

    So even a bot that remembers earlier tables does the same however many lanes play at once.
    `scratch` is a folder of the contest's own.
    """

    in_step: int  # the most tables of functions that are played together

    def __init__(
        self, config: TableConfig, entrants: Sequence[Entrant], terms: Terms, scratch: Path
    ) -> None:
        self.config, self.terms = config, terms
        self.field = list(entrants)  # those still in
        self.supervisor = Supervisor(config.timeout)
        self.grader = self.new_grader()
        self.samples: dict[Entrant, Sample] = {}
        self.ledger, self.scale = (ADJUSTED, GRAINS) if config.game.is_built_in else (PLAIN, CHIPS)
        self._exits: list[Exit] = []
        self._spared: set[Entrant] = set()
        self._files = (scratch / str(number) for number in count())

    @abstractmethod
    async def run(self) -> None: ...

    @abstractmethod
    def forms(self) -> list[Form]:
        """The results so far of those still in."""

    @abstractmethod
    def share_done(self) -> float: ...

    @abstractmethod
    def take_results(self, table: Table, tallies: list[SeatTally]) -> None:
        """Those of the scored seats, at a table that has finished."""

    def new_grader(self) -> Grader | None:
        return Grader(self.config, self.terms.rivals) if self.terms.has_report else None

    def progress(self, is_last: bool) -> Progress:
        forms = self.forms()
        if not self.config.game.has_stakes:
            forms = [form.as_a_share() for form in forms]
        habits: dict[str, Habits | str] = {}
        if is_last:
            habits = {entrant.name: sample.habits() for entrant, sample in self.samples.items()}
        players = self.config.game.players
        return Progress(forms, list(self._exits), habits, players, self.share_done())

    async def each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """Start on the items in order, a few at a time."""
        items, errors = list(items), []
        waiting = iter(items)
        if len(items) == 1:  # which needs no task of its own
            await work(items[0])
            return

        async def lane() -> None:
            try:
                for item in waiting:
                    await work(item)
            except (Exception, KeyboardInterrupt) as error:  # before it is wrapped in a group
                errors.append(error)
                lanes.cancel_scope.cancel()

        async with anyio.create_task_group() as lanes:
            for _ in items[: self.terms.lanes]:
                lanes.start_soon(lane)
        if errors:
            raise errors[0]

    @asynccontextmanager
    async def entered(
        self, entrants: Sequence[Entrant], budget: float | None, rivals: Sequence[Entrant] = ()
    ) -> AsyncIterator[list[Contestant]]:
        """The entrants and then the rivals, afresh. None of their processes outlasts the block."""
        budgets = [(it, budget) for it in entrants] + [(it, None) for it in rivals]
        contestants = [
            Contestant(bot, number, self.config, self.supervisor.clock, own, next(self._files))
            for number, (bot, own) in enumerate(budgets)
        ]
        hurry = True
        try:
            yield contestants
            hurry = False
        finally:
            await self.close(contestants, hurry)

    async def close(self, contestants: Iterable[Contestant], hurry: bool = False) -> None:
        with anyio.CancelScope(shield=True):
            async with anyio.create_task_group() as tasks:
                for contestant in contestants:
                    tasks.start_soon(contestant.pool.close, hurry)

    async def play(self, tables: Sequence[Table]) -> Failure | None:
        """Play the tables, and return a contestant's failure if there is one. Others are raised."""
        clock = self.supervisor.clock
        tickers = {it.charge for table in tables for it in table.seats.values()}
        clock.tickers |= tickers
        try:
            return (
                await self._greet(tables)
                or await self._play_in_step([table for table in tables if table.is_all_functions])
                or await self._play_in_turn([it for it in tables if not it.is_all_functions])
            )
        finally:
            clock.tickers -= tickers

    def result_of(self, tally: SeatTally) -> tuple[int, int]:
        """The seat's rounds, and what it won as a whole number that `scale` divides into units."""
        return tally.outcomes.total(ROUNDS), tally.ledgers[self.ledger].shoes.total(NET)

    async def put_out(self, failure: Failure, with_past: Sequence[Entrant] = ()) -> bool:
        """Disqualify the entrant that failed. Returns False if it is spared, to start again.

        If replaying the one table does not repeat the failure, the command that is given reruns
        the contest with the entrants in `with_past`.
        """
        entrant, error = failure.contestant.entrant, failure.error
        if failure.contestant.pool.was_killed and entrant not in self._spared:
            self._spared.add(entrant)
            leave_note(
                f"The process of {entrant.name} was killed, perhaps by the system for want of "
                "memory. It was given one fresh start."
            )
            return False
        replay, terms = error.replay, self.terms
        if failure.has_a_past and with_past and not await self._repeats(failure, failure.table):
            entries, rivals = ([it.entry for it in bots] for bots in (with_past, terms.rivals))
            replay = terms.command(self.config, entries, rivals)
        private = Disqualification(entrant.name, error.reason, replay, error.details)
        public = await self._for_the_report(failure) if terms.has_report else None
        self.field = [other for other in self.field if other is not entrant]
        self.samples.pop(entrant, None)
        self._exits.append(Exit(private, public))
        return True

    async def _for_the_report(self, failure: Failure) -> Disqualification:
        own = failure.contestant.entrant.public
        for table in replays.own_replays(failure):
            with anyio.move_on_after(_SECONDS_FOR_A_REPLAY + 2 * self.config.timeout):
                if await self._repeats(failure, table):
                    replay = replays.replay_of_table(table)
                    return Disqualification(own.name, failure.summary, *replay)
        replay = replays.replay_of_contest(own, self.config, self.terms)
        return Disqualification(own.name, failure.summary, *replay)

    async def _repeats(self, failure: Failure, table: Table) -> bool:
        """Whether the same seat fails in the same way, if fresh processes play only this table."""
        if failure.is_over_budget:
            return False
        async with self.entered([it.entrant for it in table.seats.values()], None) as fresh:
            seats = dict(zip(table.seats, fresh, strict=True))
            stint = replace(table.stint, keeper=None)
            again = await Table(table.number, table.house, seats, stint).play_live()
        if again and not isinstance(again, AgentError | GameError):
            raise again
        return isinstance(again, AgentError) and _facts_of(again) == _facts_of(failure.error)

    async def _greet(self, tables: Sequence[Table]) -> Failure | None:
        firsts = {
            it: (table, seat) for table in reversed(tables) for seat, it in table.seats.items()
        }
        failures: list[Failure] = []

        async def greet(contestant: Contestant) -> None:
            try:
                await contestant.greet()
            except Foul as foul:
                (table, seat), name = firsts[contestant], contestant.entrant.name
                error = table.new_log().fault(seat, name, foul.kind, str(foul), foul.summary)
                failures.append(Failure(contestant, error, table, has_a_past=False))

        await self.each(firsts, greet)
        return min(failures, key=lambda it: (it.table.number, it.error.seat), default=None)

    async def _play_in_step(self, tables: Sequence[Table]) -> Failure | None:
        for wave in self._waves(tables):
            begun = [self._begun(table) for table in wave]
            if failed := await play_in_step(begun, self.each):
                return _failure(*failed)
            for table in begun:
                self._finish(table)
        return None

    def _waves(self, tables: Sequence[Table]) -> Iterator[Sequence[Table]]:
        """A contest's first waves are small, so that one which ends early has some standings."""
        first = 0
        while first < len(tables):
            size = min(_GROWTH * tables[first].number, self.in_step)
            yield tables[first : first + size]
            first += size

    async def _play_in_turn(self, tables: Sequence[Table]) -> Failure | None:
        """The failure at the earliest table, which is the same whichever came to light first."""
        failures: list[Failure] = []
        latest: dict[Contestant, anyio.Event] = {}  # the end of each one's last table

        async def play(table: Table) -> None:
            seated, done = table.seats.values(), anyio.Event()
            before = [latest[it] for it in seated if it in latest]
            latest.update(dict.fromkeys(seated, done))
            for earlier in before:
                await earlier.wait()
            if all(table.number < failure.table.number for failure in failures):
                if ending := await (table := self._begun(table)).play_live():
                    failures.append(_failure(table, ending))
                else:
                    self._finish(table)
            done.set()

        await self.each(tables, play)
        return min(failures, key=lambda failure: failure.table.number, default=None)

    def _begun(self, table: Table) -> Table:
        """The table with its scorekeeper, and with the observers that a report needs."""
        rows = [table.house.rows[seat - 1] for seat in table.scored]
        stint = replace(table.stint, keeper=Scorekeeper(rows, table.luck) if rows else None)
        if self.grader is None:
            return replace(table, stint=stint)
        observers, answers = list(table.observers), None
        for seat in table.scored:
            sample = self.samples.setdefault(table.seats[seat].entrant, Sample(self.grader))
            if not sample.is_full:
                observers.append(sample.observer(seat))
        lineup = table.config.lineups[0]
        if private := [seat for seat in lineup if replays.needs_a_script(lineup[seat])]:
            answers = Answers(private)
            observers.append(answers.follow)
        return replace(table, stint=stint, observers=observers, answers=answers)

    def _finish(self, table: Table) -> None:
        if table.stint.keeper:
            self.take_results(table, table.stint.keeper.so_far().seats)


def _facts_of(error: AgentError) -> object:
    return error.seat, error.kind, error.summary


def _failure(table: Table, ending: BaseException) -> Failure:
    if isinstance(ending, AgentError) and ending.seat in table.seats:
        return Failure(table.seats[ending.seat], ending, table)
    raise ending
