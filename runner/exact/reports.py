"""What `odds` and `chart` return."""

from dataclasses import dataclass, field

from pitboss.runner.judges.judge import SeatOdds
from pitboss.runner.output.results import Result, Tabular
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

# A chart looks the same in the terminal and in a picture.
CODE_COLOURS = {"H": "#f28b82", "S": "#fde293", "D": "#81c995", "P": "#8ab4f8", "R": "#d7d7d7"}
CODE_LEGEND = (
    "H hit, S stand, D double, P split, R surrender.",
    "A second letter is the play where the first is not legal.",
)
INDEX_LEGEND = "A play with a number takes over from that count up."
Codes = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Odds(Result):
    """Exact figures for the first round of a shoe. Those that were not asked for are None."""

    game: str
    dealer: str | None
    agent: str | None = None
    rules: Rules | None = None
    win: float | None = None
    push: float | None = None
    loss: float | None = None
    winning_totals: dict[int, float] | None = None
    ev: float | None = None
    hand: str | None = None
    actions: dict[Action, float] | None = None
    deck: str | None = None
    seats: list[SeatOdds] | None = None
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> Record:
        """Without the figures that were not asked for."""
        return {name: value for name, value in super().to_dict().items() if value not in (None, [])}

    def to_rows(self) -> list[Record]:
        """One row for each action of a hand or each seat of a showdown, or else a single row."""
        if self.seats:
            return [plain(seat) for seat in self.seats]
        if self.actions:
            return [{"action": str(action), "ev": ev} for action, ev in self.actions.items()]
        left_out = ("winning_totals", "notes")
        return [{name: value for name, value in self.to_dict().items() if name not in left_out}]


@dataclass(frozen=True)
class Difference:
    """A cell that is not basic strategy. `cost` is what it alone loses a round, in units."""

    hand: str
    upcard: str
    play: str
    basic: str
    cost: float


@dataclass(frozen=True)
class ChartReport(Tabular):
    """`cells["hard 16"]["10"]` is a code such as "Rh". The differences come costliest first.

    In duel, what `basic_ev` and the differences call basic is `best`.
    """

    agent: str
    game: str
    rules: Rules | None
    cells: Codes = field(repr=False)
    ev: float
    basic_ev: float
    differences: list[Difference] = field(repr=False)
    notes: list[str]

    def to_rows(self) -> list[Record]:
        """One row for each hand, with a column for each upcard."""
        return [{"hand": hand, **codes} for hand, codes in self.cells.items()]

    def _caption(self) -> str:
        return f"{self.agent} {self._setting()}: {self.ev:+.3%} a round"

    def _setting(self) -> str:
        return f"under {self.rules}" if self.rules else f"in {self.game}"

    def _standard(self) -> str:
        return "basic" if self.rules else "best"

    def _summary(self) -> str:
        return f"Exact expectation: {self.ev:+.4%}"


@dataclass(frozen=True)
class CounterChart(ChartReport):
    """A cell such as "H S+4" has the play at low counts, then each that takes over, and its index.

    `ev` and `differences` are for the plays at the count that a shoe starts with.
    """

    insure: int | None
    bets: dict[int, int]

    def _caption(self) -> str:
        return f"{self.agent} under {self.rules}. {self._summary()} {INDEX_LEGEND}"

    def _summary(self) -> str:
        return "Never insure." if self.insure is None else f"Insure from {self.insure:+}."
