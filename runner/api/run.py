"""One run of `simulate` or `compare`: checks it, chooses where to play it, and reports."""

import os
import time
from dataclasses import replace
from functools import partial
from typing import Any

from pitboss.agents.human import Human
from pitboss.runner.checks import MAX_WORKERS, Options, one_of, require
from pitboss.runner.engines.agent_table.engine import AgentEngine
from pitboss.runner.engines.compiled.limits import refuse_uncompilable
from pitboss.runner.engines.config import agent_list
from pitboss.runner.engines.job import Job
from pitboss.runner.hooks import Hooks
from pitboss.runner.parallel.scoreboard import Scoreboard
from pitboss.runner.results.plots import check_plot_file, draw
from pitboss.runner.results.reports import Comparison, Report, Simulation
from pitboss.runner.results.seats import (
    SeatReport,
    seat_report,
    with_casino_figures,
    with_difference,
)
from pitboss.runner.results.tally import SeatTally, Tally
from pitboss.table.errors import InputError, Interrupted, RunError
from pitboss.table.messages import DEALER

ENGINES = ("agents", "compiled")
# The hands that repay a worker's start, which takes about as long as playing them.
_HANDS_FOR_A_WORKER = 10_000


class Run:
    def __init__(self, options: Options, rivals: bool) -> None:
        _refuse_clashes(options)
        if rivals and len(agent_list(options)) < 2:
            raise InputError("compare needs two or more agents: --agent A --agent B.")
        self.options = options
        self._rivals = rivals
        self._workers = options.whole("workers", 0, MAX_WORKERS)
        self._bankroll = options.real("bankroll", 0, 10**12) if options.given("bankroll") else None
        check_plot_file(options.plot)
        self.job = Job.read(options, rivals)
        self._refuse_unfit_agents()

    @property
    def hands(self) -> int:
        """Roughly how many hands the run will play, the dealer's included."""
        return self.job.expected_rounds * len(self.job.config.factories)

    @property
    def workers(self) -> int:
        suitable = 1 if self.options.log else min(cores(), 1 + self.hands // _HANDS_FOR_A_WORKER)
        return min(self._workers or suitable, self.job.most_batches)

    def play(self, hooks: Hooks) -> Report:
        """The report. If the run ends early, the error that is raised has it as `partial`."""
        board = Scoreboard(self.job, hooks)
        started = time.perf_counter()

        def report(complete: bool) -> Report:
            return self._report(board.total(), complete, time.perf_counter() - started)

        def with_partial(ending: BaseException) -> BaseException:
            if isinstance(ending, KeyboardInterrupt):
                ending = Interrupted()
            if isinstance(ending, RunError | Interrupted):
                ending.partial = report(complete=False)
            return ending

        if give_up := hooks.give_up:
            hooks = replace(hooks, give_up=lambda ending: give_up(with_partial(ending)))
        try:
            self._play_somewhere(board, hooks)
        except KeyboardInterrupt as interrupt:
            raise with_partial(interrupt) from None
        except RunError as error:
            with_partial(error)
            raise
        return report(complete=True)

    def draw(self, report: Report) -> None:
        draw(report, self.options.plot)

    def _play_somewhere(self, board: Scoreboard, hooks: Hooks) -> None:
        job = self.job
        if self.options.engine == "compiled":
            from pitboss.runner.engines.compiled.tables import CompiledTables

            job = replace(job, program=CompiledTables.of(job.config, hooks.give_up))
        if self.options.scheduler is not None:
            from pitboss.runner.parallel.cluster import play_on_cluster

            play_on_cluster(job, self.options.scheduler, board)
        elif job.program:
            from pitboss.runner.parallel.threads import play_in_threads

            play_in_threads(job, self.workers, board, hooks)
        elif self.workers == 1 or not self._play_in_processes(board, hooks):
            AgentEngine(job, partial(board.post, 0), hooks).play()

    def _play_in_processes(self, board: Scoreboard, hooks: Hooks) -> bool:
        """Returns False if the workers were not the user's choice, and the bots cannot use them."""
        from pitboss.runner.parallel.packing import NeedsThisProcess
        from pitboss.runner.parallel.processes import play_in_processes

        try:
            play_in_processes(self.job, self.workers, board, hooks)
        except NeedsThisProcess:
            if self._workers:
                raise
            board.clear()
            return False
        return True

    def _refuse_unfit_agents(self) -> None:
        for factory in self.job.config.factories:
            if factory.kind is Human:
                raise InputError("human can only sit at a table of `play`.")
            if factory.is_instance:
                raise InputError(
                    f"{factory.name} is an instance, but each table needs a fresh agent. "
                    "Give its class, or a functools.partial of it."
                )
        if self.options.engine == "compiled":
            refuse_uncompilable(self.job.config)

    def _report(self, tally: Tally, complete: bool, seconds: float) -> Report:
        config = self.job.config
        game, dealer = config.game, config.lineups[0].get(DEALER)
        facts: dict[str, Any] = {
            "game": game.name,
            "seed": config.seed,
            "engine": self.options.engine,
            "complete": complete,
            "seconds": seconds,
            "tables": len(self.job.tables),
            "shoes": tally.shoes,
            "rounds": tally.rounds,
            "abandoned": tally.abandoned,
            "dealer": dealer.name if dealer else None,
            "rules": game.rules if game.is_casino else None,
            "penetration": game.penetration if game.is_casino else None,
            "bankroll": self._bankroll,
        }
        rows = zip(config.scored, tally.seats, strict=True)
        reports = [self._seat_report(rival, seat, sums) for (rival, seat), sums in rows]
        if self._rivals:
            return Comparison(**facts, agents=reports)
        return Simulation(**facts, seats=reports)

    def _seat_report(self, rival: int, seat: int, tally: SeatTally) -> SeatReport:
        config = self.job.config
        report = seat_report(seat, config.lineups[rival][seat].name, tally)
        if config.game.is_casino:
            report = with_casino_figures(report, tally, self._bankroll)
        return with_difference(report, tally) if rival else report


def _refuse_clashes(options: Options) -> None:
    if one_of(options.engine, "--engine", ENGINES) == "compiled":
        live = ("log", "timeout", "concurrency", "backend", "table", "shoe")
        options.refuse(*live, because="to the compiled engine, which seats no live agents")
        require("numba", "fast", "--engine compiled")
    if options.scheduler is not None:
        options.refuse("workers", "log", because="to a cluster (--scheduler)")
        require("distributed", "cluster", "--scheduler")
    if options.format == "json":
        options.refuse("log", because="beside --format json")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
