"""`--within`: the figures that it goes by, and what is said of a run that stops short of it."""

from dataclasses import dataclass

from pitboss.runner.checks import count_of, real_number, refuse, share_of
from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.inputs import MAX_ROUNDS
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.precision import Goal
from pitboss.runner.simulation.reporting import seat_reports
from pitboss.runner.simulation.tally import Tally
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError

# A shorter run may have missed the rare large results, and would stop on too narrow an interval.
FIRST_LOOK = 50_000
_DEFAULT_MOST = 10**9
_WIDEST = 10**6


@dataclass(frozen=True)
class Within:
    margin: float
    most_rounds: int

    @property
    def first_rounds(self) -> int:
        return min(FIRST_LOOK, self.most_rounds)

    @property
    def has_a_look(self) -> bool:
        return self.most_rounds >= FIRST_LOOK

    def goal_for(self, job: Job) -> Goal:
        return Goal(lambda tally: _widest(job, tally) / self.margin, self.most_rounds)

    def note_shortfall(self, job: Job, tally: Tally) -> None:
        stop = f"The run stopped at its most, --rounds {self.most_rounds:,}"
        if not self.has_a_look:
            leave_note(
                f"{stop}. That is before --within takes its first look, at {FIRST_LOOK:,} rounds, "
                "since a shorter run can seem sharper than it is."
            )
            return
        if (widest := _widest(job, tally)) > self.margin:
            needed = self.goal_for(job).rounds_needed(tally)
            rounds = f"about {float(f'{needed:.2g}'):,.0f}"
            if needed > MAX_ROUNDS:
                rounds = f"more than {MAX_ROUNDS:,}"
            leave_note(
                f"{stop}, with an interval of ±{widest:.3g}. To be --within {self.margin:g} it "
                f"would need {rounds} rounds."
            )
        for name, figure in _figures(job, tally):
            if figure.margin is None:
                leave_note(
                    f"The run stopped with no interval for {name}, since that was the same in "
                    "every shoe. So --within could not go by it."
                )


def read_within(within: object, rounds: object, shoes: object, tables: object) -> Within | None:
    if within is None:
        return None
    refuse("beside --within, which adds tables until it has enough", shoes=shoes, tables=tables)
    return Within(_read_margin(within), count_of(rounds, "--rounds", MAX_ROUNDS) or _DEFAULT_MOST)


def _read_margin(within: object) -> float:
    """It is in the figure's own units, so for a high roller it may well be above 1."""
    if isinstance(within, str) and within.strip().endswith("%"):
        margin = share_of(within, "--within", "0.001 or 0.1%")
    else:
        margin = real_number(within, "--within", _WIDEST)
    if not margin:
        raise InputError(f"--within must be above 0, such as 0.001 or 0.1%, not {within!r}.")
    return margin


def _widest(job: Job, tally: Tally) -> float:
    """A figure with no interval would never get one, so the run does not wait for it."""
    return max(figure.margin or 0 for _, figure in _figures(job, tally))


def _figures(job: Job, tally: Tally) -> list[tuple[str, Estimate]]:
    """The very figures that the report will give, each with words for it."""
    seats = seat_reports(job, tally)
    if len(job.config.lineups) == 1:
        return [(f"the ev of seat {it.seat} ({it.agent})", it.adjusted_ev or it.ev) for it in seats]
    return [
        (
            f"the difference between {it.agent} and {seats[0].agent}",
            it.adjusted_difference or it.difference or Estimate(),
        )
        for it in seats[1:]
    ]
