"""The watchdog's signal, `LOOK`, and timers for C code that keeps the interpreter to itself.

Such code stops the watchdog's thread, which keeps putting the timers off for as long as it can run.
The first sends the signal, whose handler lets the thread run even in a runaway regular expression.
"""

import faulthandler
import math
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pitboss.runner.machine import cores

# How long agents get to obey once the run is ending, and how long a signal may go unheeded.
GRACE_SECONDS = 1.5
_SPARE_SECONDS = 3  # of processor time, before the last resort

if sys.platform == "win32":
    import ctypes

    LOOK = signal.SIGFPE  # which is not otherwise sent. SIGBREAK is the user's last resort

    def send_look() -> None:
        ctypes.pythonapi.PyErr_SetInterruptEx(LOOK)

    @contextmanager
    def timers(timeout: float) -> Iterator[Callable[[], None]]:
        """Gives a function that puts off the timer.

        Windows has no timer that sends a signal. Its own timers call a function in a thread of
        theirs, and here that is Python's C function for a signal, which needs no interpreter.
        """
        if timeout == math.inf or sys.maxsize < 2**32:
            yield lambda: None  # a 32-bit timer cannot call that kind of function
            return
        kernel, timer = ctypes.WinDLL("kernel32"), ctypes.c_void_p()
        send = (ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p(LOOK))
        # The handler may sleep for the grace, and must have time to return before the next signal.
        seconds = (timeout + GRACE_SECONDS, 2 * GRACE_SECONDS)
        first_and_every = [min(round(1000 * it), 2**31 - 1) for it in seconds]
        kernel.CreateTimerQueueTimer(ctypes.byref(timer), None, *send, *first_and_every, 0)
        try:
            yield lambda: kernel.ChangeTimerQueueTimer(None, timer, *first_and_every)
        finally:
            kernel.DeleteTimerQueueTimer(None, timer, None)

else:
    LOOK = signal.SIGVTALRM

    def send_look() -> None:
        signal.pthread_kill(threading.main_thread().ident or 0, LOOK)

    @contextmanager
    def timers(timeout: float) -> Iterator[Callable[[], None]]:
        """Gives a function that puts off both timers.

        They count processor time, so a process that is only suspended is safe from them. The
        second is the last resort: `faulthandler` writes where the code is, and the process ends.
        It allows for a bot that keeps every core busy within its limit.
        """
        if timeout == math.inf or signal.getsignal(signal.SIGPROF):
            yield lambda: None  # in the second case a profiler is using the timer
            return

        def put_off() -> None:
            signal.setitimer(signal.ITIMER_VIRTUAL, timeout + GRACE_SECONDS, GRACE_SECONDS)
            signal.setitimer(signal.ITIMER_PROF, timeout * cores() + _SPARE_SECONDS)

        faulthandler.register(signal.SIGPROF, 2, all_threads=False, chain=True)
        put_off()
        try:
            yield put_off
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_PROF, 0)
            faulthandler.unregister(signal.SIGPROF)
