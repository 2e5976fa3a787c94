"""What `indices` returns."""

from dataclasses import dataclass, field

from pitboss.agents.counting.count import Count
from pitboss.runner.results.tabular import Tabular
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules

METHOD = (
    "Each action's exact value in each hand, and its effects of removal, are regressed on the "
    "tags. An index is the count at which changing gains most over a whole shoe. Gains are "
    "estimates from the same sums."
)


@dataclass(frozen=True)
class IndexPlay:
    """`gain` is the units a round that it adds at the counter's own bets. An ace is 11."""

    hand: str
    upcard: int
    action: str
    index: int
    below: bool
    gain: float


@dataclass(frozen=True)
class Indices(Tabular):
    """`count` is the counter with these plays, ready to be an agent.

    `whole_gain` is that of every play, whether listed or not, and leaves out insurance.
    """

    agent: str
    rules: Rules
    penetration: float
    effects_of_removal: dict[str, float]
    betting_correlation: float
    betting_correlation_with_aces: float | None  # given an ace side count
    playing_efficiency: float
    insurance_correlation: float
    insure: int | None
    insurance_gain: float
    whole_gain: float
    plays: list[IndexPlay] = field(repr=False)
    count: Count = field(repr=False)
    notes: list[str]
    method: str = field(default=METHOD, repr=False)

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        return {name: plain(value) for name, value in vars(self).items() if name != "count"}

    def to_rows(self) -> list[Record]:
        """One row for each play, by falling gain."""
        game = {"rules": str(self.rules), "penetration": self.penetration}
        return [plain(play) | game for play in self.plays]

    def _caption(self) -> str:
        insurance = "never insure" if self.insure is None else f"insure from {self.insure:+}"
        return " ".join([f"{self.agent} under {self.rules}: {insurance}.", *self.notes])
