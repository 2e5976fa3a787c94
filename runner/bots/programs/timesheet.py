"""The file in which a host keeps its own time apart from its bot's, for `--budget`.

The host writes it through shared memory, and Pitboss reads it at each tick of the clock.
"""

import mmap
import time
from pathlib import Path

_OVERHEAD = slice(0, 8)  # the bytes that hold it, in nanoseconds
_IS_IN_BOT = 8


class Timesheet:
    """Pitboss's side."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def clear(self) -> None:
        self.file.write_bytes(bytes(_IS_IN_BOT + 1))

    def read(self) -> tuple[float, bool]:
        """The seconds that the host has run outside the bot's code, and whether it is in it now."""
        data = self.file.read_bytes()
        return int.from_bytes(data[_OVERHEAD]) / 1e9, bool(data[_IS_IN_BOT])


class Timekeeper:
    """The host's side. Each piece of the bot's code runs in a `with` block of it."""

    def __init__(self, shared: mmap.mmap) -> None:
        self._shared, self._overhead = shared, 0
        self._since = time.thread_time_ns()

    def __enter__(self) -> None:
        self._overhead += time.thread_time_ns() - self._since
        self._shared[_OVERHEAD] = self._overhead.to_bytes(_OVERHEAD.stop)
        self._shared[_IS_IN_BOT] = True

    def __exit__(self, *_: object) -> None:
        self._shared[_IS_IN_BOT] = False
        self._since = time.thread_time_ns()
