"""What `grade` returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pitboss.runner.output.results import Estimate, Result, counted
from pitboss.table.messages import NOT_IN_JSON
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
    cost: float | None  # which is not known against rivals who are not
    replay: str | None


@dataclass(frozen=True)
class Habit:
    """One mistake, however often it was made in one situation, such as "hard 16 v 10".

    In showdown the situation has the play in it too, as in "sticks while behind, on 17 or more".
    """

    situation: str
    times: int
    total_cost: float | None
    costliest: Mistake

    def joined(self, other: "Habit") -> "Habit":
        cost = None if self.total_cost is None else self.total_cost + (other.total_cost or 0)
        worst = max(self.costliest, other.costliest, key=lambda mistake: mistake.cost or 0)
        return Habit(self.situation, self.times + other.times, cost, worst)


def worst_first(habits: Iterable[Habit]) -> list[Habit]:
    """By their cost, or where that is not known by how often they came."""
    return sorted(habits, key=lambda it: -(it.times if it.total_cost is None else it.total_cost))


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
    error: str | None  # why it is not complete
    rounds: int
    decisions: int
    ungraded: int
    mistakes: int
    wrong_bets: int | None
    total_cost: float | None
    cost: Estimate | None
    best_ev: float | None
    basic_ev: float | None
    expected_ev: Estimate | None
    costliest: list[Mistake] = field(repr=False)
    habits: list[Habit] = field(repr=False)
    notes: list[str]
    all_mistakes: list[Mistake] = field(repr=False, metadata=NOT_IN_JSON)

    def to_rows(self) -> list[Record]:
        """One row for each mistake, the costliest first."""
        return list(map(_row_of, self.all_mistakes))

    def _rows_shown(self) -> list[Record]:
        return list(map(_row_of, self.costliest))

    def _caption(self) -> str:
        facts = [f"{headline(self)}: {mistakes_made(self)}."]
        if self.total_cost is not None:
            rounds = counted(self.rounds, "round")
            facts.append(f"They cost {self.total_cost:.3f} {unit_of(self)} in {rounds}.")
        if self.mistakes > len(self.costliest):
            facts.append(f"These are the first {len(self.costliest)}, and to_rows() has them all.")
        return " ".join([*facts, *self.notes])


def _row_of(mistake: Mistake) -> Record:
    row: Record = plain(mistake)
    return row | {"hand": " ".join(mistake.hand)}


def headline(grade: Grade) -> str:
    facts = [f"{grade.agent or f'Seat {grade.seat}'} in {grade.game}", grade.rules]
    facts += [None if grade.seed is None else f"seed {grade.seed}"]
    text = ", ".join(str(fact) for fact in facts if fact)
    return text if grade.complete else f"{text} (incomplete)"


def mistakes_made(grade: Grade) -> str:
    if grade.total_cost is None:
        return (
            f"{counted(grade.mistakes, 'sure mistake')} in {counted(grade.decisions, 'decision')}"
        )
    among = counted(grade.decisions, "decision")
    if grade.cost is None:
        among = f"the {grade.decisions - grade.ungraded:,} of {among} that could be graded"
    made = f"{counted(grade.mistakes, 'mistake')} in {among}"
    if grade.wrong_bets is None:
        return made
    return f"{made} and {counted(grade.wrong_bets, 'wrong bet')}, by {grade.system}"


def unit_of(grade: Grade) -> str:
    return "units" if grade.dealer else "wins"
