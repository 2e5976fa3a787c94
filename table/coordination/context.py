"""What code in an agent's task may do besides answering: stop its clock, and leave a note."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

DEFAULT_TIMEOUT = 10.0

_excused_threads: list[int] = []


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


NOTES: ContextVar[set[str]] = ContextVar("notes")


def leave_note(text: str) -> None:
    """It is shown once for the whole run."""
    NOTES.get(set()).add(text)
