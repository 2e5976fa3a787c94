"""Catches what no clock inside the event loop can see: code that blocks the loop.

A signal makes the main thread look at itself at each tick. Its handler runs in the context of
whatever it interrupts, so `AT_WORK` says whose time that is. A thread sends those signals, and
gives up on the run when somebody's time is up. Only the command line and its workers are watched.
"""

import io
import select
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import dropwhile
from types import FrameType
from weakref import WeakKeyDictionary

from pitboss.authorship import is_debugger, is_users_source, user_frames
from pitboss.runner.caller import GiveUp
from pitboss.runner.watchdog import last_resort
from pitboss.table.context import AT_WORK, Work, is_off_the_clock, tick_for

# How long agents get to obey once the run is ending.
GRACE_SECONDS = 1.5
# A print may have to wait for the reader of one of these. A worker adds its line to the parent.
outputs = [1, 2]
if sys.platform == "win32":
    _LOOK = signal.SIGBREAK
else:
    _LOOK = signal.SIGVTALRM
_ASLEEP = 0.05  # a thread that runs for less than this share of the time
_WAKING_SECONDS = 0.0002  # more than a signal costs a thread that sleeps, or a pager would add up
_is_watched = threading.Event()

Ending = Callable[[], BaseException | None]


def keep_output_whole() -> None:
    """Under `python -u`, a write that a signal cuts short loses the rest. A line buffer goes on."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(getattr(stream, "buffer", None), io.RawIOBase):
            lines = open(stream.fileno(), "w", 1, stream.encoding, stream.errors, closefd=False)  # noqa: SIM115
            setattr(sys, name, lines)
            setattr(sys, f"__{name}__", lines)


@contextmanager
def watched(
    timeout: float, give_up: GiveUp | None, ending: Ending = lambda: None
) -> Iterator[None]:
    """`ending` gives the reason for the run to end, once there is one."""
    is_main = threading.current_thread() is threading.main_thread()
    if give_up is None or not is_main or _is_watched.is_set():
        yield
        return
    watcher = _Watcher(timeout, give_up, ending)
    signal.signal(_LOOK, watcher.look)
    _is_watched.set()
    with last_resort.armed(timeout) as put_off:
        thread = threading.Thread(target=watcher.run, args=(put_off,), name="stalls", daemon=True)
        thread.start()
        _also_look_every(watcher.tick)
        try:
            yield
        finally:
            _also_look_every(0)
            watcher.done.set()
            thread.join()
            _is_watched.clear()
            signal.signal(_LOOK, lambda *_: None)  # one may still be on its way


def _also_look_every(seconds: float) -> None:
    """A runaway regular expression lets no other thread run, but it does heed a signal."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)


class _Watcher:
    def __init__(self, timeout: float, give_up: GiveUp, ending: Ending) -> None:
        self.tick = tick_for(timeout)
        self.done = threading.Event()
        self._timeout, self._give_up, self._ending = timeout, give_up, ending
        self._main = threading.get_ident()
        # For each message apart: many honest agents can together hold up the loop for longer.
        self._spent: WeakKeyDictionary[Work, tuple[object, float]] = WeakKeyDictionary()
        self._overstay = 0.0
        self._unheeded = 0.0  # for how long the signals have been
        self._verdict: Callable[[], BaseException | None] = lambda: None
        self._is_looking = False
        self._last_look = _clocks()

    def look(self, _signal: int, frame: FrameType | None) -> None:
        """The signal's handler."""
        if self._is_looking:
            return
        self._is_looking, self._unheeded = True, 0.0
        try:
            if self._is_past_limit(frame):
                time.sleep(GRACE_SECONDS)  # so that the other thread can report in peace
        finally:
            self._last_look = _clocks()  # looking is nobody's time
            self._is_looking = False

    def run(self, put_off_last_resort: Callable[[], None]) -> None:
        while not self.done.wait(self.tick):
            put_off_last_resort()
            if fault := self._verdict() or self._stuck_in_c():
                self._give_up(fault)
            if sys.platform == "win32":
                signal.raise_signal(_LOOK)
            else:
                signal.pthread_kill(self._main, _LOOK)

    def _is_past_limit(self, frame: FrameType | None) -> bool:
        seconds, work = self._seconds_since_last_look(), AT_WORK.get(None)
        stack = [(f, line or f.f_code.co_firstlineno) for f, line in traceback.walk_stack(frame)]
        files = [caller.f_code.co_filename for caller, _ in stack]
        if is_off_the_clock(self._main) or any(map(is_debugger, files)):
            return False
        if self._ending():
            self._overstay = max(0.0, self._overstay + seconds)
            if self._overstay > GRACE_SECONDS:
                self._verdict = self._ending
                return True
        elif work and work.is_timed:
            step, spent = self._spent.get(work, (None, 0.0))
            spent = max(0.0, spent + seconds) if step == work.progress else 0.0
            self._spent[work] = (work.progress, spent)
            if spent >= self._timeout:
                self._verdict = partial(_fault_of, work, stack)
                return True
        return False

    def _seconds_since_last_look(self) -> float:
        """Without any time that the process was suspended, or that a print had to wait."""
        passed, ran = (now - then for now, then in zip(_clocks(), self._last_look, strict=True))
        seconds = max(ran, min(passed, 2 * self.tick))
        is_waiting = ran < _ASLEEP * seconds and _output_is_full()
        return ran - _WAKING_SECONDS if is_waiting else seconds

    def _stuck_in_c(self) -> BaseException | None:
        """C code that has let go of the interpreter, but does not come back to heed a signal."""
        self._unheeded += self.tick
        if self._unheeded <= GRACE_SECONDS + (0 if self._ending() else self._timeout):
            return None
        self._unheeded = 0.0
        return self._ending() or last_resort.fault_in(last_resort.stacks_now())


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.thread_time()


def _fault_of(work: Work, stack: list[tuple[FrameType, int]]) -> BaseException:
    frames = traceback.StackSummary.extract(stack[::-1])
    own = dropwhile(lambda frame: not is_users_source(frame.filename), frames)
    lines = "".join(user_frames(own).format()).rstrip()
    return work.blocked(lines and f"It was here:\n{lines}")


def _output_is_full() -> bool:
    try:
        return len(select.select([], outputs, [], 0)[1]) < len(outputs)
    except OSError:  # Windows cannot tell
        return False
