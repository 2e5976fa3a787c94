"""Plays a job on a Dask cluster, in the same batches as local workers get."""

import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import distributed

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.caller import WorkerError
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.job import Batch, Job, NewEngine, Scoreboard
from pitboss.runner.simulation.parallel.dask_task import (
    KILLS_WORKERS,
    build_namer,
    check_build,
    play_batch,
    results_so_far,
)
from pitboss.runner.simulation.parallel.packing import PackedJob
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 15
_NEWS_SECONDS = 0.5
# How long a cluster may have no workers, at the start or after it has lost them.
NO_WORKERS_SECONDS = 20
# More batches than threads even out fast and slow machines, and keep a lost batch small.
_BATCHES_A_THREAD = 3
_THREADS_TO_COME = 4
# A larger job is sent once, and not with each batch.
_SMALL_BYTES = 1_000_000

Client = Any  # `distributed` is only partly typed
_dask: Any = distributed


def play_on_cluster(
    job: Job, engine: NewEngine, scheduler: object, send: Sequence[Path], board: Scoreboard
) -> None:
    """The bots are packed once, so the board's later jobs get the same files as this one."""
    sent = job if engine is AgentEngine else _without_bots(job)
    pickled = pickle.dumps(PackedJob.of(sent, engine, send))
    with _connected(scheduler) as client:
        generation = client.generation
        try:
            for part in board.jobs():
                at_once, count = _share_out(client, part)
                _check_builds(client)
                batches = part.batches(count, at_once)
                dispatch = _Dispatch(client, pickled, board)
                dispatch.play(batches, at_once if job.concurrency else None)
        except AgentError:
            if sent is not job:  # only the bots can say what went wrong
                failed = job.only(batches[dispatch.last_ended])
                engine(failed, partial(board.post, dispatch.last_ended)).play()
            raise
        except _dask.KilledWorker as error:
            raise WorkerError(KILLS_WORKERS) from error
        except (CancelledError, OSError) as error:
            if client.generation != generation:
                raise WorkerError("The cluster was restarted in mid-run.") from error
            raise WorkerError("The cluster was lost: its scheduler stopped answering.") from error


def _without_bots(job: Job) -> Job:
    """A compiled engine's arrays hold all that the bots would do."""
    lineups = tuple(
        {seat: AgentFactory(bot.name, bot.spec) for seat, bot in lineup.items()}
        for lineup in job.config.lineups
    )
    return replace(job, config=replace(job.config, lineups=lineups))


def _share_out(client: Client, job: Job) -> tuple[int, int]:
    """How many batches can be played at once, and how many to make."""
    threads = _threads(client)
    most = threads * _BATCHES_A_THREAD
    if not threads:
        # An adaptive cluster starts workers only for tasks that wait, and may then keep growing.
        errand = client.submit(int, pure=False)
        threads = _wait_for_threads(client)
        errand.release()
        most = max(threads, _THREADS_TO_COME) * _BATCHES_A_THREAD
    at_once = min(threads, job.most_batches)
    return at_once, min(len(job.tables), most)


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


def _threads(client: Client) -> int:
    return int(sum(client.nthreads(callback_timeout=_ANSWER_SECONDS).values()))


def _wait_for_threads(client: Client) -> int:
    deadline = time.monotonic() + NO_WORKERS_SECONDS
    while not (threads := _threads(client)):
        if time.monotonic() > deadline:
            raise WorkerError(
                f"The cluster has had no workers for {NO_WORKERS_SECONDS} s. "
                f"Start one with: dask worker {client.scheduler.address}"
            )
        time.sleep(0.2)
    return threads


def _check_builds(client: Client) -> None:
    build = build_namer()
    for worker, theirs in client.run(build, on_error="return").items():
        if not isinstance(theirs, OSError):  # a worker that is just leaving
            check_build(f"The worker {worker}", str(theirs), build())


class _Dispatch:
    def __init__(self, client: Client, pickled: bytes, board: Scoreboard) -> None:
        self._client = client
        self._pickled: object = pickled
        if len(pickled) > _SMALL_BYTES:
            with warnings.catch_warnings(action="ignore"):  # Dask's, about a large graph
                self._pickled = client.submit(bytes, pickled, pure=False)
        self._board = board
        self._name = f"pitboss-{uuid.uuid4().hex}"
        self._running: dict[int, Any] = {}
        self.last_ended = 0

    def play(self, batches: list[Batch], most_at_once: int | None) -> None:
        waiting = list(enumerate(batches))
        next_news = time.monotonic()
        try:
            while waiting or self._running:
                while waiting and len(self._running) < (most_at_once or len(batches)):
                    self._submit(*waiting.pop())
                if time.monotonic() > next_news:
                    _wait_for_threads(self._client)
                    self._take_news()
                    next_news = time.monotonic() + _NEWS_SECONDS
                time.sleep(0.02)
                self._take_results()
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                if self._client.status == "running":
                    self._client.cancel(list(self._running.values()))

    def _submit(self, index: int, batch: Batch) -> None:
        orders = pickle.dumps((batch, build_namer()()))
        self._running[index] = self._client.submit(
            play_batch, self._pickled, orders, key=f"{self._name}-{index}"
        )

    def _take_news(self) -> None:
        """The workers are asked, so that a run leaves nothing behind on the scheduler."""
        indices = {future.key: index for index, future in self._running.items()}
        patience = {"on_error": "ignore", "callback_timeout": 4 * _NEWS_SECONDS}
        with suppress(TimeoutError):
            for news in self._client.run(results_so_far, list(indices), **patience).values():
                for key, tally in pickle.loads(news).items():
                    self._board.post(indices[key], tally)

    def _take_results(self) -> None:
        for index, future in list(self._running.items()):
            if future.status not in ("pending", "lost"):
                with suppress(TimeoutError):  # its worker died just now, so it will be played again
                    tally, notes, ending = pickle.loads(future.result(timeout=1))
                    del self._running[index]
                    self.last_ended = index
                    for note in notes:
                        leave_note(note)
                    if tally:
                        self._board.post(index, tally)
                    if ending:
                        raise ending
