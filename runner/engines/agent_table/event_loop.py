"""Runs tables from ordinary code: in a script, in a notebook, and through Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from traceback import walk_tb
from types import FrameType

import anyio

from pitboss.agents.human import Human
from pitboss.authorship import LOOP_LIBRARIES
from pitboss.runner.hooks import GiveUp
from pitboss.runner.watchdog.stacks import agent_at_work
from pitboss.runner.watchdog.stalls import watch_tables
from pitboss.runner.watchdog.threads import frames_from, modules_of, watched
from pitboss.table.coordination.supervisor import Supervisor


def run_to_end(
    supervisor: Supervisor,
    tables: Callable[[], Awaitable[None]],
    backend: str,
    give_up: GiveUp | None,
) -> None:
    """Block until the run is over. If it ended early, `supervisor.ending` says why."""

    def run() -> None:
        try:
            with watched(partial(watch_tables, supervisor), supervisor.tick, give_up):
                anyio.run(supervisor.run, tables, backend=backend)
        except SystemExit as error:  # asyncio lets one out of any task that an agent started
            work = agent_at_work([frame for frame, _ in walk_tb(error.__traceback__)][::-1])
            # This overrides whatever the loop's abrupt end made of the other tasks.
            supervisor.ending = work.coordinator.blame(work.seat, error) if work else error

    try:
        with _ctrl_c_stops(supervisor):
            # This thread if possible: bots may hold things that are tied to it, as sqlite3 does.
            _run_in_new_thread(run, supervisor) if _loop_is_running() else run()
    except* KeyboardInterrupt:
        supervisor.stop(KeyboardInterrupt())


def _loop_is_running() -> bool:
    asyncio, trio = sys.modules.get("asyncio"), sys.modules.get("trio")
    if trio:
        with suppress(RuntimeError):
            return bool(trio.lowlevel.current_trio_token())
    return bool(asyncio and asyncio._get_running_loop())


def _run_in_new_thread(run: Callable[[], None], supervisor: Supervisor) -> None:
    def guarded() -> None:
        try:
            run()
        except BaseException as error:
            supervisor.stop(error)

    thread = threading.Thread(target=guarded, name="pitboss", daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)  # in steps, or Windows would hold back Ctrl-C


@contextmanager
def _ctrl_c_stops(supervisor: Supervisor) -> Iterator[None]:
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
    """A bot at a prompt or in a long call would never see the stop flag. Other code soon will."""
    work = agent_at_work(frames_from(frame))
    modules = modules_of(work.frames) if work else []
    packages = {module.partition(".")[0] for module in modules}
    in_a_bot = bool(packages - {"pitboss"}) or Human.__module__ in modules
    return in_a_bot and not packages & LOOP_LIBRARIES
