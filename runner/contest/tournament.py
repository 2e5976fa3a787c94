"""`tournament`."""

import os
import random
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import known_book, note_limits
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import caller, on_early_end, with_notes, with_partial
from pitboss.runner.checks import FilePath, count_of, real_number, whole_number
from pitboss.runner.contest.apart import SoloContest
from pitboss.runner.contest.contest import Contest, Terms
from pitboss.runner.contest.entrants import Entrant, read_entries
from pitboss.runner.contest.pages import check_folder, write_report
from pitboss.runner.contest.ranking import rank
from pitboss.runner.contest.reports import Habits, Tournament
from pitboss.runner.contest.rivals import RivalsContest
from pitboss.runner.grading.appraiser import judge_for_grades
from pitboss.runner.output.files import WriteError, check_plot_file, save_picture, writing_files_of
from pitboss.runner.output.results import counted
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    GameSpec,
    agent_list,
    one_run,
    read_game,
    read_seed,
    read_table,
    refuse_for_many_tables,
)
from pitboss.runner.simulation.job import read_job, read_luck
from pitboss.runner.simulation.parallel.placement import MAX_WORKERS
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError
from pitboss.table.games.game import GameConfig
from pitboss.table.money import Limits
from pitboss.table.rules import Rules

DEFAULT_ROUNDS = 20_000
DEFAULT_LIMITS = Limits(1, 100)
_LANES = 8  # enough that an answer is mostly there by the time that the other tables have moved
_NEWS_SECONDS = 0.5
# Too many to try one by one against the cards seen, and still exact as a number in JSON.
_SEEDS = 2**53


@one_run()
def tournament(
    game: GameSpec,
    entries: Sequence[AgentSpec] | FilePath,
    *,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    budget: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    rounds: float | None = None,
    workers: int | None = None,
    backend: str | None = None,
    report: FilePath | None = None,
    plot: FilePath | None = None,
) -> Tournament:
    """Rank bots, each in a process of its own. The arguments are `pitboss tournament`'s.

    An entry is a SPEC, a folder, a function or a class. If too few entrants are left, it raises
    `AgentError`. That, or a `KeyboardInterrupt`, has the results so far as `partial`.
    """
    seed = read_seed(random.SystemRandom().randrange(_SEEDS) if seed is None else seed)
    played = read_game(
        game, players=players, rules=rules, penetration=penetration, limits=limits, dealer=dealer,
        seed=seed,
    )  # fmt: skip
    fewest = played.kind.player_counts[0]
    if played.has_dealer:  # whom each entrant meets as nearly alone as the game allows
        where = f" in a tournament of {played.name}"
        seats = whole_number(players or fewest, "--players", fewest, fewest, where)
        played = replace(played, players=seats)
    if played.has_bets and limits is None:
        played = replace(played, limits=DEFAULT_LIMITS)
    config = read_table(played, seed, [[]], dealer=dealer, timeout=timeout, backend=backend)
    refuse_for_many_tables(config)
    if report is not None:
        check_folder(report, plot)
    check_plot_file(plot)
    terms = _read_terms(config, rounds, workers, budget, keeps_samples=report is not None)
    least = 1 if played.has_dealer else fewest if players is None else played.players
    contest = _contest(config, agent_list(entries), terms, least)
    caller().start(config, range(0))
    result = _Holding(contest, agent_list(entries), report).play()
    if plot is not None:
        from pitboss.runner.contest.pictures import figure_of

        with writing_files_of(result):
            save_picture(figure_of(result), plot)
    return with_notes(result)


def _read_terms(
    config: TableConfig, rounds: object, workers: object, budget: object, keeps_samples: bool
) -> Terms:
    each = count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS
    lanes = count_of(workers, "--workers", MAX_WORKERS) or _LANES
    if any(factory.is_users for factory in config.factories):
        lanes = 1  # a dealer of the user's plays in this process, and so at one table at a time
    seconds = None if budget is None else real_number(budget, "--budget", 10**9)
    if seconds == 0:
        raise InputError("--budget must be above 0. Leave it out for no limit.")
    luck = read_luck(config) if config.game.is_built_in else None
    return Terms(each, lanes, seconds, luck, keeps_samples)


