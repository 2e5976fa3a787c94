"""What `simulate` and `compare` return."""

from dataclasses import dataclass, field, fields

from pitboss.runner.results.seats import CASINO_FIELDS, COMPARE_FIELDS, LUCK_FIELDS, SeatReport
from pitboss.runner.results.tabular import Tabular
from pitboss.table.games.game import ScoredBy
from pitboss.table.money import Limits
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules


@dataclass(frozen=True)
class Report(Tabular):
    """`complete` is False for the partial results of a run that ended early."""

    game: str
    seed: int
    engine: str
    complete: bool
    seconds: float
    tables: int
    shoes: int
    rounds: int
    abandoned: int
    dealer: str | None
    rules: Rules | None
    penetration: float | None
    bankroll: float | None
    limits: Limits | None = field(default=None, kw_only=True)
    notes: list[str] = field(default_factory=list, kw_only=True)

    # These two are only for the wording.
    scored_by: ScoredBy = field(default="money", kw_only=True, repr=False)
    has_judge: bool = field(default=True, kw_only=True, repr=False)

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        record: Record = plain(self)
        idle = self._idle_fields()
        del record["scored_by"], record["has_judge"]
        for entry in record[fields(self)[-1].name]:
            for row in (entry, *entry["true_counts"]):
                for name in idle & row.keys():
                    del row[name]
        return record

    def to_rows(self) -> list[Record]:
        """One flat row for each seat or rival. In casino it ends with the rules and penetration."""
        game = {"rules": str(self.rules), "penetration": self.penetration} if self.rules else {}
        return [entry._row(self._idle_fields()) | game for entry in entries(self)]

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


def entries(report: Report) -> list[SeatReport]:
    assert isinstance(report, Simulation | Comparison)
    return report.seats if isinstance(report, Simulation) else report.agents


def shares_wins(report: Report) -> bool:
    return report.scored_by == "shared wins"


def verdict_words(rival: SeatReport, first: SeatReport) -> str:
    """Who bets more can win more and still be the worse player, so that is not called better."""
    if rival.verdict not in ("better", "worse") or rival.average_bet == first.average_bet:
        return f"is {rival.verdict}" if rival.verdict else "has no verdict"
    return f"wins {'more' if rival.verdict == 'better' else 'less'} a round"


def headline(report: Report) -> str:
    game = report.game + (f" {report.rules}" if report.rules else "")
    partial = "" if report.complete else "Partial results: "
    return f"{partial}{game}, {counted(report.rounds, 'round')}, seed {report.seed}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
