"""`tournament`."""

import os
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pitboss.runner.bots.counter_notes import counter_notes
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.playbooks import known_book, limits_note
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import GiveUp, with_partial
from pitboss.runner.checks import count_of, real_number, whole_number
from pitboss.runner.contest.contest import Contest, Terms
from pitboss.runner.contest.entrants import Entrant, read_entries
from pitboss.runner.contest.pages import check_folder, write_report
from pitboss.runner.contest.ranking import rank
from pitboss.runner.contest.reports import Habits, Tournament
from pitboss.runner.contest.rivals import RivalsContest
from pitboss.runner.contest.solo import SoloContest
from pitboss.runner.grading.appraiser import judge_for_grades
from pitboss.runner.output.files import check_plot_file, draw
from pitboss.runner.output.results import counted
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    GameSpec,
    TableOptions,
    agent_list,
    read_game,
    read_table,
)
from pitboss.runner.simulation.job import read_job, read_luck
from pitboss.runner.simulation.parallel.placement import Placement
from pitboss.runner.simulation.simulate import MAX_WORKERS, refuse_unfit_agents
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError, RunError
from pitboss.table.games.game import GameConfig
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
class ContestOptions:
    """As they were typed or passed."""

    entries: Sequence[AgentSpec] | FilePath
    rounds: float | str | None = None
    workers: int | str | None = None
    concurrency: int | str | None = None
    budget: float | str | None = None
    plot: FilePath | None = None
    report: FilePath | None = None


@dataclass(frozen=True)
class Plan:
    contest: Contest
    given: ContestOptions
    notes: list[str]  # to be given before it starts

    def play(self, follow: Follower | None = None, give_up: GiveUp | None = None) -> Tournament:
        """The result. If the contest ends early, the error that is raised has it as `partial`."""
        contest, config, supervisor = self.contest, self.contest.config, self.contest.supervisor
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

    def write_report(self, result: Tournament | None) -> None:
        """Also of a contest that ended early, unless there is nothing to tell."""
        if self.given.report is not None and result and (result.standings or result.disqualified):
            write_report(replace(result, habits=self._habits()), self.given.report)

    def _habits(self) -> dict[str, Habits]:
        contest, config = self.contest, self.contest.config
        dealer = config.dealer
        if not config.game.judge or (dealer and not dealer.strategy):
            return {}
        judge = judge_for_grades(config.game, dealer, False, None)
        return {it.name: contest.samples[it].habits(judge, dealer) for it in contest.field}

    def _result(self, complete: bool) -> Tournament:
        contest, game = self.contest, self.contest.config.game
        standings, entries = rank(contest.forms()), agent_list(self.given.entries)
        named = [os.fspath(it) for it in entries if isinstance(it, str | os.PathLike)]
        named += [entrant.entry for entrant in contest.entrants if entrant.pickled]
        return Tournament(
            game.name,
            contest.config.seed,
            complete,
            standings,
            sorted(contest.disqualified, key=lambda out: out.agent),
            game.players,
            game.house_rules,
            game.limits if game.has_bets else None,
            [*self.notes, *sorted(contest.notes)],
            unfinished=sorted({it.name for it in contest.field} - {it.agent for it in standings}),
            budget=contest.terms.budget,
            command=contest.command(named),
            scored_by=game.scored_by,
            is_luck_removed=contest.terms.luck is not None,
        )


def plan_tournament(seating: TableOptions, given: ContestOptions) -> Plan:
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
    if given.report is not None:
        check_folder(given.report, given.plot)
    check_plot_file(given.plot)
    terms = _read_terms(config, given)
    entrants, notes = read_entries(agent_list(given.entries), config.game)
    notes += _counter_notes(entrants, config.game) if game.has_bets else []
    least = 1 if game.has_dealer else fewest if players is None else config.game.players
    if len(entrants) < least:
        needs = f"This contest needs {counted(least, 'entrant')}"
        raise InputError("\n".join([f"{needs} or more, and has {len(entrants)}.", *notes]))
    if not game.has_dealer:
        return Plan(RivalsContest(config, entrants, terms, least), given, notes)
    job = read_job(config, terms.rounds, None, None, None)
    notes += filter(None, [job.overshoot(terms.rounds, advice="")])
    return Plan(SoloContest(job, entrants, terms), given, notes)


def _counter_notes(entrants: list[Entrant], game: GameConfig) -> list[str]:
    """Only of built-in bots and counter files, since reading those runs no code of a user's."""
    notes, plays = set(), {}
    for entrant in entrants:
        with suppress(InputError):  # for which the contest puts it out
            if entrant.spec and (book := known_book(player_for(entrant.spec, game), game)):
                held = limits_note(entrant.name, book, game.limits)
                notes |= {*counter_notes(entrant.spec, game.rules), *filter(None, [held])}
                plays[entrant.name] = book.index_plays
    each = ", ".join(f"{name} {number}" for name, number in plays.items())
    uneven = (
        f"The counters differ in how many index plays they make, which sways their scores: {each}."
    )
    return sorted(notes) + [uneven] * (len({*plays.values()}) > 1)


def _read_terms(config: TableConfig, given: ContestOptions) -> Terms:
    rounds = count_of(given.rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS
    asked = [count_of(given.workers, "--workers", MAX_WORKERS)]
    asked.append(count_of(given.concurrency, "--concurrency", MAX_WORKERS))
    budget = None if given.budget is None else real_number(given.budget, "--budget", 10**9)
    if budget == 0:
        raise InputError("--budget must be above 0. Leave it out for no limit.")
    luck = read_luck(config) if config.game.judge else None
    return Terms(
        rounds, min(filter(None, asked), default=_LANES), budget, luck, given.report is not None
    )


def tournament(
    game: GameSpec,
    entries: Sequence[AgentSpec] | FilePath,
    *,
    rounds: float | None = None,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    limits: str | tuple[int, int] | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    concurrency: int | None = None,
    backend: str | None = None,
    plot: FilePath | None = None,
    budget: float | None = None,
    report: FilePath | None = None,
) -> Tournament:
    """Rank bots, each in a process of its own. The arguments are `pitboss tournament`'s.

    An entry is a SPEC, a folder, a function or a class. If too few entrants are left, it raises
    `AgentError`. That, or a `KeyboardInterrupt`, has the results so far as `partial`.
    """
    seating = TableOptions(
        game, players, rules, penetration, limits, (), dealer, seed, timeout, backend
    )
    given = ContestOptions(entries, rounds, workers, concurrency, budget, plot, report)
    plan = plan_tournament(seating, given)
    try:
        result = plan.play()
    except (RunError, KeyboardInterrupt) as ending:
        plan.write_report(getattr(ending, "partial", None))
        raise
    plan.write_report(result)
    draw(result, plot)
    return result
