"""One seat's, or one rival's, figures. `statistics.py` works them out."""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Literal

from pitboss.agents.counting.counter import ReportedCounts
from pitboss.runner.results.estimates import NO_GAP, Estimate, columns
from pitboss.table.records import Record, plain

Verdict = Literal["better", "worse", "too close to call"]

# The fields that only some runs fill.
CASINO_FIELDS = {"edge", "average_bet", "n0", "score", "risk_of_ruin", "true_counts", "played"}
CASINO_FIELDS |= {"average_bet_played", "n0_interval", "score_interval", "risk_of_ruin_interval"}
CASINO_FIELDS |= {"adjusted_edge", "index_plays"}
COMPARE_FIELDS = {"difference", "verdict", "rounds_to_settle", "adjusted_difference"}
LUCK_FIELDS = {"adjusted_ev", "luck", "adjusted_edge", "adjusted_difference"}


@dataclass(frozen=True)
class CountResult:
    """The rounds that began at one count, and what a bet of 1 wins there."""

    true_count: int
    rounds: int
    share: float
    edge: Estimate
    adjusted_edge: Estimate | None = None


@dataclass(frozen=True)
class SeatReport:
    """Rates and edges are fractions, from the player's side. See docs/statistics.md."""

    seat: int
    agent: str
    wins: int
    pushes: int
    losses: int
    net: Fraction
    winning_totals: dict[int, int]
    win_rate: Estimate
    push_rate: Estimate
    loss_rate: Estimate
    ev: Estimate
    sd: float | None
    edge: Estimate | None = None
    average_bet: float | None = None
    n0: float | None = None
    score: float | None = None
    risk_of_ruin: float | None = None
    true_counts: tuple[CountResult, ...] = ()
    difference: Estimate | None = None
    verdict: Verdict | None = None
    rounds_to_settle: int | None = None
    played: float | None = None
    average_bet_played: float | None = None
    n0_interval: Estimate | None = None
    score_interval: Estimate | None = None
    risk_of_ruin_interval: Estimate | None = None
    adjusted_ev: Estimate | None = None
    luck: Estimate | None = None
    adjusted_edge: Estimate | None = None
    adjusted_difference: Estimate | None = None
    # What kind `true_counts` are, and where they end. This is for labels, and not in the JSON.
    reported_counts: ReportedCounts = field(default=ReportedCounts(), repr=False)
    index_plays: int | None = None  # how many a counter makes

    def _never_differed(self) -> bool:
        return self.difference == NO_GAP

    def _row(self, leave_out: set[str]) -> Record:
        row: Record = {}
        for entry in fields(self):
            name, value = entry.name, getattr(self, entry.name)
            if name in (*leave_out, "winning_totals", "true_counts"):
                continue
            if "Estimate" in str(entry.type):
                row |= columns(name.removesuffix("_interval"), value)
            else:
                row[name] = plain(value)
        return row
