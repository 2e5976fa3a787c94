"""Does on Windows what the keeper does elsewhere.

Whatever a job's process starts belongs to the job too. Windows ends them all when the job's handle
closes, and so also when Pitboss dies in any way at all.
"""

import ctypes
import subprocess
import sys
from ctypes import wintypes
from typing import Any

from pitboss.runner.machine import start_thread

assert sys.platform == "win32"

_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101  # the rights that it takes to put a process in a job

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_sets", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priorities", wintypes.DWORD * 2),
        ("transfers", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def put_in_a_job(process: "subprocess.Popen[Any]") -> None:
    """The job ends when this process does."""
    job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    limits = _Limits(flags=_KILL_ON_CLOSE)
    size = ctypes.sizeof(limits)
    _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
    member = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid))
    _kernel.AssignProcessToJobObject(job, member)
    _kernel.CloseHandle(member)

    def end_with_the_process() -> None:
        process.wait()
        _kernel.CloseHandle(job)

    start_thread(end_with_the_process)
