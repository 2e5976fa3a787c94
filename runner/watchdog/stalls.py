"""Catches what no clock inside the event loop can see: code that blocks the loop.

A thread watches the run's `PULSE`. Only once that has stood still for the whole time limit does it
send the main thread one signal. The handler runs in the context of whatever it interrupts, so
`AT_WORK` says whose code that is. The thread then reports the fault and ends the process, which is
why only the command line and its workers are watched.

Code that waits inside C heeds no signal, and on Windows nor does `time.sleep`. The thread then asks
which seat's task is running. For C code that stops the thread too, see `timers.py`.
"""

import faulthandler
import os
import re
import select
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from itertools import dropwhile
from types import FrameType

from pitboss.authorship import is_debugger, is_users_source, user_frames
from pitboss.runner.caller import caller
from pitboss.runner.machine import start_thread
from pitboss.runner.watchdog.timers import GRACE_SECONDS, LOOK, send_look, timers
from pitboss.table.context import AT_WORK, PULSE, Work, is_off_the_clock, tick_for
from pitboss.table.failures import AgentError

# A print may have to wait for the reader of one of these. A worker adds its line to the parent.
outputs = [1, 2]
_STUCK = "was in a call that did not return" if os.name == "nt" else "was stuck in C code"
_is_watched = threading.Event()

Ending = Callable[[], BaseException | None]
Running = Callable[[], Work | None]


@contextmanager
def watched(
    timeout: float, ending: Ending = lambda: None, running: Running = lambda: None
) -> Iterator[None]:
    """`ending` gives the reason for the run to end, once there is one. `running` gives the seat
    whose task is running, if any is.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if caller().end_process is None or not is_main or _is_watched.is_set():
        yield
        return
    watcher = _Watcher(timeout, ending, running)
    signal.signal(LOOK, watcher.look)
    with timers(timeout) as put_off:
        thread = start_thread(copy_context().run, watcher.run, put_off)
        _is_watched.set()
        try:
            yield
        finally:
            watcher.done.set()
            thread.join()
            _is_watched.clear()
            signal.signal(LOOK, lambda *_: None)  # one may still be on its way


class _Watcher:
    def __init__(self, timeout: float, ending: Ending, running: Running) -> None:
        self.done = threading.Event()
        self._running = running
        self._timeout, self._tick, self._ending = timeout, tick_for(timeout), ending
        self._main = threading.get_ident()
        self._last_seen: object = None  # the pulse's count of beats, or else the run's ending
        self._stalled = 0.0  # the seconds for which that has stayed the same
        self._verdict: BaseException | None = None
        self._has_looked = threading.Event()

    def run(self, put_off_timers: Callable[[], None]) -> None:
        used, woke = _processor_time_of_others(), time.monotonic()
        while not self.done.wait(self._tick):
            put_off_timers()
            now = self._ending() or PULSE.beats
            used, used_before = _processor_time_of_others(), used
            woke, woke_before = time.monotonic(), woke
            busy = min(used - used_before, woke - woke_before)
            if is_off_the_clock(self._main):
                self._last_seen, self._stalled = now, 0.0
            elif busy > self._timeout + GRACE_SECONDS / 2:  # one call kept this thread from running
                self._last_seen, self._stalled = now, busy
            elif now != self._last_seen:
                self._last_seen, self._stalled = now, 0.0
            elif _output_is_full():  # a print that waits for a pager is not the bot's fault
                self._stalled += max(0.0, busy)
            else:
                self._stalled += max(self._tick, busy)
            if not self._verdict and self._is_past_limit():
                self._signal()
            if self._verdict:
                caller().give_up(self._verdict)

    def look(self, _signal: int, frame: FrameType | None) -> None:
        """The signal's handler, which runs in the main thread."""
        if self._is_past_limit():
            self._verdict = self._verdict or self._fault_at(frame)
            self._stalled = 0.0
        self._has_looked.set()
        if self._verdict:
            time.sleep(GRACE_SECONDS)  # so that the other thread can report in peace

    def _is_past_limit(self) -> bool:
        if self._ending():
            return self._stalled >= GRACE_SECONDS
        return self._stalled >= self._timeout and self._last_seen == PULSE.beats

    def _signal(self) -> None:
        self._has_looked.clear()
        send_look()
        if not self._has_looked.wait(GRACE_SECONDS) and not self.done.is_set():
            self._verdict = self._ending() or self._fault_in_c()
            self._stalled = 0.0

    def _fault_at(self, frame: FrameType | None) -> BaseException | None:
        stack = [(f, line or f.f_code.co_firstlineno) for f, line in traceback.walk_stack(frame)]
        if is_off_the_clock(self._main) or any(is_debugger(f.f_code.co_filename) for f, _ in stack):
            return None
        work = AT_WORK.get(None)
        if self._ending() or not (work and work.is_timed):
            return self._ending()
        frames = traceback.StackSummary.extract(stack[::-1])
        own = dropwhile(lambda frame: not is_users_source(frame.filename), frames)
        lines = "".join(user_frames(own).format()).rstrip()
        return _blocked(work, lines and f"It was here:\n{lines}")

    def _fault_in_c(self) -> BaseException | None:
        """For C code that has let go of the interpreter, but does not return to heed a signal."""
        if not (frames := _users_frames()):
            return None
        stuck = f"{frames[-1].filename} {_STUCK}"
        lines = "".join(frames.format()).rstrip()
        if work := self._running():
            return _blocked(work, f"{stuck}. It was here:\n{lines}") if work.is_timed else None
        headline = f"{stuck}, past its time limit (see --timeout)."
        return AgentError(f"{headline}\nIt was here:\n{lines}", kind="timeout")


def _blocked(work: Work, where: str) -> BaseException | None:
    if work is not PULSE.work:
        # It woke from an `await`, so others may have had part of this time. Its own starts now.
        PULSE.work = work
        return None
    return work.blocked(where)


def _users_frames() -> traceback.StackSummary:
    """The lines of the user's code that the threads are in. There are none under a debugger."""
    import tempfile  # seldom needed, and slow to load

    with tempfile.TemporaryFile("w+") as file:
        faulthandler.dump_traceback(file)
        file.seek(0)
        frames = re.findall(r'  File "(.*)", line (\d+) in (.*)', file.read())
    is_debugged = any(is_debugger(path) for path, _, _ in frames)
    return traceback.StackSummary.from_list(
        traceback.FrameSummary(path, int(line), function)
        for path, line, function in reversed(frames)
        if is_users_source(path) and not is_debugged
    )


def _processor_time_of_others() -> float:
    return time.process_time() - time.thread_time()


def _output_is_full() -> bool:
    try:
        return len(select.select([], outputs, [], 0)[1]) < len(outputs)
    except OSError:  # Windows cannot tell
        return False
