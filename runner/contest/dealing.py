"""Chooses the processes that deal a contest, and runs it in each of them."""

import math
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pitboss.runner.bots.programs.room import room_for_processes
from pitboss.runner.caller import on_early_end
from pitboss.runner.contest.apart import ApartContest
from pitboss.runner.contest.contest import Contest
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.progress import Progress
from pitboss.runner.contest.rivals import RivalsContest
from pitboss.runner.contest.schedule import heat_size
from pitboss.runner.contest.terms import Terms
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.job import Engine, Job, read_luck
from pitboss.runner.simulation.parallel.packing import NeedsThisProcess, PackedJob
from pitboss.runner.simulation.parallel.placement import Placement
from pitboss.runner.simulation.parallel.processes import play_batches
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.context import leave_note

POST_SECONDS = 0.5
# Enough that an answer is mostly there by the time that the other tables have moved.
_LANES, _LANES_A_PROCESS = 8, 2
_ROOM_FOR_A_WORKER = 2  # it takes about as many threads as this many bots' processes

PostProgress = Callable[[int, Any], None]  # takes a process's number, and its `Progress`


@dataclass(frozen=True)
class Plan:
    """There are no standings with fewer entrants than `least`."""

    entrants: Sequence[Entrant]
    terms: Terms
    least: int

    def room(self, config: TableConfig) -> int:
        """For how many lanes the machine has room. Raises `WorkerError` if it has too little."""
        if self.terms.meet_in(config):
            processes = sum(entrant.has_a_process for entrant in self.entrants)
            room_for_processes(min(processes, heat_size(config.game.players)) or 1)
        rivals = sum(rival.has_a_process for rival in self.terms.rivals)
        return room_for_processes(1 + config.programs + rivals)

    def deal(self, config: TableConfig, workers: int | None, post: PostProgress) -> None:
        """`workers` is the most entrants or tables to play at once, if the organiser gave that."""
        luck = read_luck(config) if config.game.is_built_in and config.game.has_dealer else None
        # To the workers, an entrant is what a table is in `simulate`.
        job = Job(config, range(len(self.entrants)), range(1, 2), self.terms.rounds, luck=luck)
        processes = 1 if self.terms.meet_in(config) else _processes_for(job, workers)
        lanes = workers or max(_LANES, _LANES_A_PROCESS * processes)
        room = self.room(config)
        # Windows deletes no file that a killed process has not quite let go of.
        with tempfile.TemporaryDirectory(prefix="pitboss-", ignore_cleanup_errors=True) as scratch:
            if processes > 1 and room >= lanes + _ROOM_FOR_A_WORKER * processes:
                engine = self._engine(math.ceil(lanes / processes), Path(scratch))
                try:
                    batches = job.batches(processes, processes)
                    play_batches(PackedJob.of(job, engine), batches, post)
                    return
                except NeedsThisProcess as reason:
                    leave_note(f"This contest is dealt in this process alone, because {reason}.")
            self._engine(min(lanes, room), Path(scratch))(job, lambda it: post(0, it)).play()

    def _engine(self, lanes: int, scratch: Path) -> "_NewDealer":
        return _NewDealer(replace(self, terms=replace(self.terms, lanes=lanes)), scratch)


def _processes_for(job: Job, workers: int | None) -> int:
    """One process can deal to many entrants at once, unless the user's game or dealer plays."""
    if job.config.has_users_code:
        return Placement(workers=workers).workers_for(job)
    return min(Placement().workers_for(job), workers or len(job.tables))


@dataclass(frozen=True)
class _NewDealer:
    plan: Plan
    scratch: Path

    def __call__(self, job: Job, post: Callable[[Any], None]) -> Engine:
        config, terms = job.config, self.plan.terms
        entrants = [self.plan.entrants[place] for place in job.tables]
        scratch = Path(tempfile.mkdtemp(dir=self.scratch))
        if terms.meet_in(config):
            return _Dealer(
                job, post, RivalsContest(config, entrants, terms, scratch, self.plan.least)
            )
        return _Dealer(job, post, ApartContest(config, entrants, terms, scratch, job.luck))


class _Dealer(Engine):
    """Runs a contest, or a share of its entrants, and posts its `Progress` in place of a tally."""

    def __init__(self, job: Job, post: Callable[[Any], None], contest: Contest) -> None:
        super().__init__(job, post)
        self._post: Callable[[Progress], None] = post
        self._contest = contest
        self._last_post = time.monotonic()
        contest.supervisor.clock.tickers.add(self._post_if_due)

    def play(self) -> None:
        contest = self._contest
        try:
            with on_early_end(self._after_posting):
                run_to_end(contest.supervisor, contest.run, contest.config.backend)
        finally:
            self._post(contest.progress(is_last=True))

    def stop(self, reason: BaseException) -> None:
        self._contest.supervisor.stop(reason)

    def _post_if_due(self) -> None:
        if time.monotonic() - self._last_post >= POST_SECONDS:
            self._post(self._contest.progress(is_last=False))
            self._last_post = time.monotonic()

    def _after_posting(self, ending: BaseException) -> BaseException:
        """For when the watchdog ends the process, and so no `finally` will run."""
        self._post(self._contest.progress(is_last=True))
        return ending
