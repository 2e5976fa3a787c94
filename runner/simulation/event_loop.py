"""Runs tables from ordinary code: in a script, in a notebook, and through Ctrl-C."""

import asyncio
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from itertools import takewhile
from traceback import walk_stack
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

import anyio

from pitboss.agents import human
from pitboss.authorship import LOOP_LIBRARIES, is_pitboss, library_of
from pitboss.runner.caller import describe_with_traceback
from pitboss.runner.machine import start_thread
from pitboss.runner.watchdog.stalls import watched
from pitboss.table.context import AT_WORK
from pitboss.table.coordination.seat import Seat
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.failures import AgentError

# The tasks that agents have started, each with the seat that is to blame for it.
_Owners = WeakKeyDictionary[asyncio.Task[Any], Seat]


def run_to_end(supervisor: Supervisor, tables: Callable[[], Awaitable[None]], backend: str) -> None:
    """Block until the run is over. Raises whatever ended it early."""
    owners: _Owners = WeakKeyDictionary()

    async def main() -> None:
        if backend == "asyncio":
            asyncio.get_running_loop().set_task_factory(partial(_new_task, owners))
        await supervisor.run(tables)

    def run() -> None:
        try:
            clock = supervisor.clock
            with watched(clock.timeout, lambda: supervisor.ending, clock.running_seat):
                anyio.run(main, backend=backend)
        except SystemExit as error:  # asyncio lets one out of any task that an agent started
            # This overrides whatever the loop's abrupt end made of the other tasks.
            supervisor.ending = _blamed(error, owners)

    try:
        with ctrl_c_stops(supervisor):
            # This thread if possible: bots may hold things that are tied to it, as sqlite3 does.
            _run_in_new_thread(run, supervisor) if _loop_is_running() else run()
    except* KeyboardInterrupt:
        supervisor.stop(KeyboardInterrupt())
    if supervisor.ending:
        raise supervisor.ending


def _new_task(owners: _Owners, loop: Any, coroutine: Any, **options: Any) -> asyncio.Task[Any]:
    task = asyncio.Task(coroutine, loop=loop, **options)
    if isinstance(work := AT_WORK.get(None), Seat):
        owners[task] = work
    return task


def _blamed(error: SystemExit, owners: _Owners) -> BaseException:
    for task, owner in owners.items():
        if task.done() and not task.cancelled() and task.exception() is error:
            return owner.blame(error)
    return AgentError(f"An agent {describe_with_traceback(error)}", kind="exception")


def _loop_is_running() -> bool:
    if trio := sys.modules.get("trio"):
        with suppress(RuntimeError):
            return bool(trio.lowlevel.current_trio_token())
    with suppress(RuntimeError):
        return bool(asyncio.get_running_loop())
    return False


def _run_in_new_thread(run: Callable[[], None], supervisor: Supervisor) -> None:
    def guarded() -> None:
        if sniffio := sys.modules.get("sniffio"):  # whose mark of the caller's loop was copied too
            sniffio.current_async_library_cvar.set(None)
        try:
            run()
        except BaseException as error:
            supervisor.stop(error)

    thread = start_thread(copy_context().run, guarded, name="pitboss")
    while thread.is_alive():
        thread.join(0.1)  # in steps, or Windows would hold back Ctrl-C


@contextmanager
def ctrl_c_stops(supervisor: Supervisor) -> Iterator[None]:
    """The first Ctrl-C asks the run to stop, and a second one breaks in wherever it is."""

    def on_interrupt(_signal: int, frame: FrameType | None) -> None:
        again = isinstance(supervisor.ending, KeyboardInterrupt)
        supervisor.stop(KeyboardInterrupt())
        if again or _safe_to_break_into(frame):
            raise KeyboardInterrupt

    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return
    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _safe_to_break_into(frame: FrameType | None) -> bool:
    """Whether a bot's own code is running.

    A bot at a prompt or in a long call would never notice that the run is to stop. Any other code
    soon will, and an interrupt in the middle of it could leave a traceback.
    """
    if AT_WORK.get(None) is None:
        return False
    callers = (caller for caller, _ in walk_stack(frame))
    within = [*takewhile(lambda caller: caller.f_code is not Seat.run.__code__, callers)]
    libraries = {library_of(caller.f_code.co_filename) for caller in within}
    return any(map(_is_a_bots, within)) and not libraries & LOOP_LIBRARIES


def _is_a_bots(frame: FrameType) -> bool:
    """The standard library does not count, because Pitboss's own code calls it too."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    file = frame.f_code.co_filename
    return file == human.__file__ or not (is_pitboss(file) or package in sys.stdlib_module_names)
