"""Plays a job in worker processes on this machine.

They are plain subprocesses. `multiprocessing` would run the user's script again in each one.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from pitboss.runner.caller import WorkerError, caller
from pitboss.runner.machine import shortage, start_thread
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.job import Batch, Job, Scoreboard
from pitboss.runner.simulation.parallel.packing import PackedJob
from pitboss.runner.simulation.parallel.worker import STOP_SECONDS, Orders
from pitboss.runner.simulation.tally import Tally
from pitboss.table.context import leave_note
from pitboss.table.failures import AgentError, RunError

# On Windows, Ctrl-C reaches every process of the console, and only the parent should act on it.
_START = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "import pickle, sys; sys.stdin.buffer.peek() or sys.exit(); "  # it may be stopped at once
    "sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from pitboss.runner.simulation.parallel.worker import main; main()"
)
Event = tuple["_Worker", str, Any]
PostBatch = Callable[[int, Tally], None]


class WorkerLost(WorkerError):
    """A worker process ended without a word."""


class _Worker:
    def __init__(self, index: int, orders: Orders, events: "queue.Queue[Event]") -> None:
        self.index = index
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # so that the processes which its bots start can be found
            )
        except OSError as error:
            raise shortage("a worker", str(error.strerror)) from None
        try:
            self.thread = start_thread(self._converse, orders, events)
        except WorkerError:
            self.process.communicate()  # it leaves as soon as its input ends
            raise

    def _converse(self, orders: Orders, events: "queue.Queue[Event]") -> None:
        assert self.process.stdin
        assert self.process.stdout
        kind = None
        with self.process.stdout, suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.process.stdin.write(pickle.dumps(sys.path) + pickle.dumps(orders))
            self.process.stdin.flush()
            while kind != "ended":
                kind, content = pickle.load(self.process.stdout)
                events.put((self, kind, content))
        if kind != "ended":
            events.put((self, "ended", self._loss()))

    def _loss(self) -> RunError:
        status = self.process.wait()
        if sys.platform != "win32" and status == -signal.SIGPROF:  # the watchdog's last resort
            return AgentError(
                "A bot or the game was stuck in C code, past its time limit (see --timeout). Its "
                "file and line are printed above.",
                kind="timeout",
            )
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return WorkerLost(
            f"Worker {self.index + 1} (process {self.process.pid}) was lost: it {how}."
        )

    def go_on_to(self, batch: Batch | None) -> None:
        """None tells a worker that there is no more."""
        assert self.process.stdin
        with suppress(OSError, ValueError):  # it is lost, or has been stopped
            os.write(self.process.stdin.fileno(), pickle.dumps(batch))

    def ask_to_stop(self) -> None:
        """A worker stops when its input closes, and so also when its parent is killed."""
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()

    def dismiss(self, deadline: float) -> None:
        try:
            self.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            pass
        finally:
            self.kill()
            self.process.wait()
            self.ask_to_stop()

    def kill(self) -> None:
        """With whatever its bots have left running."""
        self.process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)


class _Crew:
    """Its workers start each batch together, once the last of them is ready for it."""

    def __init__(self, post: PostBatch, batches: Iterator[list[Batch]]) -> None:
        self._post, self._batches = post, batches
        self._observe = caller().observe
        # Bounded, so that workers wait for a slow reader of the log.
        self._events: queue.Queue[Event] = queue.Queue(1000)
        self._workers: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._ready: set[_Worker] = set()
        self.ending: BaseException | None = None

    def hire(self, orders: Orders) -> None:
        worker = _Worker(len(self._workers), orders, self._events)
        self._workers.append(worker)
        self._busy.add(worker)

    def follow(self, check: Callable[[], None]) -> None:
        while self._busy and not self.ending:
            check()
            self._take_event()
            for worker in self._busy:
                if worker.process.poll() is not None:
                    worker.kill()  # a bot's own processes may be holding its pipe open

    def stop(self) -> None:
        deadline = time.monotonic() + STOP_SECONDS
        try:
            for worker in self._busy:
                worker.ask_to_stop()
            while self._busy and time.monotonic() < deadline:
                self._take_event()
        finally:
            for worker in self._workers:
                worker.dismiss(deadline)
            while any(worker.thread.is_alive() for worker in self._workers):
                with suppress(queue.Empty):  # make room for their threads' last events
                    self._events.get(timeout=0.001)
                if time.monotonic() > deadline + STOP_SECONDS:
                    break

    def _take_event(self) -> None:
        try:
            worker, kind, content = self._events.get(timeout=0.05)
        except queue.Empty:
            return
        if kind == "tally":
            self._post(worker.index, content)
        elif kind == "ready":
            self._take_ready(worker)
        elif kind == "ended":
            self._busy.discard(worker)
            self.ending = self.ending or content
        elif kind == "print":
            sys.stdout.write(content)
        elif kind == "note":
            leave_note(content)
        elif self._observe and not self.ending:
            self._observe(*content)

    def _take_ready(self, worker: _Worker) -> None:
        self._ready.add(worker)
        if len(self._ready) == len(self._workers) and not self.ending:
            self._ready.clear()
            for ready, batch in zip_longest(self._workers, next(self._batches, ())):
                ready.go_on_to(batch)


def play_in_processes(job: Job, workers: int, board: Scoreboard) -> None:
    """The same workers play the board's later jobs. New ones might import an edited bot."""
    packed = PackedJob.of(job, AgentEngine)
    later = (it.batches(workers, workers) for it in iter(board.next_job, None))
    play_batches(
        packed, job.batches(workers, workers), board.post, later=later if board.may_grow else None
    )


def play_batches(
    packed: PackedJob,
    batches: list[Batch],
    post: PostBatch,
    check: Callable[[], None] = lambda: None,
    root: Path | None = None,
    later: Iterator[list[Batch]] | None = None,
) -> None:
    """Each in a process of its own. `check` is called often, and may raise to stop them.

    Whenever all have ended, `later` is asked for another batch for each of those processes.
    """
    crew = _Crew(post, chain([batches], later or ()))
    try:
        for batch in batches:
            crew.hire(Orders(packed, batch, root, caller().observe is not None, later is not None))
        crew.follow(check)
    except (KeyboardInterrupt, WorkerError) as ending:  # after which no worker may start
        crew.ending = ending
    finally:
        crew.stop()
    if crew.ending:
        raise crew.ending
