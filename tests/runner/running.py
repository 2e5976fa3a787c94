"""A command in mid-run, for the tests that signal it."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.support import BOTS, COMMAND, wait_until

LONG_RUN = ("simulate", "duel", "--rounds", "1e12", "--format", "json")


@contextmanager
def under_way(folder, *arguments, players=1, bot=f"{BOTS}:signals"):
    """A command, and its workers, once this many processes have asked the bot."""
    line = [*COMMAND, *arguments, "--agent", bot]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, start_new_session=True, **pipes) as process:
        try:
            wait_until(lambda: len(list(folder.glob("*.playing"))) >= players)
            playing = {int(file.stem) for file in folder.glob("*.playing")}
            yield process, [psutil.Process(pid) for pid in playing - {process.pid}]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
