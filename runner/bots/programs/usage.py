"""What a program and the processes that it has started are doing with the processor.

psutil gives their processor time on every system. Only Linux also shows, for each thread, whether
it is asleep and how long it has queued for a core.
"""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SEES_QUEUES = psutil.LINUX and os.path.exists("/proc/self/schedstat")
_IS_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


class Seconds(NamedTuple):
    ran: float = 0.0
    queued: float = 0.0


# For each thread, by its folder in /proc, or else for each process, by its number.
Usage = dict[Path | int, Seconds]


class Family:
    """A process and its descendants of the moment. To find them takes a look at every process."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._members: list[psutil.Process] = []
        with suppress(psutil.Error):
            head = psutil.Process(pid)
            self._members = [head, *head.children(recursive=True)]

    def usage(self) -> Usage:
        usage: Usage = {}
        for member in self._members:
            with suppress(psutil.Error, OSError, ValueError):  # it has ended
                usage |= _of_threads(member.pid) if SEES_QUEUES else _of_process(member)
        return usage

    def kill_descendants(self) -> None:
        for member in self._members[1:]:
            with suppress(psutil.Error):
                member.kill()


def is_any_running(usage: Usage) -> bool:
    """Or queueing for a core. This can be known only where `SEES_QUEUES`."""
    for thread in usage:
        with suppress(OSError):
            if Path(f"{thread}/stat").read_bytes().rpartition(b")")[2].startswith(b" R"):
                return True
    return False


def _of_threads(pid: int) -> Usage:
    usage: Usage = {}
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            ran, queued, _ = (thread / "schedstat").read_text().split()
            usage[thread] = Seconds(int(ran) / 1e9, int(queued) / 1e9)
    return usage


def _of_process(process: psutil.Process) -> Usage:
    if _IS_WINE:  # whose `cpu_times` are the caller's own. This way is right there, but slow.
        return {it.id: Seconds(it.user_time + it.system_time) for it in process.threads()}
    times = process.cpu_times()
    return {process.pid: Seconds(times.user + times.system)}
