"""A worker process: orders come on standard input, and events go back on standard output."""

import atexit
import io
import os
import pickle
import queue
import signal
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from pitboss.runner.caller import Caller, WorkerError
from pitboss.runner.machine import start_thread
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.inputs import one_run
from pitboss.runner.simulation.job import Batch, Engine, Job
from pitboss.runner.simulation.parallel.files import SEND_HINT
from pitboss.runner.simulation.parallel.packing import NeedsThisProcess, PackedJob
from pitboss.runner.watchdog import stalls
from pitboss.runner.watchdog.leaving import leave
from pitboss.runner.watchdog.timers import GRACE_SECONDS
from pitboss.table.context import off_the_clock
from pitboss.table.errors import GameError, InputError
from pitboss.table.failures import RunError

# How long a stopped worker gets to close its agents and hand in its last results.
STOP_SECONDS = GRACE_SECONDS + 1
_NO_TERMINAL = "a bot reached breakpoint() in another, which has no terminal"
_Batches = queue.SimpleQueue[Batch | None]


class _Line(io.RawIOBase):
    """The line to the parent. Under `sys.stdout` it also carries what bots print."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        stalls.outputs.append(self._pipe.fileno())
        os.dup2(2, 1)  # nothing else may write among the events
        self._lock = threading.Lock()
        self._process, self._parent = os.getpid(), os.getppid()
        self._is_muted = False
        self.notes: set[str] = set()
        self.stdout = io.TextIOWrapper(
            io.BufferedWriter(self), "utf-8", "backslashreplace", "\n", line_buffering=True
        )

    def send(self, kind: str, content: object) -> None:
        event = pickle.dumps((kind, content))
        with suppress(OSError), self._lock:  # the parent may be gone
            self._pipe.write(event)
            self._pipe.flush()

    @contextmanager
    def muted(self) -> Iterator[None]:
        """What a bot prints as it is imported has been seen once already."""
        own = os.dup(2)
        try:
            with open(os.devnull, "wb") as nowhere:
                self._redirect(nowhere.fileno(), True)
            yield
        finally:
            self._redirect(own, False)
            os.close(own)

    def _redirect(self, descriptor: int, is_muted: bool) -> None:
        self.stdout.flush()
        sys.stderr.flush()
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        self._is_muted = is_muted

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self._is_muted or os.getpid() != self._process:  # or in a fork, as of a bot's pool
            return os.write(1, data)
        self.send("print", bytes(data).decode(errors="replace"))
        return len(data)

    def end(self, ending: BaseException | None) -> None:
        self.stdout.flush()
        for note in self.notes:
            self.send("note", note)
        self.send("ended", ending)

    def give_up(self, ending: BaseException) -> NoReturn:
        self.end(ending)
        self.tidy_up()
        os._exit(1)

    def tidy_up(self) -> None:
        """The parent ends the processes that bots leave behind, unless it is gone."""
        if os.getppid() != self._parent:
            _kill_group()


@dataclass(frozen=True)
class Orders:
    job: PackedJob
    batch: Batch
    root: Path | None  # of the copies of the user's files
    logs: bool
    may_grow: bool  # by more batches, which only the agent table takes


def main() -> None:
    line = _Line()
    atexit.register(line.tidy_up)
    orders: Orders = pickle.load(sys.stdin.buffer)
    batches: _Batches = queue.SimpleQueue()
    engines: list[weakref.ref[Engine]] = []  # the thread must not keep the bots alive at exit
    try:
        start_thread(_heed_parent, os.dup(0), batches, engines)
    except WorkerError as error:
        line.give_up(error)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout, sys.argv[:] = line.stdout, orders.job.arguments
    sys.breakpointhook = lambda *_, **__: line.give_up(NeedsThisProcess(_NO_TERMINAL))
    if orders.job.files:
        orders.job.files.enter(orders.root)
    observe = (lambda *event: line.send("message", event)) if orders.logs else None
    parent = Caller(observe=observe, end_process=line.give_up, notes=line.notes)
    line.end(parent.call(_play, orders, line, batches, engines))
    leave(0)


@one_run()
def _play(
    orders: Orders, line: _Line, batches: _Batches, engines: list[weakref.ref[Engine]]
) -> BaseException | None:
    """Returns whatever ended the batch early."""
    try:
        with line.muted():
            job, new_engine = orders.job.open(orders.batch, orders.root)
        post, next_job = partial(line.send, "tally"), partial(_next_job, job, line, batches)
        next_job()  # no bot is asked anything in vain, should another worker not have the same one
        engine = AgentEngine(job, post, next_job) if orders.may_grow else new_engine(job, post)
        engines.append(weakref.ref(engine))
        engine.play()
    except (NeedsThisProcess, RunError, InputError, KeyboardInterrupt) as ending:
        has_raised = isinstance(ending, GameError) or getattr(ending, "kind", "") == "exception"
        if orders.root and has_raised:
            ending.args = (f"{ending}\n{SEND_HINT}",)
        return ending
    return None


def _next_job(job: Job, line: _Line, batches: _Batches) -> Job | None:
    """Waits until every worker is ready for one."""
    line.send("ready", None)
    with off_the_clock():
        batch = batches.get()
    return job.only(batch) if batch else None


def _heed_parent(pipe: int, batches: _Batches, engines: list[weakref.ref[Engine]]) -> None:
    """It sends each batch when that is to start, and closes the pipe to stop."""
    with open(pipe, "rb", buffering=0) as stream, suppress(EOFError):
        while True:
            batches.put(pickle.load(stream))
    if engine := engines[0]() if engines else None:
        engine.stop(KeyboardInterrupt())
        batches.put(None)  # in case it is waiting for one
        del engine
    time.sleep(STOP_SECONDS if engines else 0)
    _kill_group()


def _kill_group() -> None:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
