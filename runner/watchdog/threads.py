"""Looks at one thread from another: where it is, and whether its time counts."""

import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from pitboss.runner.hooks import GiveUp
from pitboss.table.coordination.context import is_off_the_clock

# Samples the thread with this number until the event is set.
Watch = Callable[[int, threading.Event, GiveUp], None]

_DEBUGGERS = ("bdb", "pdb", "ipdb", "pudb")


@contextmanager
def watched(watch: Watch, tick: float, give_up: GiveUp | None) -> Iterator[None]:
    """Have another thread watch this one while the block runs, if anyone may give up on it."""
    if give_up is None:
        yield
        return
    done = threading.Event()
    arguments = (threading.get_ident(), done, give_up)
    threading.Thread(target=watch, args=arguments, name="stalls", daemon=True).start()
    try:
        with _nudges(tick):
            yield
    finally:
        done.set()


@contextmanager
def _nudges(seconds: float) -> Iterator[None]:
    """A runaway regular expression lets no other thread run, except around a signal's handler."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    signal.signal(signal.SIGVTALRM, lambda *_: None)
    before = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *before)


def frames_from(frame: FrameType | None) -> list[FrameType]:
    """The frame and its callers, innermost first."""
    return [caller for caller, _ in traceback.walk_stack(frame)] if frame else []


def stack_of(thread: int) -> list[FrameType]:
    return frames_from(sys._current_frames().get(thread))


def modules_of(frames: list[FrameType]) -> list[str]:
    return [str(frame.f_globals.get("__name__")) for frame in frames]


def is_excused(thread: int, frames: list[FrameType]) -> bool:
    packages = {module.partition(".")[0] for module in modules_of(frames)}
    # Editors' debuggers are built on pydevd, which is many packages.
    in_a_debugger = any(name in _DEBUGGERS or "pydevd" in name for name in packages)
    return in_a_debugger or is_off_the_clock(thread) or _output_is_full()


def _output_is_full() -> bool:
    """As under a pager, where any print must wait."""
    try:
        return len(select.select([], [1, 2], [], 0)[1]) < 2
    except OSError:  # Windows cannot tell
        return False
