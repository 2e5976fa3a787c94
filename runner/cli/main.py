"""Runs a command, and turns the way that it ends into a message and an exit status."""

import importlib
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.options import parse
from pitboss.table.errors import InputError, RunError


def run(arguments: Sequence[str]) -> int:
    screen = Screen()
    try:
        command, options = parse(arguments)
        with nullcontext() if options.format == "text" else screen.kept_for_data():
            importlib.import_module(f"pitboss.runner.cli.commands.{command}").run(options, screen)
        screen.flush()
    except (InputError, RunError, KeyboardInterrupt, OSError) as error:
        return screen.report(error)
    return 0


def run_and_exit(arguments: Sequence[str]) -> NoReturn:
    status = run(arguments)
    if status and any(_holds_up_exit(thread) for thread in threading.enumerate()):
        Screen.exit_now(status)
    sys.exit(status)


def _holds_up_exit(thread: threading.Thread) -> bool:
    """A bot's own thread, or the compiler, which must not see the interpreter torn down."""
    return thread is not threading.main_thread() and (
        thread.name == "compiler" or not thread.daemon
    )
