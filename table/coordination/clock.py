"""Times the agents of all the tables in an event loop.

Time is counted in ticks. A busy loop or a debugger delays the ticks as much as it delays the
agents, where a wall clock would blame an innocent one.
"""

import math
from collections.abc import Callable
from typing import Protocol

from pitboss.table.context import tick_for
from pitboss.table.coordination.channels import Seat


class TimedTable(Protocol):
    """What the clock needs of a coordinator."""

    table: int
    waiting_for: Seat | None

    def overdue(self, seat: Seat) -> Exception: ...


class Clock:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout or math.inf
        self.tick = tick_for(self.timeout)
        self.tables: set[TimedTable] = set()
        self.tickers: set[Callable[[], None]] = set()  # whatever else is to be done at each tick
        # For how many ticks each table has waited for a seat that got no further.
        self._waits: dict[tuple[Seat, object], int] = {}

    def strike(self) -> None:
        """Count one tick. Raises the fault of a seat whose time is up."""
        before, self._waits = self._waits, {}
        for table in self.tables:
            seat = table.waiting_for
            if seat and seat.task.timed:
                wait = (seat, seat.progress)
                self._waits[wait] = ticks = before.get(wait, -1) + 1
                if ticks * self.tick >= self.timeout:
                    raise table.overdue(seat)
        for ticker in list(self.tickers):
            ticker()

    def past_limit(self, deed: str) -> str:
        return f"{deed} for {self.timeout:g} s, its time limit (see --timeout)."
