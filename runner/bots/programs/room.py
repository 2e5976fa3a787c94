"""How many bots' processes the machine's limits have room for."""

import os
import sys

import psutil

from pitboss.runner.caller import WorkerError
from pitboss.runner.machine import library_threads, limit_on_processes

_FILES_A_BOT = 9  # while its process starts
_SPARE_FILES = 12  # for the event loop and for imports
_PROCESSES_A_BOT = 2  # its own and its keeper's
_THREADS_A_BOT = 2  # one reads its standard error, and one is its host's heartbeat
_SPARE_PROCESSES = 3  # for the watchdog's thread, and for threads that are just ending
# Where there is a choice, each bot is left this many more, since Node and Java need their own.
_MARGIN_A_BOT = 20


def room_for_processes(needed: int) -> int:
    """How many groups of this many bots can run at once. Raises `WorkerError` if not one can."""
    return min(_room_in_files(needed), _room_in_processes(needed))


def is_short_of_processes() -> bool:
    """Whether the limit may be too near for a program to start the threads that it needs."""
    limit = _limit_that_holds()
    return limit is not None and limit - _processes_in_use() < _PROCESSES_A_BOT + _MARGIN_A_BOT


def _room_in_files(bots: int) -> int:
    if sys.platform == "win32" or (limit := os.sysconf("SC_OPEN_MAX")) < 0:
        return sys.maxsize
    in_use = len(os.listdir("/dev/fd")) + _SPARE_FILES
    _check("open files", "-n", limit, in_use + bots * _FILES_A_BOT)
    return (limit - in_use) // (bots * _FILES_A_BOT)


def _room_in_processes(bots: int) -> int:
    if (limit := _limit_that_holds()) is None:
        return sys.maxsize
    each = _PROCESSES_A_BOT
    if sys.platform == "linux":
        each += _THREADS_A_BOT + library_threads() - 1
    in_use = _processes_in_use() + _SPARE_PROCESSES
    _check("processes", "-u", limit, in_use + bots * each)
    return max(1, (limit - in_use) // (bots * (each + _MARGIN_A_BOT)))


def _limit_that_holds() -> int | None:
    """Root is let off the limit on processes."""
    limit = limit_on_processes()
    return limit if limit is not None and os.getuid() != 0 else None


def _processes_in_use() -> int:
    """By all of this user's programs, as the system counts them."""
    facts = [process.info for process in psutil.process_iter(["uids", "num_threads"])]
    own = [it for it in facts if it["uids"] and it["uids"].real == os.getuid()]
    return sum(it["num_threads"] or 1 for it in own) if sys.platform == "linux" else len(own)


def _check(what: str, flag: str, limit: int, least: int) -> None:
    if limit < least:
        raise WorkerError(
            f"This machine's limit on {what} is {limit}, and this contest needs {least}. "
            f"Raise it, as with: ulimit {flag} {max(2 * least, 1024)}"
        )
