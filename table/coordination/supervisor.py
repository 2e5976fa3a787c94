"""One supervisor for all the tables in an event loop: it ends the run, and knows why."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import anyio

from pitboss.table.context import NOTES
from pitboss.table.coordination.clock import Clock

# How long agents may still take to close, once the run has been cut short.
CLOSING_SECONDS = 1.0


class Supervisor:
    """Keeps the first reason to end the run, so that no knock-on error hides it."""

    def __init__(self, timeout: float) -> None:
        self.clock = Clock(timeout)
        self.ending: BaseException | None = None
        self.notes: set[str] = set()
        self.on_wait: Callable[[], None] = lambda: None  # when a seat keeps its table waiting
        self.at_end: list[Callable[[], Awaitable[None]]] = []  # awaited however the run ends
        self._scope: anyio.CancelScope
        self._closing: set[anyio.CancelScope] = set()
        self._closing_time = math.inf

    async def run(self, tables: Callable[[], Awaitable[None]]) -> None:
        """Run the tables until they finish or something ends the run, which `ending` then holds."""
        NOTES.set(self.notes)
        try:
            async with anyio.create_task_group() as tasks:
                self._scope = tasks.cancel_scope
                tasks.start_soon(self._watch)
                with self.guard():
                    await tables()
                self._scope.cancel()
        finally:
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
        """Shield an agent's last step from the end of the run, for a moment."""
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
