"""What runs on a Dask worker: one batch."""

import pickle
from collections.abc import Callable
from typing import Any

import distributed

from pitboss.runner.caller import Caller, WorkerError, called
from pitboss.runner.simulation.job import Batch
from pitboss.runner.simulation.parallel.files import Files
from pitboss.runner.simulation.parallel.packing import NeedsThisProcess, PackedJob
from pitboss.runner.simulation.parallel.processes import WorkerLost, play_batches
from pitboss.runner.simulation.tally import Tally
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError

KILLS_WORKERS = "One batch of the tables killed worker after worker."
_CLOSING = ("closing", "closed")
_TRIES = 4  # as Dask gives a task whose worker dies

_dask: Any = distributed
_latest: dict[str, Tally] = {}  # by the key of each batch in play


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
    batch, build = pickle.loads(orders)
    task = _Task(batch)
    check_build(f"The worker {task.worker.address}", build_namer()(), build)
    sender, ending = Caller(), None
    try:
        sender.call(task.play, pickle.loads(job))
    except (RunError, InputError, NeedsThisProcess) as error:
        ending = error
    finally:
        tally = _latest.pop(task.key, None)
    return pickle.dumps((tally, sender.notes, ending))


def results_so_far(keys: list[str]) -> bytes:
    """Those of the batches with these keys that this worker is playing."""
    return pickle.dumps({key: tally for key in keys if (tally := _latest.get(key))})


class _Task:
    def __init__(self, batch: Batch) -> None:
        self.worker = _dask.get_worker()
        self.key: str = self.worker.get_current_task()
        self._state = self.worker.state.tasks[self.key]
        self._batch = batch

    @called()
    def play(self, packed: PackedJob) -> None:
        if packed.files:
            self._play_apart(packed, packed.files)
            return
        job, new_engine = packed.open(self._batch)

        def post(tally: Tally) -> None:
            if self._state.state == "cancelled":
                engine.stop(WorkerError("The batch was cancelled."))
            self._post(0, tally)

        engine = new_engine(job, post)
        engine.play()

    def _play_apart(self, packed: PackedJob, files: Files) -> None:
        """A worker outlives the run and serves others, so the user's code stays out of it."""
        for _ in range(_TRIES):
            try:
                with files.laid_out(self.worker.local_directory) as root:
                    play_batches(packed, [self._batch], self._post, self._check, root)
                return
            except WorkerLost:
                self._check()
            except OSError as error:
                raise NeedsThisProcess(f"the cluster could not take the bots ({error})") from None
        raise WorkerError(KILLS_WORKERS)

    def _check(self) -> None:
        if self._state.state == "cancelled" or self.worker.status.name in _CLOSING:
            raise _dask.Reschedule  # and so half a batch is never taken for a result

    def _post(self, _batch: int, tally: Tally) -> None:
        _latest[self.key] = tally
