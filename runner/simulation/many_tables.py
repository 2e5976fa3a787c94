"""One run of `simulate`, `play_tables` or `compare`, from its checked job to its report."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from pitboss.runner.caller import caller, on_early_end, with_notes, with_partial
from pitboss.runner.checks import FilePath, numba_hint, real_number, refuse
from pitboss.runner.output.files import save_picture, writing_files_of
from pitboss.runner.simulation.compiled.limits import refuse_uncompilable
from pitboss.runner.simulation.inputs import refuse_for_many_tables
from pitboss.runner.simulation.job import Job, Scoreboard, read_luck
from pitboss.runner.simulation.parallel.placement import Placement
from pitboss.runner.simulation.precision import GrowingScoreboard
from pitboss.runner.simulation.record import Recorder, recording
from pitboss.runner.simulation.reporting import report_of
from pitboss.runner.simulation.reports import Report
from pitboss.runner.simulation.within import Within
from pitboss.table.errors import InputError

# About half a minute of one worker's time on the agent table.
_HANDS_IN_A_LONG_RUN = 500_000


class ManyTables:
    """With `within`, the job is only the tables before the first look."""

    def __init__(
        self,
        job: Job,
        placement: Placement,
        within: Within | None,
        remove_luck: bool,
        bankroll: object,
        record: FilePath | None = None,
    ) -> None:
        config = job.config
        refuse_for_many_tables(config)
        if placement.compiled:
            refuse_uncompilable(config)
        if not config.game.has_bets:
            refuse(f"to {config.game.name}", bankroll=bankroll)
        self._bankroll = None if bankroll is None else real_number(bankroll, "--bankroll", 10**12)
        self._job = replace(job, luck=read_luck(config) if remove_luck else None)
        self._placement, self._within, self._record = placement, within, record

    def play(self, plot: FilePath | None) -> Report:
        with self._under_way() as recorder:
            self._placement.play(self._job, self._board, recorder)
        result = self._report(None)
        if plot is not None:
            from pitboss.runner.simulation.pictures import figure_of

            with writing_files_of(result):
                save_picture(figure_of(result), plot)
        return with_notes(result)

    async def play_in_this_loop(self) -> Report:
        with self._under_way() as recorder:
            await self._placement.play_in_this_loop(self._job, self._board, recorder)
        return self._report(None)

    @contextmanager
    def _under_way(self) -> Iterator[Recorder | None]:
        """An error that ends the block early gets the results so far."""
        job = self._job
        caller().start(job.config, job.tables)
        self._suggest_compiling(job)
        self._board, self._started = self._new_board(), time.perf_counter()
        with (
            on_early_end(lambda ending: with_partial(ending, self._report(ending))),
            recording(self._record, job.config) as recorder,
        ):
            yield recorder
        if self._within:
            self._within.note_shortfall(job, self._board.total())

    def _new_board(self) -> Scoreboard:
        job, progress = self._job, caller().progress
        if self._within is None or not self._within.has_a_look:
            return Scoreboard(job, progress)
        return GrowingScoreboard(job, progress, self._within.goal_for(job), self._suggest_compiling)

    def _report(self, ending: BaseException | None) -> Report:
        job, seconds = (
            replace(self._job, tables=self._board.tables),
            time.perf_counter() - self._started,
        )
        tally = self._board.total()
        return with_notes(report_of(job, self._placement, self._bankroll, tally, ending, seconds))

    def _suggest_compiling(self, job: Job) -> None:
        placement = self._placement
        is_long = job.expected_hands >= _HANDS_IN_A_LONG_RUN * placement.workers_for(job)
        if placement.compiled or caller().observe or self._record or not is_long:
            return
        with suppress(InputError):
            refuse_uncompilable(job.config)
            caller().tell(
                "This is a long run, and its agents can be compiled: --engine compiled gives the "
                f"same results hundreds of times faster.{numba_hint()}"
            )