def _contest(config: TableConfig, entries: list[AgentSpec], terms: Terms, least: int) -> Contest:
    entrants = read_entries(entries, config.game)
    if config.game.has_bets:
        _note_counters(entrants, config.game)
    if len(entrants) < least:
        needs = f"This contest needs {counted(least, 'entrant')} or more, and has {len(entrants)}."
        raise InputError("\n".join([needs, *sorted(caller().notes)]))
    if not config.game.has_dealer:
        return RivalsContest(config, entrants, terms, least)
    job = read_job(config, terms.rounds)
    job.note_overshoot(terms.rounds, advice="")
    return SoloContest(job, entrants, terms)


def _note_counters(entrants: list[Entrant], game: GameConfig) -> None:
    """Only of built-in bots and counter files, since reading those runs no code of a user's."""
    plays = {}
    for entrant in entrants:
        with suppress(InputError):  # for which the contest puts it out
            if entrant.spec and (book := known_book(player_for(entrant.spec, game), game)):
                note_limits(entrant.name, book, game.limits)
                plays[entrant.name] = book.index_plays
    if len({*plays.values()}) > 1:
        each = ", ".join(f"{name} {number}" for name, number in plays.items())
        leave_note(
            "The counters differ in how many index plays they make, which sways their scores: "
            f"{each}."
        )


class _Holding:
    """Holds a contest, and writes its report even if it ends early."""

    def __init__(self, contest: Contest, entries: list[AgentSpec], report: FilePath | None) -> None:
        self._contest, self._entries, self._report = contest, entries, report
        self._last_news = time.monotonic()

    def play(self) -> Tournament:
        contest = self._contest
        contest.supervisor.clock.tickers.add(self._show_standings)
        with on_early_end(self._with_results_so_far):
            with tempfile.TemporaryDirectory(prefix="pitboss-") as scratch:
                contest.scratch = Path(scratch)
                run_to_end(contest.supervisor, contest.run, contest.config.backend)
            if len(contest.field) < contest.least:
                left = f"{len(contest.field)}, where this contest needs {contest.least}"
                raise AgentError(f"Too few entrants are left: {left}.")
        result = self._result(complete=True)
        with writing_files_of(result):
            self._write_report(result)
        return result

    def _show_standings(self) -> None:
        show = caller().standings
        if show and time.monotonic() - self._last_news >= _NEWS_SECONDS:
            show(self._result(complete=False), self._contest.share_done())
            self._last_news = time.monotonic()

    def _with_results_so_far(self, ending: BaseException) -> BaseException:
        result = self._result(complete=False)
        try:
            self._write_report(result)
        except WriteError as error:  # which must not hide why the contest ended
            leave_note(str(error))
        return with_partial(ending, with_notes(result))

    def _write_report(self, result: Tournament) -> None:
        if self._report is not None and (result.standings or result.disqualified):
            write_report(result, self._habits(), self._report)

    def _habits(self) -> dict[str, Habits]:
        contest, config = self._contest, self._contest.config
        dealer = config.dealer
        if not config.game.is_built_in or (dealer and not dealer.strategy):
            return {}
        judge = judge_for_grades(config.game, dealer, False)
        return {it.name: contest.samples[it].habits(judge, dealer) for it in contest.field}

    def _result(self, complete: bool) -> Tournament:
        contest, game = self._contest, self._contest.config.game
        standings = rank(contest.forms())
        named = [os.fspath(it) for it in self._entries if isinstance(it, str | os.PathLike)]
        named += [entrant.entry for entrant in contest.entrants if entrant.pickled]
        return Tournament(
            game=game.name,
            seed=contest.config.seed,
            complete=complete,
            standings=standings,
            disqualified=sorted(contest.disqualified, key=lambda out: out.agent),
            unfinished=sorted({it.name for it in contest.field} - {it.agent for it in standings}),
            players=game.players,
            rules=game.house_rules,
            limits=game.limits if game.has_bets else None,
            budget=contest.terms.budget,
            notes=sorted(caller().notes),
            scored_by=game.scored_by,
            is_luck_removed=contest.terms.luck is not None,
            command=contest.command(named),
        )
