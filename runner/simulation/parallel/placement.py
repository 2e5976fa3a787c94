"""Chooses where a job runs, and plays it there."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pitboss.runner.caller import caller
from pitboss.runner.checks import count_of, one_of, refuse, require
from pitboss.runner.machine import cores
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.compiled.limits import can_compile
from pitboss.runner.simulation.inputs import agent_list
from pitboss.runner.simulation.job import Job, NewEngine, Scoreboard
from pitboss.runner.simulation.record import Recorder
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError

ENGINES = ("agents", "compiled")
MAX_WORKERS = 256
NO_LIVE_AGENTS = "to the compiled engine, which seats no live agents"
# The hands that repay a worker's start, which takes about as long as playing them.
_HANDS_FOR_A_WORKER = 10_000
_SECONDS_BEFORE_A_HINT = 10.0


@dataclass(frozen=True)
class Placement:
    """`workers` is None where the user left the number open. The libraries load when needed."""

    compiled: bool = False
    workers: int | None = None
    scheduler: object = None
    send: tuple[Path, ...] = ()  # the files that a cluster gets beside the source

    def workers_for(self, job: Job, may_grow: bool = False) -> int:
        if self._stays_here(job):
            return 1
        repaid = cores() if may_grow else 1 + job.expected_hands // _HANDS_FOR_A_WORKER
        suitable = min(cores(), repaid)
        return min(self.workers or suitable, job.most_batches)

    def play(self, job: Job, board: Scoreboard, recorder: Recorder | None = None) -> None:
        """Play the job, and then any others that the board asks for."""
        if self.compiled:
            self._play_compiled(job, board)
            return
        workers = self.workers_for(job, board.may_grow)
        is_for_here = self.scheduler is None and workers == 1
        with _hinting(self._ways_to_speed_up(job)):
            if is_for_here or not self._play_elsewhere(job, workers, board):
                _engine_here(job, board, recorder).play()

    async def play_in_this_loop(
        self, job: Job, board: Scoreboard, recorder: Recorder | None
    ) -> None:
        with _hinting(self._ways_to_speed_up(job)):
            await _engine_here(job, board, recorder).play_in_this_loop()

    def _stays_here(self, job: Job) -> bool:
        """A class may learn as it plays, and a script may have trained whatever it hands over."""
        if self.compiled or self.workers or self.scheduler is not None:
            return False
        if caller().is_command_line:
            return any(factory.is_users_class for factory in job.config.factories)
        return job.config.has_users_code

    def _ways_to_speed_up(self, job: Job) -> list[str]:
        ways = []
        if self._stays_here(job) and min(cores(), job.most_batches) > 1:
            ways.append(
                f"--workers {cores()} would use every core, but your code must then not learn, or "
                "keep anything that you need afterwards."
            )
        if job.config.may_keep_count and not job.must_overlap and len(job.tables) > 1:
            ways.append(
                "--concurrency N would overlap tables while a bot waits, but it must then keep "
                "nothing about a table outside `self`."
            )
        return ways

    def _play_compiled(self, first: Job, board: Scoreboard) -> None:
        from pitboss.runner.simulation.compiled.engine import CompiledEngine, play_in_threads
        from pitboss.runner.simulation.compiled.tables import CompiledTables

        arrays = CompiledTables.of(first)
        if self.scheduler is None:
            for job in board.jobs():
                play_in_threads(job, arrays, self.workers_for(job), board)
        else:
            self._play_on_cluster(first, partial(CompiledEngine, arrays), board)

    def _play_on_cluster(self, job: Job, engine: NewEngine, board: Scoreboard) -> None:
        from pitboss.runner.simulation.parallel.cluster import play_on_cluster

        play_on_cluster(job, engine, self.scheduler, self.send, board)

    def _play_elsewhere(self, job: Job, workers: int, board: Scoreboard) -> bool:
        """Returns False if no other process can, with a note that says why."""
        from pitboss.runner.simulation.parallel.packing import NeedsThisProcess
        from pitboss.runner.simulation.parallel.processes import play_in_processes

        try:
            if self.scheduler is None:
                play_in_processes(job, workers, board)
            else:
                self._play_on_cluster(job, AgentEngine, board)
        except NeedsThisProcess as reason:
            note = f"This run is played in this process alone, because {reason}."
            leave_note(note)
            caller().tell(note)
            board.start_again()
            return False
        return True


def _engine_here(job: Job, board: Scoreboard, recorder: Recorder | None) -> AgentEngine:
    return AgentEngine(job, partial(board.post, 0), board.next_job, recorder)


@contextmanager
def _hinting(ways: list[str]) -> Iterator[None]:
    """Name these ways to speed the run up, if it lasts long enough for that to matter."""
    timer = threading.Timer(_SECONDS_BEFORE_A_HINT, caller().hint, [f"Hint: {' '.join(ways)}"])
    if ways:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def read_placement(
    engine: object, workers: object, scheduler: object = None, send: object = ()
) -> Placement:
    compiled = one_of(engine, "--engine", ENGINES) == "compiled"
    if compiled:
        require("numba", "fast", "--engine compiled")
        if not can_compile():
            raise InputError("--engine compiled needs numba's compiler. Unset NUMBA_DISABLE_JIT.")
        refuse(NO_LIVE_AGENTS, send=send or None)
    files: tuple[Path, ...] = ()
    if scheduler is None:
        refuse("without a cluster (--scheduler)", send=send or None)
    else:
        refuse("to a cluster (--scheduler)", workers=workers)
        require("distributed", "cluster", "--scheduler")
        from pitboss.runner.simulation.parallel.files import files_to_send

        files = files_to_send(agent_list(send))
    return Placement(compiled, count_of(workers, "--workers", MAX_WORKERS), scheduler, files)
