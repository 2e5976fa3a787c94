"""Collects the latest results of each batch of a job."""

from pitboss.runner.engines.job import Job
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.tally import Tally


class Scoreboard:
    """A batch that is played again overwrites its own slot, so nothing is counted twice."""

    def __init__(self, job: Job, hooks: Hooks) -> None:
        self._job = job
        self._progress = hooks.progress
        self._latest: dict[int, Tally] = {}

    def post(self, batch: int, tally: Tally) -> None:
        self._latest[batch] = tally
        if self._progress:
            tallies = list(self._latest.values())
            rounds = sum(tally.rounds for tally in tallies)
            shoes = sum(tally.shoes - tally.unfinished_shoes / 2 for tally in tallies)
            self._progress(rounds, self._job.share_done(rounds, shoes))

    def clear(self) -> None:
        self._latest.clear()

    def total(self) -> Tally:
        return Tally.merged(list(self._latest.values()), len(self._job.config.scored))
