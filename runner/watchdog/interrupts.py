"""Ctrl-C in a run."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from traceback import walk_stack
from types import FrameType

from pitboss.agents import human
from pitboss.authorship import LOOP_LIBRARIES, is_pitboss, library_of
from pitboss.table.context import AT_WORK
from pitboss.table.coordination.coordinator import Coordinator
from pitboss.table.coordination.supervisor import Supervisor


@contextmanager
def ctrl_c_stops(supervisor: Supervisor) -> Iterator[None]:
    """The first Ctrl-C asks the run to stop, and a second one breaks in wherever it is."""

    def on_interrupt(_signal: int, frame: FrameType | None) -> None:
        again = isinstance(supervisor.ending, KeyboardInterrupt)
        supervisor.stop(KeyboardInterrupt())
        if again or _safe_to_break_into(frame):
            raise KeyboardInterrupt

    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return
    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _safe_to_break_into(frame: FrameType | None) -> bool:
    """A bot at a prompt or in a long call would never see the stop flag. Other code soon will."""
    if AT_WORK.get(None) is None:
        return False
    callers = (caller for caller, _ in walk_stack(frame))
    within = [*takewhile(lambda caller: caller.f_code is not Coordinator.host.__code__, callers)]
    libraries = {library_of(caller.f_code.co_filename) for caller in within}
    return any(map(_is_a_bots, within)) and not libraries & LOOP_LIBRARIES


def _is_a_bots(frame: FrameType) -> bool:
    """Pitboss calls the standard library too, even where nothing would catch the interrupt."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    file = frame.f_code.co_filename
    return file == human.__file__ or not (is_pitboss(file) or package in sys.stdlib_module_names)
