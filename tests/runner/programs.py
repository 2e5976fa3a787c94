"""Small programs for the tests of `exec:` and of tournaments."""

import sys
from pathlib import Path

import psutil

from pitboss.runner.bots.programs.command import exec_spec
from tests.support import IS_WINDOWS

PYTHON = (sys.executable, "-I", "-S")  # which starts in a few milliseconds
_PROGRAM = """\
import json, os, sys, time

def leave_mark(pid):
    open(f"{{pid}}.pid", "w").close()

def answer(value):
    print(json.dumps({{"number": message["number"], "value": value}}), flush=True)

leave_mark(os.getpid())
turns = 0
{start}
for line in sys.stdin:
    message = json.loads(line)
    {hear}
    if message["type"] == "turn":
        turns += 1
        {turn}
        answer("hit" if message["spot"]["total"] < {total} else "stand")
"""


def program(name="bot", *, total=17, start="", hear="", turn=""):
    """The SPEC of a program in the current folder, with a line of code at each of three places."""
    Path(name).write_text(_PROGRAM.format(total=total, start=start, hear=hear, turn=turn))
    return exec_spec(*PYTHON, name)


def runnable(name, code):
    """Writes Python as a file that runs by itself, and returns its path as this system has it."""
    path = Path(f"{name}.bat" if IS_WINDOWS else name)
    first = f'@"{sys.executable}" -x "%~f0" & exit /b' if IS_WINDOWS else f"#!{sys.executable}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{first}\n{code}")
    path.chmod(0o755)
    return str(path)


def started():
    """The processes that have left their mark in the current folder."""
    return [int(mark.stem) for mark in Path().glob("*.pid")]


def running():
    return [pid for pid in started() if _is_running(pid)]


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
