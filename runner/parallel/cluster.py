"""Plays a job on a Dask cluster, in the same batches as local workers get."""

import logging
import pickle
import queue
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import distributed

from pitboss.runner.engines.job import Batch, Job, NewEngine
from pitboss.runner.hooks import Hooks
from pitboss.runner.parallel.packing import PickledJob
from pitboss.runner.parallel.scoreboard import Scoreboard
from pitboss.runner.results.tally import Tally
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError, WorkerError, describe_failure

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 15
# How long a cluster may have no workers, at the start or after it has lost them.
NO_WORKERS_SECONDS = 20
# More batches than threads even out fast and slow machines, and keep a lost batch small.
_BATCHES_A_THREAD = 3

Client = Any  # `distributed` is only partly typed
_dask: Any = distributed


def play_on_cluster(job: Job, engine: NewEngine, scheduler: object, board: Scoreboard) -> None:
    pickled = PickledJob.pack(job, engine, same_disk=False)
    with _connected(scheduler) as client:
        try:
            at_once = min(_wait_for_threads(client), job.most_batches)
            _check_builds(client)
            batches = job.batches(min(len(job.tables), at_once * _BATCHES_A_THREAD), at_once)
            _Dispatch(client, pickled, board).play(batches, at_once if job.concurrency else None)
        except _dask.KilledWorker as error:
            raise WorkerError("One batch of the tables killed worker after worker.") from error
        except (CancelledError, OSError) as error:
            raise WorkerError("The cluster was lost: its scheduler stopped answering.") from error


@contextmanager
def _connected(scheduler: object) -> Iterator[Client]:
    if isinstance(scheduler, _dask.Client):
        yield scheduler
        return
    try:
        with _quiet():
            client = _dask.Client(str(scheduler), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(
            f"No Dask scheduler answered at {scheduler!r} within {_CONNECT_SECONDS} s. "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from error
    with _quiet():
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=1)


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for the failures that are reported here in one line."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _wait_for_threads(client: Client) -> int:
    deadline = time.monotonic() + NO_WORKERS_SECONDS
    while not (threads := sum(client.nthreads(callback_timeout=_ANSWER_SECONDS).values())):
        if time.monotonic() > deadline:
            raise WorkerError(
                f"The cluster has had no workers for {NO_WORKERS_SECONDS} s. "
                f"Start one with: dask worker {client.scheduler.address}"
            )
        time.sleep(0.2)
    return int(threads)


def _build_namer() -> Callable[[], str]:
    # Nested, so that it travels by value and runs on a worker that has no Pitboss or another.
    def build() -> str:
        import sys

        try:
            from pitboss.table.build import VERSION, source_digest
        except ImportError:
            return "no pitboss, or an older one"
        python = ".".join(map(str, sys.version_info[:2]))
        return f"pitboss {VERSION} (build {source_digest()}) on Python {python}"

    return build


def _check_builds(client: Client) -> None:
    build = _build_namer()
    for worker, theirs in client.run(build, on_error="return").items():
        if not isinstance(theirs, OSError):  # a worker that is just leaving
            _check_build(f"The worker {worker}", str(theirs), build())


def _check_build(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(f"{worker} has {theirs}, but this is {ours}. Install the same version.")


class _Dispatch:
    def __init__(self, client: Client, pickled: PickledJob, board: Scoreboard) -> None:
        self._client = client
        self._pickled = pickled
        self._board = board
        self._topic = f"pitboss-{uuid.uuid4().hex}"
        self._news: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._running: dict[int, Any] = {}

    def play(self, batches: list[Batch], most_at_once: int | None) -> None:
        waiting = list(enumerate(batches))
        self._client.subscribe_topic(self._topic, lambda event: self._news.put(event[1]))
        next_census = time.monotonic()
        try:
            while waiting or self._running:
                while waiting and len(self._running) < (most_at_once or len(batches)):
                    self._submit(*waiting.pop())
                self._take_news()
                self._take_results()
                if time.monotonic() > next_census:
                    _wait_for_threads(self._client)
                    next_census = time.monotonic() + 1
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                if self._running and self._client.status == "running":
                    self._client.cancel(list(self._running.values()))
                self._client.unsubscribe_topic(self._topic)

    def _submit(self, index: int, batch: Batch) -> None:
        orders = pickle.dumps((self._pickled, batch, index))
        self._running[index] = self._client.submit(
            _play_batch, orders, _build_namer()(), self._topic, key=f"{self._topic}-{index}"
        )

    def _take_news(self) -> None:
        with suppress(queue.Empty):
            while True:
                index, news = pickle.loads(self._news.get(timeout=0.02))
                if isinstance(news, BaseException):
                    raise news
                if index in self._running:  # late news must not replace a final result
                    self._board.post(index, news)
                if self._news.empty():
                    return

    def _take_results(self) -> None:
        for index, future in list(self._running.items()):
            if future.status not in ("pending", "lost"):
                with suppress(TimeoutError):  # its worker died just now, so it will be played again
                    tally, ending = pickle.loads(future.result(timeout=1))
                    del self._running[index]
                    self._board.post(index, tally)
                    if ending:
                        raise ending


def _play_batch(orders: bytes, build: str, topic: str) -> bytes:
    """Runs on a worker. If that dies, Dask runs it again, and it gives the same result."""
    worker = _dask.get_worker()
    _check_build(f"The worker {worker.address}", _build_namer()(), build)
    task = worker.state.tasks[worker.get_current_task()]
    try:
        pickled, batch, index = pickle.loads(orders)
        job, new_engine = pickled.open(batch)
    except Exception as error:
        raise WorkerError(
            f"{worker.address} could not load the run: it {describe_failure(error)}"
        ) from None
    latest = job.empty_tally()

    def tell(news: Tally | BaseException) -> None:
        worker.log_event(topic, pickle.dumps((index, news)))

    def post(tally: Tally) -> None:
        nonlocal latest
        latest = tally
        if task.state == "cancelled":
            engine.stop(WorkerError("The batch was cancelled."))
        tell(tally)

    engine = new_engine(job, post, Hooks(give_up=tell))
    try:
        engine.play()
    except RunError as ending:
        return pickle.dumps((latest, ending))
    return pickle.dumps((latest, None))
