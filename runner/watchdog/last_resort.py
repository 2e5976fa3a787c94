"""Ends a process in which C code keeps the interpreter to itself, so that no Python can run.

The system's own timer does that, and `faulthandler` first writes where it was. The timer
counts processor time, so a process that is only suspended or in a debugger is safe from it.
"""

import faulthandler
import math
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pitboss.authorship import is_debugger, is_users_source
from pitboss.table.failures import AgentError

_SPARE_SECONDS = 3  # beyond the time limit
_FRAME = re.compile(r'^  File "(.*)", line .*', re.MULTILINE)
# Where the stacks are written. A worker names a file that its parent reads.
descriptor = 2


@contextmanager
def armed(timeout: float) -> Iterator[Callable[[], None]]:
    """Gives a function that must be called again and again, to show that Python still runs."""
    if sys.platform == "win32" or timeout == math.inf or signal.getsignal(signal.SIGPROF):
        yield lambda: None  # in the last case a profiler has the timer
        return

    def put_off() -> None:
        signal.setitimer(signal.ITIMER_PROF, timeout + _SPARE_SECONDS)

    faulthandler.register(signal.SIGPROF, descriptor, all_threads=False, chain=True)
    put_off()
    try:
        yield put_off
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.unregister(signal.SIGPROF)


def stacks_now() -> str:
    import tempfile  # seldom needed, and slow to load

    with tempfile.TemporaryFile("w+") as file:
        faulthandler.dump_traceback(file)
        file.seek(0)
        return file.read()


def fault_in(stacks: str) -> AgentError | None:
    """The fault of the user's code that `faulthandler` found at work, if it found any."""
    frames = list(_FRAME.finditer(stacks))
    own = [frame for frame in frames if is_users_source(frame[1])]
    if not own or any(is_debugger(frame[1]) for frame in frames):
        return None
    headline = f"{own[0][1]} was stuck in C code, past its time limit (see --timeout)."
    lines = [headline, "It was here:", *(frame[0] for frame in own[::-1])]
    return AgentError("\n".join(lines), kind="timeout")
