"""A job is some tables and how much each plays. An engine plays it, or a batch of it."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pitboss.authorship import is_built_in
from pitboss.runner.bots.specs import dealer_for
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.judges import judge_of
from pitboss.runner.simulation.inputs import MAX_ROUNDS, MAX_SHOES, MAX_TABLES
from pitboss.runner.simulation.scores import Scorekeeper
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import Tally
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.luck import Yardstick

# Takes all of an engine's results so far, so each post replaces the one before.
Post = Callable[[Tally], None]
Progress = Callable[[int, float], None]  # takes the rounds so far, and the share done
POST_SECONDS = 0.2
# A little above the average, so that a share of one shoe's rounds seldom needs a second shoe.
_CARDS_A_HAND = 3.05
_USUAL_CARDS_A_HAND = 2.75


@dataclass(frozen=True)
class Batch:
    """The unit of work for a thread, a process or a cluster's task."""

    tables: range
    concurrency: int | None


@dataclass(frozen=True)
class Job:
    """Each table plays whole shoes until it has played both `shoes` and `rounds` rounds."""

    config: TableConfig
    tables: range
    shoes: range
    rounds: int
    concurrency: int | None = None  # the most tables alive at once, if not the engine's default
    must_overlap: bool = False  # because the user gave --concurrency
    luck: Yardstick | None = None  # if that is to be measured

    @property
    def most_batches(self) -> int:
        return min(len(self.tables), self.concurrency or len(self.tables))

    @property
    def expected_hands(self) -> int:
        """Roughly how many hands will be played, the dealer's included."""
        rounds = max(self.rounds, len(self.shoes) * rounds_a_shoe(self.config.game))
        return len(self.tables) * rounds * len(self.config.factories)

    def note_overshoot(
        self, asked: int, advice: str = " With fewer --tables it plays fewer."
    ) -> None:
        """Leave a note if whole shoes will pass the rounds asked for by half."""
        usual = rounds_a_shoe(self.config.game, _USUAL_CARDS_A_HAND)
        likely = len(self.tables) * usual * math.ceil(self.rounds / (usual - (usual > 1) / 2))
        if likely >= 1.5 * asked:
            leave_note(
                f"This will play about {float(f'{likely:.2g}'):,.0f} rounds, not {asked:,}, "
                f"because each table plays whole shoes.{advice if len(self.tables) > 1 else ''}"
            )

    def batches(self, count: int, at_once: int) -> list[Batch]:
        """Deal the tables into `count` batches, of which `at_once` will be played at a time."""
        concurrency = self.concurrency and self.concurrency // at_once
        return [Batch(self.tables[first::count], concurrency) for first in range(count)]

    def only(self, batch: Batch) -> Job:
        return replace(self, tables=batch.tables, concurrency=batch.concurrency)

    def scorekeeper(self) -> Scorekeeper:
        config = self.config
        return Scorekeeper(config.rows, self.luck, config.hands, config.may_learn)

    def share_done(self, rounds: int, shoes: float) -> float:
        """Roughly how far along the job is, from 0 to 1."""
        if not self.rounds:
            return shoes / (len(self.tables) * len(self.shoes))
        overshoot = (rounds_a_shoe(self.config.game) - 1) / 2
        return min(1.0, rounds / (len(self.tables) * (self.rounds + overshoot)))


class Engine(ABC):
    """Plays one job in the thread that calls it."""

    def __init__(self, job: Job, post: Post) -> None:
        self.job = job
        self.post = post

    @abstractmethod
    def play(self) -> None:
        """Play, posting now and then and at the end. Raises whatever ends the job early."""

    @abstractmethod
    def stop(self, reason: BaseException) -> None:
        """End the job soon. Any thread may call this."""


NewEngine = Callable[[Job, Post], Engine]


def rounds_a_shoe(game: GameConfig, cards_a_hand: float = _CARDS_A_HAND) -> int:
    """A low estimate. It ignores the agents, so that all agents meet the same tables."""
    hands = game.players + game.has_dealer
    return max(1, int(game.cut / (cards_a_hand * hands)))


_EARLIER_JOBS = -1  # their slot on a scoreboard, which no batch has


class Scoreboard:
    """A batch that is played again overwrites its own slot, so nothing is counted twice."""

    may_grow = False

    def __init__(self, job: Job, progress: Progress | None) -> None:
        self.tables = job.tables  # those of all the run's jobs so far
        self._job = job
        self._progress = progress
        self._latest: dict[int, Tally] = {}

    def post(self, batch: int, tally: Tally) -> None:
        self._latest[batch] = tally
        if self._progress:
            tallies = list(self._latest.values())
            rounds = sum(tally.rounds for tally in tallies)
            shoes = sum(tally.shoes - tally.unfinished_shoes / 2 for tally in tallies)
            self._progress(rounds, self._share_done(rounds, shoes))

    def next_job(self) -> Job | None:
        """What the run goes on to, once its last job has ended and has been posted."""
        return None

    def jobs(self) -> Iterator[Job]:
        """Each job in turn, for a caller who plays it with new engines, in the same slots."""
        job: Job | None = self._job
        while job:
            yield job
            self._latest = {_EARLIER_JOBS: self.total()}
            job = self.next_job()

    def start_again(self) -> None:
        self.tables, self._latest = self._job.tables, {}

    def total(self) -> Tally:
        return Tally.merged(list(self._latest.values()), len(self._job.config.scored))

    def _share_done(self, rounds: int, shoes: float) -> float:
        return self._job.share_done(rounds, shoes)


DEFAULT_ROUNDS = 50_000
DEFAULT_TABLES = 100
DEFAULT_PROGRAMS = 4  # running at once, unless two tables need more


def read_job(
    config: TableConfig,
    rounds: object,
    shoes: object = None,
    tables: object = None,
    concurrency: object = None,
) -> Job:
    if rounds is not None:
        refuse("beside --rounds: give one or the other", shoes=shoes)
    shoes, tables = count_of(shoes, "--shoes", MAX_SHOES), count_of(tables, "--tables", MAX_TABLES)
    rounds = 0 if shoes else count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS
    enough = DEFAULT_TABLES if shoes else math.ceil(rounds / rounds_a_shoe(config.game))
    tables = tables or min(DEFAULT_TABLES, enough)
    if (shoes or 1) * tables > MAX_SHOES:
        raise InputError(f"--shoes times --tables must be at most {MAX_SHOES:,}.")
    asked = count_of(concurrency, "--concurrency", MAX_TABLES)
    for_programs = max(2, DEFAULT_PROGRAMS // config.programs) if config.programs else None
    numbers = range(1, tables + 1), range(1, (shoes or 1) + 1)
    return Job(config, *numbers, -(-rounds // tables), asked or for_programs, asked is not None)


def read_luck(config: TableConfig, purpose: str = "--remove-luck") -> Yardstick:
    """Any yardstick is fair, and one that fits the dealer is sharp."""
    game, dealer = config.game, config.dealer
    if dealer and not is_built_in(dealer.strategy):  # a user's is not to be asked in advance
        dealer = dealer_for(None, game)
    return judge_of(game, purpose)(game, dealer and dealer.strategy).yardstick()
