"""What `tournament` returns, and the words that all its reports share."""

from dataclasses import dataclass, field

from pitboss.runner.output.results import Estimate, Result, columns, counted, listed
from pitboss.table.games.game import ScoredBy
from pitboss.table.messages import NOT_IN_JSON
from pitboss.table.money import Limits
from pitboss.table.records import Record
from pitboss.table.rules import Rules


@dataclass(frozen=True)
class Standing:
    """`rank` is 1 plus the number of entrants that are shown to be better.

    `worst_rank` is the number of standings, less those that it is shown to beat.
    """

    rank: int
    worst_rank: int
    agent: str
    rounds: int
    score: Estimate
    tied_with: list[str]


@dataclass(frozen=True)
class Disqualification:
    """`details` has any traceback, and the end of the bot's standard error.

    In a published result it says instead how to run the `replay`, or why there is none.
    """

    agent: str
    reason: str
    replay: str
    details: str = ""


@dataclass(frozen=True)
class PassedOver:
    """A submission that gave no entrant."""

    agent: str
    reason: str


@dataclass(frozen=True)
class Tournament(Result):
    """The standings, best first. `complete` is False for a contest that ended early."""

    game: str
    seed: int
    complete: bool
    error: str | None  # which ended it early
    standings: list[Standing]
    disqualified: list[Disqualification]
    passed_over: list[PassedOver]
    unfinished: list[str]  # who has no standing yet, nor is out
    players: int
    against: list[str]  # who filled the other seats, unless the entrants met each other
    dealer: str | None
    match: int  # the same agents stayed at a table for at least this many rounds
    rules: Rules | None
    limits: Limits | None
    budget: float | None
    notes: list[str]
    # The rest is for the reports.
    scored_by: ScoredBy = field(repr=False, metadata=NOT_IN_JSON)
    is_luck_removed: bool = field(repr=False, metadata=NOT_IN_JSON)

    def to_rows(self) -> list[Record]:
        """One row for each entrant, and each that was passed over. Those with no rank come last."""
        rows: list[Record] = [
            {
                "rank": standing.rank,
                "worst_rank": standing.worst_rank,
                "agent": standing.agent,
                "rounds": standing.rounds,
                **columns("score", standing.score),
                "tied_with": ", ".join(standing.tied_with),
            }
            for standing in self.standings
        ]
        rows += [{"agent": it.agent, "disqualified": it.reason} for it in self.disqualified]
        rows += [{"agent": name} for name in self.unfinished]
        rows += [{"agent": it.agent, "passed_over": it.reason} for it in self.passed_over]
        names = "rank agent rounds score score_low score_high tied_with disqualified"
        blank = dict.fromkeys([*names.split(), "worst_rank", "passed_over"])
        run = {"game": self.game, "seed": self.seed, "complete": self.complete}
        return [blank | row | run for row in rows]

    def _caption(self) -> str:
        facts = f"{title(self)}. The score is {score_words(self)}. {terms_words(self)}"
        return " ".join([facts, *self.notes])


def title(result: Tournament) -> str:
    game = result.game + (f" {result.rules}" if result.rules else "")
    return f"{'' if result.complete else 'Partial results: '}{game} tournament, seed {result.seed}"


def is_share(result: Tournament) -> bool:
    return result.scored_by == "shared wins"


def score_words(result: Tournament) -> str:
    shares = f"the share of the wins at tables of {result.players}"
    score = shares if is_share(result) else "units won a round"
    return score + (", with luck removed" if result.is_luck_removed else "")


def terms_words(result: Tournament) -> str:
    """Whom the entrants met, and for how long."""
    met = list(result.against)
    if met[1:] and len(set(met)) == 1:
        met = [f"{met[0]} in each other seat"]
    if result.dealer:
        met.append(f"the dealer {result.dealer}")
    whom = f"Each entrant meets {listed(met, 'and')}" if met else "The entrants meet each other"
    limits = f" The limits are {result.limits}." if result.limits else ""
    return f"{whom}, in matches of at least {counted(result.match, 'round')}.{limits}"


def ranks(standing: Standing, dash: str = "\N{EN DASH}") -> str:
    is_settled = standing.rank == standing.worst_rank
    return str(standing.rank) if is_settled else f"{standing.rank}{dash}{standing.worst_rank}"
