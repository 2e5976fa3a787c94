"""Times a program, leaving out its start-up and its waits for a core that others are using.

Linux shows both in /proc. Elsewhere the first answer ends the start-up, and all waiting counts.
"""

import os
import select
from contextlib import suppress
from pathlib import Path

from pitboss.runner.bots.programs.keeper import descendants
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.table.coordination.clock import Clock

START_SECONDS = 10.0  # beyond the time limit

# For each thread, the seconds that it has run and the seconds that it has queued for a core.
_Usage = dict[Path, tuple[float, float]]


class Patience:
    """The wait for one answer. Like the table's, it is counted in ticks."""

    def __init__(self, process: BotProcess, clock: Clock) -> None:
        self._process = process
        self._clock = clock
        self._waited = 0.0
        self._before: _Usage | None = None

    def tick(self) -> str | None:
        """What the program has done wrong, once its time is up."""
        process, limit = self._process, self._clock.timeout
        if not process.has_started and _has_unread_input(process.pid) is False:
            process.has_started = True
            self._waited, self._before = 0.0, None
        if self._before is None and self._waited >= limit / 10:  # few answers are worth the look
            self._before = _usage(process.pid)
        self._waited += self._clock.tick
        limit += 0 if process.has_started else START_SECONDS
        if self._waited <= limit or self._own_time() <= limit:
            return None
        return self._complaint(limit)

    def _own_time(self) -> float:
        """The wait less its queueing, but no less than it ran: it may queue behind itself."""
        ran = queued = 0.0
        for thread, now in _usage(self._process.pid).items():
            before = (self._before or {}).get(thread, (0, 0))
            ran, queued = ran + now[0] - before[0], max(queued, now[1] - before[1])
        return max(self._waited - queued, ran)

    def _complaint(self, limit: float) -> str:
        process, past_limit = self._process, self._clock.past_limit
        if process.has_closed_output:
            return "closed its standard output."
        if not process.has_started:
            return f"gave no answer for {limit:g} s, its time to start (see --timeout).{START_HINT}"
        if process.unfinished:
            return past_limit("gave no answer") + "\nIts last line has no newline at the end."
        if _has_unread_input(process.pid):
            return past_limit("stopped reading its messages")
        return past_limit("gave no answer") + FLUSH_HINT


START_HINT = "\nIt is still starting, or is not reading its input, or forgot to flush."
FLUSH_HINT = "\nDid it forget to flush its output after the answer?"


def _has_unread_input(keeper: int) -> bool | None:
    with suppress(OSError, AttributeError):
        pipe = os.open(f"/proc/{keeper}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
        try:
            poll = select.poll()
            poll.register(pipe, select.POLLIN)
            return bool(poll.poll(0))
        finally:
            os.close(pipe)
    return None


def _usage(keeper: int) -> _Usage:
    usage: _Usage = {}
    for pid in (keeper, *descendants(keeper)):
        with suppress(OSError, ValueError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                ran, queued, _ = (thread / "schedstat").read_text().split()
                usage[thread] = (int(ran) / 1e9, int(queued) / 1e9)
    return usage
