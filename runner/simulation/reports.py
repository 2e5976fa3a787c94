"""What `simulate` and `compare` return. `statistics.py` works the figures out."""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Literal

from pitboss.agents.counting.counter import ReportedCounts
from pitboss.runner.output.results import Estimate, Result, columns, counted
from pitboss.runner.simulation.estimates import risk_for_each
from pitboss.table.games.game import ScoredBy
from pitboss.table.messages import NOT_IN_JSON
from pitboss.table.money import Limits
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules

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
    # In casino.
    edge: Estimate | None = None
    played: float | None = None
    average_bet: float | None = None
    average_bet_played: float | None = None
    n0: float | None = None
    n0_interval: Estimate | None = None
    score: float | None = None
    score_interval: Estimate | None = None
    risk_of_ruin: float | None = None
    risk_of_ruin_interval: Estimate | None = None
    # For a counter. `reported_counts` says what kind `true_counts` are, and where they end.
    index_plays: int | None = None
    true_counts: tuple[CountResult, ...] = ()
    reported_counts: ReportedCounts = field(
        default=ReportedCounts(), repr=False, metadata=NOT_IN_JSON
    )
    # With luck removed.
    adjusted_ev: Estimate | None = None
    luck: Estimate | None = None
    adjusted_edge: Estimate | None = None
    # For each rival after the first.
    difference: Estimate | None = None
    adjusted_difference: Estimate | None = None
    verdict: Verdict | None = None
    rounds_to_settle: int | None = None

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


@dataclass(frozen=True)
class Report(Result):
    """If the run ended early, `complete` is False and `error` says why."""

    game: str
    seed: int
    engine: str
    complete: bool
    error: str | None
    seconds: float
    tables: int
    shoes: int
    rounds: int
    abandoned: int
    dealer: str | None
    rules: Rules | None
    penetration: float | None
    bankroll: float | None
    limits: Limits | None
    notes: list[str]
    # These two are only for the wording.
    scored_by: ScoredBy = field(repr=False, metadata=NOT_IN_JSON)
    has_judge: bool = field(repr=False, metadata=NOT_IN_JSON)

    def to_dict(self) -> Record:
        """Without the fields that this kind of run does not fill."""
        record, idle = super().to_dict(), self._idle_fields()
        for entry in record[fields(self)[-1].name]:
            for row in (entry, *entry["true_counts"]):
                for name in idle & row.keys():
                    del row[name]
        return record

    def to_rows(self) -> list[Record]:
        """One flat row for each seat or rival. In casino it ends with the rules and penetration."""
        run = {name: getattr(self, name) for name in ("game", "seed", "rounds", "complete")}
        if self.rules:
            run |= {"rules": str(self.rules), "penetration": self.penetration}
        return [entry._row(self._idle_fields()) | run for entry in entries(self)]

    def _idle_fields(self) -> set[str]:
        idle = {"reported_counts", *(() if self.rules else CASINO_FIELDS)}
        idle |= set() if entries(self)[0].luck else LUCK_FIELDS
        return idle if isinstance(self, Comparison) else idle | COMPARE_FIELDS

    def _caption(self) -> str:
        return " ".join([f"{headline(self)}." if self.notes else headline(self), *self.notes])


@dataclass(frozen=True)
class Simulation(Report):
    """The figures for each player's seat."""

    seats: list[SeatReport]


@dataclass(frozen=True)
class Comparison(Report):
    """Each rival after the first has its `difference` from the first, and a `verdict`."""

    agents: list[SeatReport]

    def _caption(self) -> str:
        return " ".join([super()._caption(), *shared_risk(self)])


def entries(report: Report) -> list[SeatReport]:
    assert isinstance(report, Simulation | Comparison)
    return report.seats if isinstance(report, Simulation) else report.agents


def shares_wins(report: Report) -> bool:
    return report.scored_by == "shared wins"


def confidence(report: Report) -> str:
    """That of each difference's interval, such as "95%" or "98.33%"."""
    return f"{100 * (1 - risk_for_each(len(entries(report)))):.4g}%"


def shared_risk(report: Report) -> list[str]:
    rivals = len(entries(report))
    if rivals == 2:
        return []
    return [
        f"The {rivals - 1} verdicts share one 5% risk, so each difference has a "
        f"{confidence(report)} interval."
    ]


def verdict_words(rival: SeatReport, first: SeatReport) -> str:
    """Who bets more can win more and still be the worse player, so that is not called better."""
    if rival.verdict not in ("better", "worse") or rival.average_bet == first.average_bet:
        return f"is {rival.verdict}" if rival.verdict else "has no verdict"
    return f"wins {'more' if rival.verdict == 'better' else 'less'} a round"


def headline(report: Report) -> str:
    game = report.game + (f" {report.rules}" if report.rules else "")
    partial = "" if report.complete else "Partial results: "
    return f"{partial}{game}, {counted(report.rounds, 'round')}, seed {report.seed}"
