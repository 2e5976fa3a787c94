"""The runs behind `bets`: one to choose the bets, and one that grows until it is sharp enough."""

import math
from dataclasses import replace

from pitboss.agents.counting.playbook import Playbook
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import caller
from pitboss.runner.counting.betting import measured
from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.estimates import Z, wilson
from pitboss.runner.simulation.inputs import MAX_ROUNDS
from pitboss.runner.simulation.job import Job, Scoreboard, read_job, read_luck
from pitboss.runner.simulation.parallel.placement import Placement
from pitboss.runner.simulation.precision import Goal, GrowingScoreboard
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import Tally
from pitboss.table.money import CHIPS

# SCORE goes with the square of `ev`, so this margin on `ev` keeps that on SCORE inside 5%.
_SHARP = 0.023
_MORE_THAN_ENOUGH = 1.15  # for advice, which should not have to be taken twice
# What the default may spend, in rounds for a lone player. Each is 10 to 15 seconds' work.
_COMPILED_ROUNDS, _AGENT_ROUNDS = 24_000_000, 60_000
_PART_FOR_CHOOSING, _PART_AT_FIRST = 8, 3
_TABLES_APART = 1000  # a run starts with up to 100, and may grow to about three times as many
# Trips are played until there are enough, or the rounds are spent. No other run has their tables.
_ENOUGH_TRIPS, _ROUNDS_FOR_TRIPS, _RUN_OF_TRIPS = 20_000, 16_000_000, 999
_MOST_CHIPS = 2**62


class Trials:
    """Each run gets other tables, and so other shoes. The counter takes the config's `hands`."""

    def __init__(self, config: TableConfig, placement: Placement, rounds: int | None) -> None:
        self._config = config
        self._placement = placement
        self._show_progress = caller().progress
        self._asked = rounds
        # Another player costs about a quarter of what the counter and the dealer do.
        budget = _COMPILED_ROUNDS if placement.compiled or rounds else _AGENT_ROUNDS
        self._most = budget * 4 // (config.game.players + 3)
        self._first = rounds or self._most // _PART_AT_FIRST
        self._done, self._planned = 0, self._first

    def to_choose_from(self, book: Playbook) -> Tally:
        usual = self._most // _PART_FOR_CHOOSING
        rounds = max(min(self._first, usual), self._first // _PART_FOR_CHOOSING)
        self._planned += rounds
        return self._play(self._job(book, rounds, 1))

    def to_report(self, book: Playbook) -> Tally:
        """It starts with the tables that `simulate` would play."""
        goal = None if self._asked else Goal(_excess, self._most - self._done)
        return self._play(self._job(book, self._first, 0), goal)

    def ruined_trips(self, book: Playbook, bankroll: float, rounds: int) -> Estimate:
        """The share of trips that are ruined, among some that the compiled engine plays out."""
        from pitboss.runner.simulation.compiled.engine import play_trips

        chips = min(math.ceil(round(bankroll * CHIPS, 6)), _MOST_CHIPS)
        trips = ruined = 0
        for more, lost in play_trips(
            self._job(book, _ROUNDS_FOR_TRIPS, _RUN_OF_TRIPS), chips, rounds
        ):
            trips, ruined = trips + more, ruined + lost
            if trips >= _ENOUGH_TRIPS:
                break
        return wilson(ruined / trips, trips, Z) if trips else Estimate()

    def _job(self, book: Playbook, rounds: int, run: int) -> Job:
        config = self._config
        counter = player_for(book.as_count(), config.game)
        lineup = config.lineups[0] | dict.fromkeys(range(1, config.hands + 1), counter)
        job, first = read_job(replace(config, lineups=(lineup,)), rounds), 1 + run * _TABLES_APART
        return replace(job, tables=range(first, first + len(job.tables)), luck=read_luck(config))

    def _play(self, job: Job, goal: Goal | None = None) -> Tally:
        progress = self._show_progress and self._progress
        board = GrowingScoreboard(job, progress, goal) if goal else Scoreboard(job, progress)
        self._placement.play(job, board)
        tally = board.total()
        self._done += tally.rounds
        return tally

    def _progress(self, rounds: int, share: float) -> None:
        assert self._show_progress
        planned = max(self._planned, self._done + (rounds / share if share else rounds))
        self._show_progress(self._done + rounds, (self._done + rounds) / planned)


def rounds_needed(tally: Tally) -> int | None:
    """To give SCORE to ±5%. None if it is that sharp already, or if the game surely loses."""
    needed = Goal(_excess, MAX_ROUNDS).rounds_needed(tally)
    return math.ceil(needed * _MORE_THAN_ENOUGH) if needed > tally.rounds else None


def _excess(tally: Tally) -> float:
    """How many times too wide the interval is. A game that surely loses has no SCORE to sharpen."""
    ev = measured(tally.seats[0]).adjusted_ev
    if not (ev and ev.value and ev.margin) or ev.value + ev.margin <= 0:
        return 0
    return ev.margin / (_SHARP * abs(ev.value))
