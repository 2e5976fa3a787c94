"""A command in mid-run, for the tests that signal it."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from tests.support import BOTS, COMMAND, IS_WINDOWS, PATIENCE, wait_until

LONG_RUN = ("simulate", "duel", "--rounds", "1e12", "--format", "json")
# Starts a command as if in a terminal of its own, where Ctrl-C does not reach the tests.
APART = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"start_new_session": True}
)
_PRESS_IN_CONSOLE = """
import ctypes, sys
kernel = ctypes.WinDLL("kernel32")
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """For a process that was started `APART`."""
    if IS_WINDOWS:
        line = [sys.executable, "-c", _PRESS_IN_CONSOLE, str(process.pid)]
        subprocess.run(line, check=True, capture_output=True, timeout=PATIENCE)
    else:
        os.killpg(process.pid, signal.SIGINT)


@contextmanager
def under_way(folder, *arguments, players=1, bot=f"{BOTS}:signals"):
    """A command, and its workers, once this many processes have asked the bot."""
    line = [*COMMAND, *arguments, "--agent", bot]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(line, cwd=folder, **APART, **pipes) as process:
        try:
            wait_until(lambda: len(list(folder.glob("*.playing"))) >= players)
            playing = {int(file.stem) for file in folder.glob("*.playing")}
            yield process, [psutil.Process(pid) for pid in playing - {process.pid}]
        finally:
            with suppress(ProcessLookupError):
                process.kill() if IS_WINDOWS else os.killpg(process.pid, signal.SIGKILL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
