"""What runs on a Dask worker: one batch."""

import pickle
from collections.abc import Callable
from typing import Any

import distributed

from pitboss.runner.endings import WorkerError
from pitboss.runner.engines.job import Batch
from pitboss.runner.hooks import Hooks
from pitboss.runner.parallel.packing import PickledJob
from pitboss.runner.parallel.processes import WorkerLost, play_batches
from pitboss.runner.results.tally import Tally
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError, describe_failure

KILLS_WORKERS = "One batch of the tables killed worker after worker."
_CLOSING = ("closing", "closed")
_TRIES = 4  # as Dask gives a task whose worker dies

_dask: Any = distributed


def build_namer() -> Callable[[], str]:
    # Nested, so that it travels by value and runs on a worker that has no Pitboss or another.
    def build() -> str:
        import sys

        try:
            from pitboss.build import VERSION, source_digest
        except ImportError:
            return "no pitboss, or an older one"
        python = ".".join(map(str, sys.version_info[:2]))
        return f"pitboss {VERSION} (build {source_digest()}) on Python {python}"

    return build


def check_build(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(f"{worker} has {theirs}, but this is {ours}. Install the same version.")


def play_batch(job: bytes, orders: bytes) -> bytes:
    """If its worker dies, Dask runs it again, and it gives the same result."""
    batch, index, build, topic = pickle.loads(orders)
    task = _Task(batch, index, topic)
    check_build(f"The worker {task.worker.address}", build_namer()(), build)
    try:
        task.play(pickle.loads(job))
    except (RunError, InputError) as ending:
        return pickle.dumps((task.latest, ending))
    return pickle.dumps((task.latest, None))


class _Task:
    def __init__(self, batch: Batch, index: int, topic: str) -> None:
        self.worker = _dask.get_worker()
        self.latest: Tally | None = None
        self._state = self.worker.state.tasks[self.worker.get_current_task()]
        self._batch, self._index, self._topic = batch, index, topic

    def play(self, pickled: PickledJob) -> None:
        if pickled.files:
            self._play_apart(pickled)
            return
        try:
            job, new_engine = pickled.open(self._batch)
        except Exception as error:
            raise self._cannot_load(error) from None

        def post(tally: Tally) -> None:
            if self._state.state == "cancelled":
                engine.stop(WorkerError("The batch was cancelled."))
            self._post(0, tally)

        engine = new_engine(job, post, Hooks(give_up=self._tell))
        engine.play()

    def _play_apart(self, pickled: PickledJob) -> None:
        """A worker outlives the run and serves others, so the user's modules stay out of it."""
        scratch = self.worker.local_directory
        for _ in range(_TRIES):
            try:
                play_batches(pickled, [self._batch], self._post, Hooks(), self._check, scratch)
                return
            except WorkerLost:
                self._check()
            except OSError as error:
                raise self._cannot_load(error) from None
        raise WorkerError(KILLS_WORKERS)

    def _check(self) -> None:
        if not self._is_wanted():
            raise _dask.Reschedule  # and so half a batch is never taken for a result

    def _cannot_load(self, error: Exception) -> WorkerError:
        return WorkerError(
            f"{self.worker.address} could not load the run: it {describe_failure(error)}"
        )

    def _is_wanted(self) -> bool:
        return self._state.state != "cancelled" and self.worker.status.name not in _CLOSING

    def _post(self, _batch: int, tally: Tally) -> None:
        self.latest = tally
        self._tell(tally)

    def _tell(self, news: Tally | BaseException) -> None:
        if self._is_wanted():
            self.worker.log_event(self._topic, pickle.dumps((self._index, news)))
