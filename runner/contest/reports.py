"""What `tournament` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pitboss.runner.grading.reports import Habit
from pitboss.runner.output.results import Estimate, Result, columns, listed
from pitboss.table.games.game import ScoredBy
from pitboss.table.messages import NOT_IN_JSON
from pitboss.table.money import Limits
from pitboss.table.records import Record
from pitboss.table.rules import Rules

DECISIONS_GRADED = 1_000
_MOST_NAMES = 5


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
class Habits:
    """From an entrant's first decisions. `basis` says how they were valued."""

    decisions: int
    basis: str
    has_costs: bool
    habits: list[Habit]


@dataclass(frozen=True)
class Tournament(Result):
    """The standings, best first. `complete` is False for a contest that ended early."""

    game: str
    seed: int
    complete: bool
    standings: list[Standing]
    disqualified: list[Disqualification]
    unfinished: list[str]  # who has no standing yet, nor is out
    players: int
    rules: Rules | None
    limits: Limits | None
    budget: float | None
    notes: list[str]
    # The rest is for the reports.
    scored_by: ScoredBy = field(repr=False, metadata=NOT_IN_JSON)
    is_luck_removed: bool = field(repr=False, metadata=NOT_IN_JSON)
    command: str = field(repr=False, compare=False, metadata=NOT_IN_JSON)

    def to_rows(self) -> list[Record]:
        """One row for each entrant. The disqualified and the unfinished come last, with no rank."""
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
        return ranked + out + [blank | {"agent": name} for name in self.unfinished]

    def _caption(self) -> str:
        return " ".join([f"{title(self)}. The score is {score_words(self)}.", *self.notes])


def title(result: Tournament) -> str:
    game = result.game + (f" {result.rules}" if result.rules else "")
    return f"{'' if result.complete else 'Partial results: '}{game} tournament, seed {result.seed}"


def is_share(result: Tournament) -> bool:
    return result.scored_by == "shared wins"


def score_words(result: Tournament) -> str:
    shares = f"the share of the wins at tables of {result.players}"
    score = shares if is_share(result) else "units won a round"
    return score + (", with luck removed" if result.is_luck_removed else "")


def close_calls(standings: list[Standing]) -> Iterator[str]:
    """Each tie once: in a group that is all tied, or else from the side of the higher score."""
    names = [standing.agent for standing in standings]
    ties = {standing.agent: {standing.agent, *standing.tied_with} for standing in standings}
    told: set[str] = set()
    for place, agent in enumerate(names):
        group = [name for name in names[place:] if name in ties[agent]]
        if len(group) == 1 or told.issuperset(group):
            continue
        if all(ties[name].issuperset(group) for name in group):
            told = set(group)
            yield _some(group, names)
        else:
            yield f"{agent} against {_some(group[1:], names)}"


def _some(group: list[str], names: list[str]) -> str:
    is_unbroken = names.index(group[-1]) - names.index(group[0]) == len(group) - 1
    if len(group) <= _MOST_NAMES:
        return listed(group, "and")
    return f"{'the' if is_unbroken else 'some'} {len(group)} from {group[0]} down to {group[-1]}"
