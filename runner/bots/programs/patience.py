"""Times a program, leaving out its start-up and its waits for a core that others are using.

Linux shows both in /proc. Elsewhere the first answer ends the start-up, and all waiting counts.
"""

import os
import sys
from contextlib import suppress
from itertools import count

from pitboss.runner.bots.programs import usage
from pitboss.runner.bots.programs.pipes import is_readable
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.runner.bots.programs.timesheet import Timesheet
from pitboss.runner.bots.programs.usage import Family, Seconds, Usage
from pitboss.table.coordination.supervisor import Clock

_START_HINT = "\nIt is still starting, or is not reading its input, or forgot to flush."
_FLUSH_HINT = "\nDid it forget to flush its output after the answer?"
_TICKS_A_CENSUS = 20  # of a program's processes, which takes a look at all the machine's
# The wait for a program's answer that is put down to the pipes and the queue for a core, where
# the system does not show that queue.
_PASSAGE_SECONDS = 0.01
START_SECONDS = 10.0  # beyond the time limit


class Patience:
    """The wait for one answer. Like the table's, it is counted in ticks."""

    def __init__(self, process: BotProcess, clock: Clock, is_host: bool) -> None:
        self._is_host = is_host  # which says itself when it has started, and sees to its pipes
        self._process = process
        self._clock = clock
        self._waited = 0.0
        self._before: Usage | None = None

    def tick(self) -> str | None:
        """What the program has done wrong, once its time is up."""
        process, limit = self._process, self._clock.timeout
        if not (process.has_started or self._is_host) and _has_unread_input(process.pid) is False:
            process.has_started = True
            self._waited, self._before = 0.0, None
        if self._before is None and self._waited >= limit / 10:  # few answers are worth the look
            self._before = Family(process.pid).usage()
        self._waited += self._clock.tick
        limit += 0 if process.has_started else START_SECONDS
        if self._waited <= limit or self._own_time() <= limit:
            return None
        return self._complaint(limit)

    def _own_time(self) -> float:
        """The wait less its queueing, but no less than it ran: it may queue behind itself."""
        ran = queued = 0.0
        for thread, now in Family(self._process.pid).usage().items():
            before = (self._before or {}).get(thread, Seconds())
            ran, queued = ran + now.ran - before.ran, max(queued, now.queued - before.queued)
        return max(self._waited - queued, ran)

    def _complaint(self, limit: float) -> str:
        process, past_limit = self._process, self._clock.past_limit
        if process.has_closed_output:
            return "closed its standard output."
        if not process.has_started:
            hint = "\nIt was still loading." if self._is_host else _START_HINT
            return f"gave no answer for {limit:g} s, its time to start (see --timeout).{hint}"
        if process.unfinished:
            return past_limit("gave no answer") + "\nIts last line has no newline at the end."
        if _has_unread_input(process.pid):
            return past_limit("stopped reading its messages")
        return past_limit("gave no answer") + ("" if self._is_host else _FLUSH_HINT)


class Allowance:
    """The time for all of an entrant's answers: what it runs, and sleeps while an answer is due.

    Making an agent counts as an answer, except the first time in a process, which is part of its
    start. Its wait for Pitboss to read an answer does not count, and nor does its host's own work.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._ran = self._waited = 0.0
        self._before: Usage = {}
        self._overhead = 0.0
        self._family: Family | None = None
        self._ticks = count()

    @property
    def is_spent(self) -> bool:
        if usage.SEES_QUEUES:
            return self._ran + self._waited > self._seconds
        return max(self._ran, self._waited) > self._seconds  # the waits include its running

    def charge(self, process: BotProcess, tick: float, timesheet: Timesheet | None) -> str | None:
        """Count a tick. Returns what the program has done wrong, once its time is up.

        Only a host keeps a `timesheet`.
        """
        if not (process.has_started or process.has_made_an_agent):
            self._before = {}
            return None
        before, now = self._before, self._family_of(process).usage()
        overhead, is_in_bot = timesheet.read() if timesheet else (0.0, None)
        free, self._overhead = overhead - self._overhead, overhead
        threads = now.keys() & before.keys()
        self._ran += max((now[it].ran - before[it].ran - free for it in threads), default=0)
        self._before = now
        if _keeps_us_waiting(process, now, is_in_bot):
            self._waited += tick
        text = f"spent over {self._seconds:g} s on its answers, its time for all (see --budget)."
        return text if self.is_spent else None

    def _family_of(self, process: BotProcess) -> Family:
        is_time = not next(self._ticks) % _TICKS_A_CENSUS
        if is_time or not self._family or self._family.pid != process.pid:
            self._family = Family(process.pid)
        return self._family


def _keeps_us_waiting(process: BotProcess, now: Usage, is_in_bot: bool | None) -> bool:
    """`is_in_bot` is what its host says, if it has one."""
    if not process.is_due:
        return False
    if not usage.SEES_QUEUES:
        return process.is_silent(_PASSAGE_SECONDS) if is_in_bot is None else is_in_bot
    # In this order, so that one that answers in between is not taken to be asleep.
    return not usage.is_any_running(now) and process.is_silent()


def _has_unread_input(keeper: int) -> bool | None:
    """None if there is no telling."""
    if sys.platform == "linux":
        with suppress(OSError):
            pipe = os.open(f"/proc/{keeper}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
            try:
                return is_readable(pipe)
            finally:
                os.close(pipe)
    return None
