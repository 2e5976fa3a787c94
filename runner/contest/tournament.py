"""`tournament`."""

import random
from contextlib import suppress
from dataclasses import replace

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import known_book, note_limits
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import caller, with_notes
from pitboss.runner.checks import FilePath, count_of, real_number, whole_number
from pitboss.runner.contest.dealing import Plan
from pitboss.runner.contest.entrants import Entrant, Field, files_of, read_rival
from pitboss.runner.contest.holding import Holding
from pitboss.runner.contest.pages import check_folder
from pitboss.runner.contest.reports import Tournament
from pitboss.runner.contest.terms import Terms
from pitboss.runner.output.files import check_plot_file
from pitboss.runner.output.results import counted
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    Agents,
    GameSpec,
    named_agents,
    one_run,
    read_game,
    read_seed,
    read_table,
    refuse_for_many_tables,
)
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.parallel.placement import MAX_WORKERS
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.money import Limits
from pitboss.table.rules import Rules

DEFAULT_ROUNDS = 20_000
DEFAULT_LIMITS = Limits(1, 100)
# Too many to try one by one against the cards seen, and still exact as a number in JSON.
_SEEDS = 2**53


@one_run()
def tournament(
    game: GameSpec,
    entries: Agents | FilePath,
    *,
    against: Agents | AgentSpec = (),
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    budget: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    rounds: float | None = None,
    match: float | None = None,
    workers: int | None = None,
    backend: str | None = None,
    report: FilePath | None = None,
    plot: FilePath | None = None,
) -> Tournament:
    """Rank bots, each in a process of its own. The arguments are `pitboss tournament`'s.

    An entry is a SPEC, a folder, a function or a class, and the keys of a dict of entries are their
    names. If too few entrants are left, or a rival fails, it raises `AgentError`. That, a game's
    error or a `KeyboardInterrupt` has the results so far as `partial`.
    """
    seed = read_seed(random.SystemRandom().randrange(_SEEDS) if seed is None else seed)
    others = named_agents(against)
    played = read_game(
        game, players=players, rules=rules, penetration=penetration, limits=limits, dealer=dealer,
        seats_needed=len(others) + 1, seed=seed,
    )  # fmt: skip
    fewest = played.kind.player_counts[0]
    if played.has_dealer and not others:  # whom each meets as nearly alone as the game allows
        where = f" in a tournament of {played.name} with no --against"
        played = replace(
            played, players=whole_number(players or fewest, "--players", fewest, fewest, where)
        )
    if played.has_bets and limits is None:
        played = replace(played, limits=DEFAULT_LIMITS)
    config = read_table(played, seed, [[]], dealer=dealer, timeout=timeout, backend=backend)
    refuse_for_many_tables(config)
    if report is not None:
        check_folder(report, plot)
    check_plot_file(plot)
    rivals = [read_rival(name, rival, played) for name, rival in others]
    terms = Terms(
        rounds=count_of(rounds, "--rounds", MAX_ROUNDS) or DEFAULT_ROUNDS,
        match=count_of(match, "--match", MAX_ROUNDS),
        rivals=tuple(rivals + rivals[-1:] * (played.players - 1 - len(rivals))),
        budget=_read_budget(budget),
        has_report=report is not None,
    )
    at_once = count_of(workers, "--workers", MAX_WORKERS)
    specs = [played.spec, *(bot.spec for bot in config.factories), *(it.spec for it in rivals)]
    field = Field(named_agents(entries), played, files_of(specs))
    least = 1 if not terms.meet_in(config) else fewest if players is None else played.players
    if len(field.entrants) < least:
        needs = f"needs {counted(least, 'entrant')} or more, and has {len(field.entrants)}"
        raise InputError("\n".join([f"This contest {needs}.", *sorted(caller().notes)]))
    if played.has_bets:
        _note_counters(field.entrants, played)
    _note_overshoot(config, terms)
    plan = Plan(field.entrants, terms, least)
    plan.room(config)  # so that a machine which is too small is told before anything is played
    holding = Holding(config, plan, field, report, plot)
    caller().start(config, range(0))
    return with_notes(holding.play(at_once))


def _read_budget(budget: object) -> float | None:
    seconds = None if budget is None else real_number(budget, "--budget", 10**9)
    if seconds == 0:
        raise InputError("--budget must be above 0. Leave it out for no limit.")
    return seconds


def _note_overshoot(config: TableConfig, terms: Terms) -> None:
    seats = terms.seats_in(config)
    stints = terms.stints(config)
    if terms.match and len(stints) * seats * terms.match >= 1.5 * terms.rounds:
        leave_note(
            f"Each entrant plays {len(stints) * seats * terms.match:,} rounds or more, and not "
            f"{terms.rounds:,}, so that there are {len(stints)} blocks of matches."
        )
    elif config.game.has_dealer:
        tables = Job(config, range(len(stints) * seats), stints[0].shoes, stints[0].rounds)
        tables.note_overshoot(terms.rounds, advice="")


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
