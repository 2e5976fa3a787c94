"""What `simulate` and `compare` return."""

from dataclasses import dataclass, fields

from pitboss.runner.results.seats import CASINO_FIELDS, COMPARE_FIELDS, SeatReport
from pitboss.runner.results.tabular import Tabular
from pitboss.table.games.registry import GAMES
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

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        record: Record = plain(self)
        for entry in record[fields(self)[-1].name]:
            for name in self._idle_fields():
                del entry[name]
        return record

    def to_rows(self) -> list[Record]:
        """One flat row for each seat or rival."""
        return [entry._row(self._idle_fields()) for entry in entries(self)]

    def _idle_fields(self) -> tuple[str, ...]:
        idle: tuple[str, ...] = () if self.rules else CASINO_FIELDS
        return idle if isinstance(self, Comparison) else idle + COMPARE_FIELDS

    def _caption(self) -> str:
        return headline(self)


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
    return GAMES[report.game].scored_by == "shared wins"


def headline(report: Report) -> str:
    game = report.game + (f" {report.rules}" if report.rules else "")
    partial = "" if report.complete else "Partial results: "
    return f"{partial}{game}, {counted(report.rounds, 'round')}, seed {report.seed}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
