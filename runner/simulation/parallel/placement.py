"""Chooses where a job runs, and plays it there."""

import os
from dataclasses import dataclass
from functools import partial

from pitboss.runner.caller import Hooks
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.job import Job, NewEngine, Scoreboard

# The hands that repay a worker's start, which takes about as long as playing them.
_HANDS_FOR_A_WORKER = 10_000


@dataclass(frozen=True)
class Placement:
    """`workers` is None where the user left the number open. The libraries load when needed."""

    compiled: bool = False
    workers: int | None = None
    scheduler: object = None

    def workers_for(self, job: Job) -> int:
        suitable = min(cores(), 1 + job.expected_hands // _HANDS_FOR_A_WORKER)
        return min(self.workers or suitable, job.most_batches)

    def play(self, job: Job, board: Scoreboard, hooks: Hooks) -> None:
        is_for_here = self.scheduler is None and self.workers_for(job) == 1
        if self.compiled:
            self._play_compiled(job, board, hooks)
        elif is_for_here or not self._play_elsewhere(job, board, hooks):
            AgentEngine(job, partial(board.post, 0), hooks).play()

    def _play_compiled(self, job: Job, board: Scoreboard, hooks: Hooks) -> None:
        from pitboss.runner.simulation.compiled.engine import CompiledEngine, play_in_threads
        from pitboss.runner.simulation.compiled.tables import CompiledTables

        arrays = CompiledTables.of(job, hooks.give_up)
        if self.scheduler is None:
            play_in_threads(job, arrays, self.workers_for(job), board, hooks)
        else:
            self._play_on_cluster(job, partial(CompiledEngine, arrays), board)

    def _play_on_cluster(self, job: Job, engine: NewEngine, board: Scoreboard) -> None:
        from pitboss.runner.simulation.parallel.cluster import play_on_cluster

        play_on_cluster(job, engine, self.scheduler, board)

    def _play_elsewhere(self, job: Job, board: Scoreboard, hooks: Hooks) -> bool:
        """Returns False if no other process can, with a note that says why."""
        from pitboss.runner.simulation.parallel.packing import NeedsThisProcess
        from pitboss.runner.simulation.parallel.processes import play_in_processes

        try:
            if self.scheduler is None:
                play_in_processes(job, self.workers_for(job), board, hooks)
            else:
                self._play_on_cluster(job, AgentEngine, board)
        except NeedsThisProcess as reason:
            note = f"This run is played in this process alone, because {reason}."
            board.start_again(note)
            hooks.note(note)
            return False
        return True


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
