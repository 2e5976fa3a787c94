"""Finds a program, and starts it in such a way that it can be ended with all that it starts."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from pitboss.runner.bots.programs import keeper
from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.folders import WINDOWS_PROGRAMS
from pitboss.runner.machine import library_settings
from pitboss.table.errors import Foul


class Launched(NamedTuple):
    """The process is a plain subprocess, since the event loop's own kind costs a thread, and does
    not work on Windows's selector loop.
    """

    process: "subprocess.Popen[Any]"
    end: Callable[[], object]  # ends it and all that it has started


def launch(command: Command, stdin: int, stdout: int, stderr: int) -> Launched:
    """Raises `Foul` if there is no such program, and `OSError` if the system refuses."""
    name, *arguments = command.words
    if not (program := _find(name)):
        raise Foul(f"could not be started: {_why_not(name)}", "exception")
    environment = {**os.environ, **library_settings(), **command.environment}
    start = partial(
        subprocess.Popen,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=environment,
        cwd=command.folder,
    )
    # It gets a group of its own, since Ctrl-C is for Pitboss, or the bot's death would be the news.
    if sys.platform == "win32":
        from pitboss.runner.bots.programs.windows_job import put_in_a_job

        apart = subprocess.CREATE_NEW_PROCESS_GROUP
        process = start([os.path.abspath(program), *arguments], creationflags=apart)
        put_in_a_job(process)
        return Launched(process, process.kill)
    with ExitStack() as theirs, ExitStack() as ours:
        its_end, _ = pipe_closed_by(theirs, ours)  # the keeper's lifeline
        kept = [sys.executable, "-I", "-S", keeper.__file__, str(its_end), name, *arguments]
        process = start(kept, start_new_session=True, pass_fds=[its_end])
        return Launched(process, ours.pop_all().close)


def pipe_closed_by(reader: ExitStack | None, writer: ExitStack) -> tuple[int, int]:
    """The two ends of a new pipe, each of which its stack is to close."""
    read_end, write_end = os.pipe()
    if reader:
        reader.callback(os.close, read_end)
    writer.callback(os.close, write_end)
    return read_end, write_end


def _find(name: str) -> str | None:
    """On Windows, a program's suffix may be left out, and a file without one cannot be run."""
    names = [name]
    if os.name == "nt" and not name.lower().endswith(WINDOWS_PROGRAMS):
        names = [name + suffix for suffix in WINDOWS_PROGRAMS]
    return next(filter(None, map(shutil.which, names)), None)


def _why_not(name: str) -> str:
    if not os.path.isfile(name):
        return f"the program {name!r} was not found."
    if os.name == "nt":
        return f"{name!r} is not a program. Put its interpreter first."
    if os.access(name, os.X_OK):
        return f"{name!r} is not on the PATH. Write exec:./{name}."
    return f"{name!r} may not be run. Put its interpreter first, or use chmod +x."
