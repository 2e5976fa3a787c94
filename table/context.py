"""What code can know and do about the task that it runs in: whose it is, its clock, and notes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

DEFAULT_TIMEOUT = 10.0

_excused_threads: list[int] = []


class Work(Protocol):
    """The user's code that a task runs, as the watchdog needs to know it."""

    @property
    def is_timed(self) -> bool: ...

    @property
    def progress(self) -> object:
        """Changes whenever its time is to start anew."""

    def blocked(self, where: str) -> Exception:
        """The error for holding its thread past the time limit."""


# Any task that an agent starts inherits these.
AT_WORK: ContextVar[Work] = ContextVar("at_work")
NOTES: ContextVar[set[str]] = ContextVar("notes")


def tick_for(timeout: float) -> float:
    return max(0.001, min(0.05, timeout / 10))


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For Pitboss's own slow work, when an agent's task happens to do it."""
    _excused_threads.append(threading.get_ident())
    try:
        yield
    finally:
        _excused_threads.remove(threading.get_ident())


def is_off_the_clock(thread: int) -> bool:
    return thread in _excused_threads


def leave_note(text: str) -> None:
    """It is shown once for the whole run."""
    NOTES.get(set()).add(text)
