"""The machine's cores and its limit on processes, for which no bot is to blame."""

import os
import sys
import threading
from collections.abc import Callable

from pitboss.runner.caller import WorkerError

# A limit on processes is tight if it leaves fewer than this many for each core.
_PLENTY_FOR_A_CORE = 100


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_on_processes() -> int | None:
    """For all of this user's programs together. Linux counts each thread as a process."""
    if sys.platform == "win32":
        return None
    limit = os.sysconf("SC_CHILD_MAX")
    return limit if limit >= 0 else None


def library_threads() -> int:
    """How many threads NumPy and its like may use. Left alone, they start one for each core."""
    limit, plenty = limit_on_processes(), _PLENTY_FOR_A_CORE * cores()
    is_tight = sys.platform == "linux" and limit is not None and limit < plenty
    return 1 if is_tight else cores()


def library_settings() -> dict[str, str]:
    """The variables that hold a process to `library_threads`, unless the user has set them."""
    is_needed = library_threads() == 1 and "OMP_NUM_THREADS" not in os.environ
    return {"OMP_NUM_THREADS": "1"} if is_needed else {}


def start_thread(
    work: Callable[..., object], *arguments: object, name: str | None = None
) -> threading.Thread:
    """A thread that the process does not wait for as it exits."""
    thread = threading.Thread(target=work, args=arguments, name=name, daemon=True)
    try:
        thread.start()
    except RuntimeError as error:
        raise shortage("a thread", str(error)) from None
    return thread


def shortage(what: str, cause: str) -> WorkerError:
    return WorkerError(
        f"This machine could not start {what}: {cause}. No bot is to blame. Raise its limit on "
        "open files (ulimit -n) or on processes (ulimit -u), or play fewer tables at once."
    )
