"""`bets`."""

from dataclasses import dataclass, replace
from typing import Literal

from pitboss.agents.counting.playbook import Playbook
from pitboss.runner.analysis.betting import Money, best_bets, figures
from pitboss.runner.analysis.trials import Trials, rounds_needed
from pitboss.runner.api.counters import check_counter_file, read_counter, save_counter
from pitboss.runner.api.inputs import (
    MAX_ROUNDS,
    TableOptions,
    read_game,
    read_job,
    read_luck,
    read_table,
)
from pitboss.runner.api.run import ENGINES, read_placement
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import player_for
from pitboss.runner.checks import (
    count_of,
    install_hint,
    is_installed,
    real_number,
    refuse,
    whole_range,
)
from pitboss.runner.engines.compiled.limits import can_compile
from pitboss.runner.engines.job import Job
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.bets import Bets
from pitboss.runner.results.outputs import check_plot_file, draw
from pitboss.table.errors import InputError
from pitboss.table.games.casino import Casino
from pitboss.table.money import MAX_BET, Limits
from pitboss.table.rules import Rules

DEFAULT_PER_HOUR = 100


def bets(
    counter: AgentSpec,
    *,
    spread: str | tuple[int, int] | None = None,
    sit_out: bool = False,
    unit: float | None = None,
    bankroll: float | None = None,
    per_hour: float | None = None,
    hours: float | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    players: int | None = None,
    limits: str | tuple[int, int] | None = None,
    seed: int | None = None,
    rounds: float | None = None,
    engine: Literal["agents", "compiled"] | None = None,
    workers: int | None = None,
    save: FilePath | None = None,
    plot: FilePath | None = None,
) -> Bets:
    """Find a counter's best bets within `spread`, or measure its own, in money and hours.

    The arguments are `pitboss bets`'s options. `unit` is what a unit is worth in money.
    """
    seating = TableOptions(Casino.name, players, rules, penetration, limits, seed=seed)
    given = BetsOptions(
        spread, sit_out, unit, bankroll, per_hour, hours, rounds, engine, workers, save, plot
    )
    return study(counter, seating, given, Hooks())


@dataclass(frozen=True)
class BetsOptions:
    """As they were typed or passed."""

    spread: str | tuple[int, int] | None
    sit_out: bool
    unit: float | str | None
    bankroll: float | str | None
    per_hour: float | str | None
    hours: float | str | None
    rounds: float | str | None
    engine: str | None
    workers: int | str | None
    save: FilePath | None
    plot: FilePath | None


def study(counter: AgentSpec, seating: TableOptions, given: BetsOptions, hooks: Hooks) -> Bets:
    money = _read_money(given.unit, given.bankroll, given.per_hour, given.hours)
    game, sit_out = read_game(seating, [counter]), given.sit_out
    allowed = _read_spread(given.spread, sit_out, game.limits)
    asked = count_of(given.rounds, "--rounds", MAX_ROUNDS)
    placement = read_placement(given.engine or ENGINES[can_compile()], given.workers, None)
    check_counter_file(given.save)
    check_plot_file(given.plot)
    config = read_table(replace(seating, rules=game.rules))
    factory = player_for(counter, game)
    book, notes = read_counter(counter, factory, game.rules)

    def job_for(book: Playbook, rounds: int) -> Job:
        seats = config.lineups[0] | {1: player_for(book.as_count(), game)}
        table = replace(config, lineups=(seats,), scores_every_seat=False)
        return replace(read_job(table, rounds, None, None, None), luck=read_luck(table))

    trials = Trials(job_for, placement, game.players, asked, hooks)
    if allowed:
        book = replace(book, bets=best_bets(trials.to_choose_from(book).seats[0], allowed, sit_out))
    tally = trials.to_report(book)
    found = figures(tally.seats[0], book.within(game.limits), money)
    score, needed = found["score"], rounds_needed(tally)
    if needed and score and not asked and score.high > 1.05 * score.value:
        notes.append(_advice(needed, placement.compiled))
    result = Bets(
        factory.name,
        game.rules,
        game.penetration,
        game.players,
        game.limits,
        config.seed,
        ENGINES[placement.compiled],
        tally.rounds,
        allowed,
        **vars(money),
        **found,
        notes=notes,
        count=book.as_count(),
        reported_counts=book.reported_counts,
    )
    save_counter(result.count, game.rules, given.save)
    notes += filter(None, [draw(result, given.plot)])
    return result


def _read_money(unit: object, bankroll: object, per_hour: object, hours: object) -> Money:
    return Money(
        _above_0(unit, "--unit", 10**9) or 1.0,
        _above_0(bankroll, "--bankroll", 10**12),
        _above_0(per_hour, "--per-hour", 1000) or float(DEFAULT_PER_HOUR),
        _above_0(hours, "--hours", 10**6),
    )


def _above_0(value: object, name: str, most: int) -> float | None:
    number = None if value is None else real_number(value, name, most)
    if number == 0:
        raise InputError(f"{name} must be above 0.")
    return number


def _read_spread(spread: object, sit_out: bool, limits: Limits) -> Limits | None:
    if spread is None:
        refuse("without --spread", **{"sit-out": sit_out or None})
        return None
    allowed = Limits(*whole_range(spread, "--spread", 0, MAX_BET))
    if not allowed.most:
        raise InputError("--spread must allow a bet of 1 or more.")
    if allowed.least < limits.least or allowed.most > limits.most:
        raise InputError(f"--spread {allowed} is not within the table's --limits {limits}.")
    if sit_out and limits.least:
        raise InputError(f"--sit-out bets 0, which --limits {limits} does not allow.")
    return allowed


def _advice(needed: int, is_compiled: bool) -> str:
    text = f"SCORE is not yet within ±5%. That would take about --rounds {needed:.1e}."
    if not is_compiled:
        install = "" if is_installed("numba") else f" It needs numba. {install_hint('fast')}"
        text += f" The compiled engine is hundreds of times faster.{install}"
    return text.replace("e+0", "e").replace("e+", "e")
