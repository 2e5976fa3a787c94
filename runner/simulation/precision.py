"""Plays until the figures are sharp enough, for `--within` and for `bets`.

A run grows by whole tables of one length, and is looked at only when all its tables have ended. So
where it stops depends on the seed alone, and not on the workers or the engine. It stops by the
width of an interval and never by where that lies, so the last interval keeps its 95%.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from pitboss.runner.simulation.job import Job, Progress, Scoreboard
from pitboss.runner.simulation.tally import Tally

# A look can misjudge the rounds that are needed, so only a short step aims at the end itself. It
# aims a little beyond, to make another step unlikely. A longer step stops short, for another look.
_SHORT_STEP, _LONGEST_STEP = 1.1, 3
_BEYOND, _SHORT_OF = 1.02, 0.8
# Working out the end for a progress bar takes time, so it waits until the run has grown this much.
_GROWTH_BETWEEN_GUESSES = 1.1


@dataclass(frozen=True)
class Goal:
    """`excess` says how many times too wide a run's widest interval is."""

    excess: Callable[[Tally], float]
    most_rounds: int

    def rounds_needed(self, tally: Tally) -> float:
        """An interval narrows with the square root of the rounds."""
        excess = self.excess(tally)
        return tally.rounds * excess * excess

    def rounds_at_next_look(self, tally: Tally) -> float:
        """No more than have been played, if the run is over."""
        played, needed = tally.rounds, self.rounds_needed(tally)
        if needed <= played:
            return played
        step = max(_SHORT_STEP * played, _SHORT_OF * needed)
        return min(_BEYOND * needed, step, _LONGEST_STEP * played, self.most_rounds)


class GrowingScoreboard(Scoreboard):
    """Follows the first job with more tables like its own, until the goal is reached.

    `announce` is shown each later job before it is played.
    """

    may_grow = True

    def __init__(
        self,
        job: Job,
        progress: Progress | None,
        goal: Goal,
        announce: Callable[[Job], None] = lambda _job: None,
    ) -> None:
        super().__init__(job, progress)
        self._goal, self._announce = goal, announce
        self._planned = self._guess = float(len(job.tables) * job.rounds)
        self._guessed_at = 0

    def next_job(self) -> Job | None:
        tally, before = self.total(), self.tables
        self._planned = self._goal.rounds_at_next_look(tally)
        if self._planned <= tally.rounds:
            return None
        self.tables = range(before.start, before.start + self._tables_for(self._planned, tally))
        job = replace(self._job, tables=range(before.stop, self.tables.stop))
        self._announce(job)
        return job

    def _tables_for(self, rounds: float, tally: Tally) -> int:
        tables = len(self.tables)
        return max(tables + 1, math.ceil(rounds * tables / tally.rounds))

    def _share_done(self, rounds: int, _shoes: float) -> float:
        if rounds > _GROWTH_BETWEEN_GUESSES * self._guessed_at:
            self._guessed_at = rounds
            self._guess = min(self._goal.rounds_needed(self.total()), self._goal.most_rounds)
        return rounds / max(self._guess, self._planned, rounds)
