"""What `indices` and `bets` return."""

from dataclasses import dataclass, field, fields

from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import ReportedCounts
from pitboss.runner.output.results import Estimate, Result, columns
from pitboss.table.messages import NOT_IN_JSON
from pitboss.table.money import Limits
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
class Indices(Result):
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
    count: Count = field(repr=False, metadata=NOT_IN_JSON)
    notes: list[str]
    method: str = field(default=METHOD, repr=False)

    def to_rows(self) -> list[Record]:
        """One row for each play, by falling gain."""
        game = {"rules": str(self.rules), "penetration": self.penetration}
        return [plain(play) | game for play in self.plays]

    def _caption(self) -> str:
        insurance = "never insure" if self.insure is None else f"insure from {self.insure:+}"
        return " ".join([f"{self.agent} under {self.rules}: {insurance}.", *self.notes])


@dataclass(frozen=True)
class BetAtCount:
    """The rounds that began at one count. `edge` and `sd` are for one hand and a bet of 1."""

    count: int
    share: float
    edge: Estimate
    sd: float
    bet: int
    money: float | None = None  # the bet, at the unit


@dataclass(frozen=True)
class Bets(Result):
    """`count` is the counter with these bets, ready to be an agent.

    `ev` and `sd` are units for each round dealt, on all the `hands` together. The hourly figures
    and both bankrolls are money, and `bankroll_needed` is for a risk of ruin of `risk`. A game that
    loses has no `score` or `n0`, and no `unit` is picked for it.
    """

    # The counter.
    agent: str
    index_plays: int
    count: Count = field(repr=False, metadata=NOT_IN_JSON)
    reported_counts: ReportedCounts = field(repr=False, metadata=NOT_IN_JSON)
    # The game, and how it is played.
    rules: Rules
    penetration: float
    players: int
    limits: Limits
    limits_in_money: tuple[float, float] | None
    spread: Limits | None
    hands: int
    leave: int | None
    # The run.
    seed: int
    engine: str
    rounds: int
    # The money.
    unit: float | None
    chip: float | None  # if the unit was to be picked
    bankroll: float | None
    risk: float
    per_hour: float
    hours: float | None
    # The figures.
    counts: list[BetAtCount] = field(repr=False)
    played: float
    average_bet: float
    ev: Estimate
    sd: float
    score: Estimate | None
    n0: Estimate | None
    hourly: Estimate
    hourly_sd: float | None
    risk_of_ruin: Estimate | None
    trip_ruin: Estimate | None
    bankroll_needed: Estimate | None
    notes: list[str]

    def to_rows(self) -> list[Record]:
        """One flat row for each count. Each ends with the figures of the whole game."""
        game = _flat(self, ("count", "reported_counts", "counts", "notes", "limits_in_money"))
        game["round_sd"] = game.pop("sd")
        return [_flat(at, ()) | game for at in self.counts]

    def _caption(self) -> str:
        title = f"{self.agent} under {self.rules}."
        return " ".join([title, verdict(self), *assumptions(self), *self.notes])


def _flat(result: Bets | BetAtCount, leave_out: tuple[str, ...]) -> Record:
    row: Record = {}
    for entry in (entry for entry in fields(result) if entry.name not in leave_out):
        name, value = entry.name, getattr(result, entry.name)
        if "Estimate" in str(entry.type):
            row |= columns(name, value)
        else:
            row[name] = str(value) if isinstance(value, Limits | Rules) else value
    return row


def verdict(result: Bets) -> str:
    ev, bets = result.ev, f"bets of {result.spread}" if result.spread else "these bets"
    if not result.played or (ev.high is not None and ev.high <= 0):
        return f"This game cannot be beaten with {bets}."
    if ev.low is None or ev.low <= 0:
        return "This run cannot tell a win from a loss. The game may not be beatable."
    return f"It wins {result.hourly.value:,.2f} an hour, with a unit of {result.unit:,g}."


def assumptions(result: Bets) -> list[str]:
    lines = []
    if result.hands > 1:
        lines.append(
            f"Each bet is made on each of {result.hands} hands. The win is theirs together."
        )
    if result.leave is not None:
        lines.append(
            f"It leaves at a count of {result.leave} or less. This assumes a fresh shoe at once."
        )
    return lines
