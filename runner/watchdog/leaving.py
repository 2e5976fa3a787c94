"""Ends a process that Pitboss owns, whatever threads and processes its bots have left running."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NoReturn

from pitboss.runner.caller import WorkerError
from pitboss.runner.machine import start_thread

# How long a bot's own threads and processes may go on once the work is done.
_LINGER_SECONDS = 1.0
# How long a run gets to stop in good order after SIGTERM.
_TERM_SECONDS = 5.0
_terminated, _waiting_is_over, _was_held = (threading.Event() for _ in range(3))


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """So that agents are closed and the results so far are shown. `leave` then dies of it."""
    process = os.getpid()

    def on_sigterm(number: int, frame: FrameType | None) -> None:
        if os.getpid() != process:  # a fork, as of a bot's pool
            _die_of_sigterm()
        if _terminated.is_set():  # `timeout` sends it twice
            return
        _terminated.set()
        with suppress(WorkerError):  # with no room for a thread, the run has as long as it takes
            start_thread(_leave_if_slow)
        on_ctrl_c = signal.getsignal(signal.SIGINT)
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(number, frame)

    # A terminal that closes counts as SIGTERM too, where the system has a signal for that.
    numbers = {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}
    taken = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, on_sigterm)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def leave(status: int) -> NoReturn:
    """Exit as Python does, but wait only a moment for what a bot has left running."""
    if any(thread.name == "compiler" for thread in threading.enumerate()) and status:
        leave_now(status)  # it must not see the interpreter torn down
    signal.signal(signal.SIGINT, signal.default_int_handler)
    atexit.register(_waiting_is_over.set)  # the last to be registered, and so the first to run
    try:
        start_thread(_stop_waiting, status)
    except WorkerError:  # with no room for that thread, there could be no end to the wait
        _flush_files()
        leave_now(status)
    sys.exit(status)


def leave_now(status: int) -> NoReturn:
    _end_children(daemons_too=True)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    if _terminated.is_set() and threading.current_thread() is threading.main_thread():
        _die_of_sigterm()
    os._exit(128 + signal.SIGTERM if _terminated.is_set() else status)


def _leave_if_slow() -> None:
    time.sleep(_TERM_SECONDS)
    leave_now(1)


def _stop_waiting(status: int) -> None:
    """Python waits for every thread, and only then calls what was given to `atexit`."""
    time.sleep(_LINGER_SECONDS)
    _end_children()
    if _waiting_is_over.wait(_LINGER_SECONDS / 4):  # the threads that served them end by themselves
        return
    _was_held.set()
    if sys.platform != "win32":  # where that wait cannot be broken
        sys.unraisablehook = lambda _unraisable: None
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    if not _waiting_is_over.wait(_LINGER_SECONDS):
        _flush_files()
        leave_now(status)


@atexit.register  # before any bot's, and so it runs after them
def _last_of_all() -> None:
    if _terminated.is_set() or _was_held.is_set():
        _flush_files()
    if _terminated.is_set():
        leave_now(1)
    if _waiting_is_over.is_set():  # and so the process is ours
        _end_pools()


def _end_pools() -> None:
    """A Pool that is still open prints a traceback if Python happens to free its pipes first."""
    if module := sys.modules.get("multiprocessing.pool"):
        for item in gc.get_objects():
            if issubclass(type(item), module.Pool):
                item.terminate()


def _flush_files() -> None:
    """For an exit at which Python will not close a bot's files."""
    for item in gc.get_objects():
        if type(item) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                _ = item.writable() and item.flush()


def _end_children(daemons_too: bool = False) -> None:
    """Python ends daemons as it exits, and would wait for ever on a killed Pool's lock."""
    multiprocessing: Any = sys.modules.get("multiprocessing")
    for child in multiprocessing.active_children() if multiprocessing else ():
        if daemons_too or not child.daemon:
            child.kill()


def _die_of_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.raise_signal(signal.SIGTERM)
