"""What code can know and do about the task that it runs in: whose it is, its clock, and notes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

DEFAULT_TIMEOUT = 10.0

_excused_threads: list[int] = []


class Work(Protocol):
    """Some of the user's code, as the watchdog needs to know it: a seat's agent, or a game."""

    is_timed: bool

    def blocked(self, where: str) -> Exception:
        """The error for holding its thread past the time limit."""


class Pulse:
    """Shows the watchdog's thread that a run is alive.

    It beats whenever some of the user's code begins or ends a step, and at each tick of the clock.
    `work` is the code that made the last beat, if any did.
    """

    beats = 0
    work: Work | None = None


PULSE = Pulse()
# Whose code the current task runs. Any task that an agent starts inherits this.
AT_WORK: ContextVar[Work] = ContextVar("at_work")
NOTES: ContextVar[set[str]] = ContextVar("notes")


def tick_for(timeout: float) -> float:
    return max(0.001, min(0.05, timeout / 10))


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For Pitboss's own slow work, such as deriving basic strategy, when a bot sets it off."""
    _excused_threads.append(threading.get_ident())
    try:
        yield
    finally:
        _excused_threads.remove(threading.get_ident())


def is_off_the_clock(thread: int) -> bool:
    return thread in _excused_threads


def leave_note(text: str) -> None:
    """The one way to tell the user of a surprise. It is listed once, in the result's `notes`."""
    NOTES.get(set()).add(text)
