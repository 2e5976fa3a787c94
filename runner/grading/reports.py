"""What `grade` returns."""

from dataclasses import dataclass, field

from pitboss.runner.output.results import Estimate, Result, counted
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules
from pitboss.table.spots import Rivals


@dataclass(frozen=True)
class Mistake:
    """`cost` is for a bet of 1. A round that was never finished has no `replay`.

    With `counting`, `replay` plays every round since the shuffle, and so has the cards seen.
    """

    shoe: int
    round: int
    hand: list[str]
    upcard: str | None
    rivals: Rivals | None
    played: str
    best: str
    cost: float
    replay: str | None


@dataclass(frozen=True)
class Habit:
    """One mistake, however often it was made in one situation, such as "hard 16 v 10".

    In showdown the situation has the play in it too, as in "sticks while behind, on 17 or more".
    """

    situation: str
    times: int
    total_cost: float
    costliest: Mistake


@dataclass(frozen=True)
class Grade(Result):
    """`cost` is for each round. `total_cost` also has the small costs that are no mistakes."""

    game: str
    agent: str | None  # an old saved game does not say
    seed: int | None
    seat: int
    dealer: str | None
    rules: Rules | None
    counting: bool
    system: str | None  # the counter whose plays and bets were the right ones
    basis: str  # how the decisions were valued
    complete: bool
    rounds: int
    decisions: int
    ungraded: int
    mistakes: int
    wrong_bets: int | None
    total_cost: float
    cost: Estimate
    best_ev: float | None
    basic_ev: float | None
    expected_ev: Estimate | None
    costliest: list[Mistake] = field(repr=False)
    habits: list[Habit] = field(repr=False)
    notes: list[str]

    def to_rows(self) -> list[Record]:
        """One row for each of the costliest mistakes."""
        return [plain(mistake) | {"hand": " ".join(mistake.hand)} for mistake in self.costliest]

    def _caption(self) -> str:
        cost = (
            f"They cost {self.total_cost:.3f} {unit_of(self)} in {counted(self.rounds, 'round')}."
        )
        return " ".join([f"{headline(self)}: {mistakes_made(self)}.", cost, *self.notes])


def headline(grade: Grade) -> str:
    facts = [f"{grade.agent or f'Seat {grade.seat}'} in {grade.game}", grade.rules]
    facts += [None if grade.seed is None else f"seed {grade.seed}"]
    text = ", ".join(str(fact) for fact in facts if fact)
    return text if grade.complete else f"{text} (incomplete)"


def mistakes_made(grade: Grade) -> str:
    made = f"{counted(grade.mistakes, 'mistake')} in {counted(grade.decisions, 'decision')}"
    if grade.wrong_bets is None:
        return made
    return f"{made} and {counted(grade.wrong_bets, 'wrong bet')}, by {grade.system}"


def unit_of(grade: Grade) -> str:
    return "units" if grade.dealer else "wins"
