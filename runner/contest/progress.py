"""What a process that deals tells of its entrants, now and then and at the end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from pitboss.runner.contest.reports import Disqualification
from pitboss.runner.grading.reports import Habit
from pitboss.runner.output.results import Estimate


@dataclass(frozen=True)
class Form:
    """How an entrant has done.

    A *block* is a part of the contest that is independent of all others. Within one, entrants may
    share cards or take wins from each other, so they are compared block by block.
    """

    agent: str
    score: Estimate
    blocks: Mapping[int, tuple[int, float]]  # the rounds and the winnings in each
    bets_vary: bool = False
    average_bet: float | None = None

    @property
    def rounds(self) -> int:
        return sum(rounds for rounds, _ in self.blocks.values())

    def as_a_share(self) -> "Form":
        """With its interval held between 0 and 1."""
        score = self.score
        if score.low is None or score.high is None:
            return self
        return replace(self, score=Estimate(score.value, max(score.low, 0.0), min(score.high, 1.0)))


@dataclass(frozen=True)
class Habits:
    """From an entrant's first decisions. `basis` says how they were valued."""

    decisions: int
    basis: str
    has_costs: bool
    habits: list[Habit]
    other_mistakes: int  # from which no advice follows


@dataclass(frozen=True)
class Exit:
    """A disqualification for the organiser, and the same for a report, if there is to be one."""

    private: Disqualification
    public: Disqualification | None


@dataclass(frozen=True)
class Progress:
    """`habits` come only at the end. For an entrant with none, they give the reason in words."""

    forms: list[Form]
    exits: list[Exit]
    habits: Mapping[str, Habits | str]
    players: int
    share_done: float
