"""One supervisor for all the tables in an event loop: it times their agents, and ends the run."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

import anyio
import anyio.lowlevel

from pitboss.table.context import PULSE, Work, tick_for
from pitboss.table.failures import RoundLog

# How long agents may still take to close, once the run has been cut short.
CLOSING_SECONDS = 1.0
_SECONDS_BETWEEN_LOOKS = 0.005
_TURNS_OF_THE_LOOP = 3  # more than `await anyio.sleep(0)` takes, which is no real wait


class TimedSeat(Work, Protocol):
    """What the clock needs of a seat."""

    log: RoundLog
    steps: int
    lapse: str | None

    def overdue(self) -> Exception: ...

    def is_running(self) -> bool: ...


class Clock:
    """Counts time in ticks of its own.

    A busy event loop or a debugger delays the ticks as much as it delays the agents, where a wall
    clock would blame an innocent one. Ticking is also far cheaper than a timer for each message.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout or math.inf
        self.tick = tick_for(self.timeout)
        self.tickers: set[Callable[[], None]] = set()  # whatever else is to be done at each tick
        self._seats: set[TimedSeat] = set()
        self._ticks_taken: dict[tuple[TimedSeat, int], int] = {}  # by each step under way

    @contextmanager
    def timing(self, seat: TimedSeat) -> Iterator[None]:
        self._seats.add(seat)
        try:
            yield
        finally:
            self._seats.remove(seat)

    def strike(self) -> None:
        """Count one tick. Raises the fault of a seat whose time is up."""
        PULSE.beats += 1
        PULSE.work = None
        before = self._ticks_taken
        self._ticks_taken = {step: before.get(step, -1) + 1 for step in self._steps_under_way()}
        for (seat, _), ticks in self._ticks_taken.items():
            if seat.is_timed and ticks * self.tick >= self.timeout:
                raise seat.overdue()
        for ticker in list(self.tickers):
            ticker()

    async def until_a_seat_waits(self) -> None:
        """Returns once some agent is waiting for something, such as a service or a thread."""
        while True:
            await anyio.sleep(_SECONDS_BETWEEN_LOOKS)
            steps = self._steps_under_way()
            for _ in range(_TURNS_OF_THE_LOOP if steps else 0):
                await anyio.lowlevel.checkpoint()
            if steps & self._steps_under_way():
                return

    def running_seat(self) -> TimedSeat | None:
        """For another thread, which has found the event loop blocked."""
        return next((seat for seat in list(self._seats) if seat.is_running()), None)

    def tables_alive(self) -> int:
        return len({seat.log.table for seat in self._seats})

    def past_limit(self, deed: str) -> str:
        return f"{deed} for {self.timeout:g} s, its time limit (see --timeout)."

    def _steps_under_way(self) -> set[tuple[TimedSeat, int]]:
        return {(seat, seat.steps) for seat in self._seats if seat.lapse}


class Supervisor:
    """Keeps the first reason to end the run, so that no knock-on error hides it."""

    def __init__(self, timeout: float) -> None:
        self.clock = Clock(timeout)
        self.ending: BaseException | None = None
        self.at_end: list[Callable[[], Awaitable[None]]] = []  # awaited however the run ends
        self._scope: anyio.CancelScope
        self._closing: set[anyio.CancelScope] = set()
        self._closing_time = math.inf

    async def run(self, tables: Callable[[], Awaitable[None]]) -> None:
        """Run the tables until they finish or something ends the run, which `ending` then holds."""
        try:
            async with anyio.create_task_group() as tasks:
                self._scope = tasks.cancel_scope
                tasks.start_soon(self._watch)
                with self.guard():
                    await tables()
                self._scope.cancel()
        finally:
            PULSE.work = None
            while self.at_end:
                await self.at_end.pop()()

    def stop(self, reason: BaseException) -> None:
        """End the run at the next tick. Any thread or signal handler may call this."""
        if self.ending is None:
            self.ending = reason

    def abort(self, reason: BaseException) -> None:
        """End the run now, from one of its tasks."""
        self.stop(reason)
        self._scope.cancel()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Make an error the run's ending, before a task group can wrap it in a group."""
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            self.abort(error)

    @contextmanager
    def closing(self) -> Iterator[None]:
        """Shield an agent's `aclose` from cancellation, for a second after the run has ended."""
        with anyio.CancelScope(deadline=self._closing_time, shield=True) as scope:
            self._closing.add(scope)
            try:
                yield
            finally:
                self._closing.remove(scope)

    @staticmethod
    def is_cancellation(error: BaseException) -> bool:
        """Whether this task is being cancelled, as opposed to an agent raising the same class."""
        cancelled = anyio.current_effective_deadline() == -math.inf
        return cancelled and isinstance(error, anyio.get_cancelled_exc_class())

    async def _watch(self) -> None:
        try:
            while self.ending is None:
                await anyio.sleep(self.clock.tick)
                with self.guard():
                    self.clock.strike()
        finally:
            self._scope.cancel()
            self._closing_time = anyio.current_time() + CLOSING_SECONDS
            for scope in self._closing:
                scope.deadline = self._closing_time
