"""`tournament`."""

import random
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pitboss.runner.analysis.contest.contest import Contest
from pitboss.runner.analysis.contest.ranking import rank
from pitboss.runner.analysis.contest.rivals import RivalsContest
from pitboss.runner.analysis.contest.solo import SoloContest
from pitboss.runner.api.inputs import (
    MAX_ROUNDS,
    TableOptions,
    agent_list,
    read_game,
    read_job,
    read_luck,
    read_table,
)
from pitboss.runner.api.run import MAX_WORKERS, refuse_unfit_agents
from pitboss.runner.bots.entrants import read_entries
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.games import GameSpec
from pitboss.runner.checks import count_of, whole_number
from pitboss.runner.endings import with_partial
from pitboss.runner.engines.agent_table.event_loop import run_to_end
from pitboss.runner.hooks import GiveUp
from pitboss.runner.parallel.placement import Placement
from pitboss.runner.results.outputs import check_plot_file, draw
from pitboss.runner.results.reports import counted
from pitboss.runner.results.standings import Tournament
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError
from pitboss.table.money import Limits
from pitboss.table.rules import Rules

DEFAULT_ROUNDS = 20_000
DEFAULT_LIMITS = Limits(1, 100)
_LANES = 8  # enough that an answer is mostly there by the time that the other tables have moved
_NEWS_SECONDS = 0.5
# Too many to try one by one against the cards seen, and still exact as a number in JSON.
_SEEDS = 2**53

# Gets the standings so far, and the share of the contest that is done.
Follower = Callable[[Tournament, float], None]


@dataclass(frozen=True)
class Plan:
    contest: Contest
    notes: list[str]  # to be given before it starts

    def play(self, follow: Follower | None = None, give_up: GiveUp | None = None) -> Tournament:
        """The result. If the contest ends early, the error that is raised has it as `partial`."""
        contest, config = self.contest, self.contest.config
        supervisor = Supervisor(config.timeout)
        supervisor.notes = contest.notes
        so_far = partial(self._result, complete=False)
        last_news = time.monotonic()

        def tell() -> None:
            nonlocal last_news
            if follow and time.monotonic() - last_news >= _NEWS_SECONDS:
                follow(so_far(), contest.share_done())
                last_news = time.monotonic()

        supervisor.clock.tickers.add(tell)
        quit_early = give_up and (lambda ending: give_up(with_partial(ending, so_far)))
        with tempfile.TemporaryDirectory(prefix="pitboss-") as scratch:
            contest.scratch = Path(scratch)
            run_to_end(supervisor, contest.run, config.backend, quit_early, config.users_code)
        if supervisor.ending:
            raise with_partial(supervisor.ending, so_far)
        if len(contest.field) < contest.least:
            left = f"{len(contest.field)}, where this contest needs {contest.least}"
            raise with_partial(AgentError(f"Too few entrants are left: {left}."), so_far)
        return self._result(complete=True)

    def _result(self, complete: bool) -> Tournament:
        contest, game = self.contest, self.contest.config.game
        return Tournament(
            game.name,
            contest.config.seed,
            complete,
            rank(contest.forms()),
            sorted(contest.disqualified, key=lambda out: out.agent),
            game.players,
            game.house_rules,
            game.limits if game.has_bets else None,
            [*self.notes, *sorted(contest.notes)],
            game.scored_by,
            contest.is_luck_removed,
        )


def plan_tournament(
    seating: TableOptions,
    entries: Sequence[AgentSpec] | FilePath,
    rounds: object,
    workers: object,
    concurrency: object,
    plot: FilePath | None,
) -> Plan:
    game, players = read_game(seating), seating.players
    fewest = game.kind.player_counts[0]
    if game.has_dealer:  # whom each entrant meets as nearly alone as the game allows
        where = f" in a tournament of {game.name}"
        seats = whole_number(
            fewest if players is None else players, "--players", fewest, fewest, where
        )
        seating = replace(seating, players=seats)
    if game.has_bets and seating.limits is None:
        seating = replace(seating, limits=DEFAULT_LIMITS)
    if seating.seed is None:
        seating = replace(seating, seed=random.SystemRandom().randrange(_SEEDS))
    config = read_table(seating)
    refuse_unfit_agents(config, Placement())
    rounds = count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS
    asked = [count_of(workers, "--workers", MAX_WORKERS)]
    asked.append(count_of(concurrency, "--concurrency", MAX_WORKERS))
    lanes = min(filter(None, asked), default=_LANES)
    check_plot_file(plot)
    entrants, notes = read_entries(agent_list(entries), config.game)
    contest: Contest
    if game.has_dealer:
        job = read_job(replace(config, scores_every_seat=False), rounds, None, None, None)
        job = replace(job, luck=read_luck(config) if game.judge else None)
        notes += filter(None, [job.overshoot(rounds, advice="")])
        contest = SoloContest(job, entrants, rounds, lanes)
    else:
        least = fewest if players is None else config.game.players
        contest = RivalsContest(config, entrants, rounds, lanes, least)
    if len(entrants) < contest.least:
        needs = f"This contest needs {counted(contest.least, 'entrant')}"
        raise InputError("\n".join([f"{needs} or more, and has {len(entrants)}.", *notes]))
    return Plan(contest, notes)


def tournament(
    game: GameSpec,
    entries: Sequence[AgentSpec] | FilePath,
    *,
    rounds: float | None = None,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | None = None,
    limits: str | tuple[int, int] | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    concurrency: int | None = None,
    backend: str | None = None,
    plot: FilePath | None = None,
) -> Tournament:
    """Rank bots, each in a process of its own. The arguments are `pitboss tournament`'s.

    An entry is a SPEC, a folder, a function or a class. If too few entrants are left, it raises
    `AgentError`. That, or a `KeyboardInterrupt`, has the results so far as `partial`.
    """
    seating = TableOptions(
        game, players, rules, penetration, limits, (), dealer, seed, timeout, backend
    )
    result = plan_tournament(seating, entries, rounds, workers, concurrency, plot).play()
    draw(result, plot)
    return result
