"""An agent's clock. Pitboss's own slow work, done in the agent's task, stays off it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

DEFAULT_TIMEOUT = 10.0

_excused_threads: list[int] = []


@contextmanager
def off_the_clock() -> Iterator[None]:
    _excused_threads.append(threading.get_ident())
    try:
        yield
    finally:
        _excused_threads.remove(threading.get_ident())


def is_off_the_clock(thread: int) -> bool:
    return thread in _excused_threads
