"""Times a program, leaving out its start-up and its waits for a core that others are using.

Linux shows both in /proc. Elsewhere the first answer ends the start-up, and all waiting counts.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from pitboss.runner.bots.programs.keeper import descendants
from pitboss.runner.bots.programs.pipes import is_readable
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.table.coordination.supervisor import Clock

_START_HINT = "\nIt is still starting, or is not reading its input, or forgot to flush."
_FLUSH_HINT = "\nDid it forget to flush its output after the answer?"
_TICKS_A_CENSUS = 20  # of a program's processes, which takes a look at all the machine's
START_SECONDS = 10.0  # beyond the time limit

# For each thread, the seconds that it has run and the seconds that it has queued for a core.
_Usage = dict[Path, tuple[float, float]]


class Patience:
    """The wait for one answer. Like the table's, it is counted in ticks."""

    def __init__(self, process: BotProcess, clock: Clock, is_host: bool) -> None:
        self._is_host = is_host  # which says itself when it has started, and sees to its pipes
        self._process = process
        self._clock = clock
        self._waited = 0.0
        self._before: _Usage | None = None

    def tick(self) -> str | None:
        """What the program has done wrong, once its time is up."""
        process, limit = self._process, self._clock.timeout
        if not (process.has_started or self._is_host) and _has_unread_input(process.pid) is False:
            process.has_started = True
            self._waited, self._before = 0.0, None
        if self._before is None and self._waited >= limit / 10:  # few answers are worth the look
            self._before = _usage(_family(process))
        self._waited += self._clock.tick
        limit += 0 if process.has_started else START_SECONDS
        if self._waited <= limit or self._own_time() <= limit:
            return None
        return self._complaint(limit)

    def _own_time(self) -> float:
        """The wait less its queueing, but no less than it ran: it may queue behind itself."""
        ran = queued = 0.0
        for thread, now in _usage(_family(self._process)).items():
            before = (self._before or {}).get(thread, (0, 0))
            ran, queued = ran + now[0] - before[0], max(queued, now[1] - before[1])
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

    Its wait for Pitboss to read an answer is no part of that, and nor is its host's own work.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._spent = seconds, 0.0
        self._before: _Usage = {}
        self._overhead = 0.0
        self._family: list[int] = []
        self._ticks = count()

    @property
    def is_spent(self) -> bool:
        return self._spent > self._seconds

    def charge(self, process: BotProcess, tick: float, overhead: float) -> str | None:
        """Count a tick. Returns what the program has done wrong, once its time is up.

        `overhead` is the seconds that its host has worked for itself so far.
        """
        if not process.has_started:
            self._before = {}
            return None
        if not next(self._ticks) % _TICKS_A_CENSUS or process.pid not in self._family:
            self._family = _family(process)
        before, now = self._before, _usage(self._family)
        free, self._overhead = overhead - self._overhead, overhead
        threads = now.keys() & before.keys()
        ran = max((now[it][0] - before[it][0] - free for it in threads), default=0)
        # In this order, so that one that answers in between is not taken to be asleep.
        is_asleep = process.is_due and not any(map(_is_running, now)) and not process.has_output()
        self._before, self._spent = now, self._spent + ran + tick * is_asleep
        text = f"spent over {self._seconds:g} s on its answers, its time for all (see --budget)."
        return text if self.is_spent else None


def _has_unread_input(keeper: int) -> bool | None:
    with suppress(OSError, AttributeError):
        pipe = os.open(f"/proc/{keeper}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
        try:
            return is_readable(pipe)
        finally:
            os.close(pipe)
    return None


def _family(process: BotProcess) -> list[int]:
    return [process.pid, *descendants(process.pid)]


def _is_running(thread: Path) -> bool:
    """Or queueing for a core."""
    with suppress(OSError):
        return (thread / "stat").read_bytes().rpartition(b")")[2].startswith(b" R")
    return False


def _usage(family: list[int]) -> _Usage:
    usage: _Usage = {}
    for pid in family:
        with suppress(OSError, ValueError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                ran, queued, _ = (thread / "schedstat").read_text().split()
                usage[thread] = (int(ran) / 1e9, int(queued) / 1e9)
    return usage
