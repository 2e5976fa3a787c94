"""What `tournament` returns."""

from dataclasses import dataclass, field

from pitboss.runner.results.estimates import Estimate, columns
from pitboss.runner.results.tabular import Tabular
from pitboss.table.games import GAMES
from pitboss.table.money import Limits
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules


@dataclass(frozen=True)
class Standing:
    """`rank` is 1 plus the number of entrants shown to be better."""

    rank: int
    agent: str
    rounds: int
    score: Estimate
    tied_with: list[str]


@dataclass(frozen=True)
class Disqualification:
    """`details` has any traceback, and the end of the bot's standard error."""

    agent: str
    reason: str
    replay: str
    details: str = ""


@dataclass(frozen=True)
class Tournament(Tabular):
    """The standings, best first. `complete` is False for a contest that ended early."""

    game: str
    seed: int
    complete: bool
    standings: list[Standing]
    disqualified: list[Disqualification]
    players: int
    rules: Rules | None
    limits: Limits | None
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        record: Record = plain(self)
        return record

    def to_rows(self) -> list[Record]:
        """One row for each entrant. The disqualified come last, with no rank."""
        ranked: list[Record] = [
            {
                "rank": standing.rank,
                "agent": standing.agent,
                "rounds": standing.rounds,
                **columns("score", standing.score),
                "tied_with": ", ".join(standing.tied_with),
                "disqualified": None,
            }
            for standing in self.standings
        ]
        names = "rank agent rounds score score_low score_high tied_with disqualified"
        blank = dict.fromkeys(names.split())
        out = [blank | {"agent": d.agent, "disqualified": d.reason} for d in self.disqualified]
        return ranked + out

    def _caption(self) -> str:
        return " ".join([f"{title(self)}. The score is {score_words(self)}.", *self.notes])


def title(result: Tournament) -> str:
    game = result.game + (f" {result.rules}" if result.rules else "")
    return f"{'' if result.complete else 'Partial results: '}{game} tournament, seed {result.seed}"


def is_share(result: Tournament) -> bool:
    return GAMES[result.game].scored_by == "shared wins"


def score_words(result: Tournament) -> str:
    if is_share(result):
        return f"the share of the wins at tables of {result.players}"
    return "units won a round, with luck removed"
