"""`bets`."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import MAX_INDEX
from pitboss.agents.counting.scale import A_DECK, Leaving
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.playbooks import limits_note, read_counter
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import Hooks
from pitboss.runner.checks import (
    count_of,
    install_hint,
    is_installed,
    real_number,
    refuse,
    share_of,
    whole_number,
    whole_range,
)
from pitboss.runner.counting.betting import Money, best_bets, figures, with_unit
from pitboss.runner.counting.reports import Bets
from pitboss.runner.counting.risk import USUAL_RISK
from pitboss.runner.counting.saving import check_counter_file, relabelling_notes, save_counter
from pitboss.runner.counting.trials import Trials, rounds_needed
from pitboss.runner.output.files import check_plot_file, draw
from pitboss.runner.simulation.compiled.limits import can_compile
from pitboss.runner.simulation.inputs import MAX_ROUNDS, TableOptions, read_game, read_table
from pitboss.runner.simulation.job import Job, read_job, read_luck
from pitboss.runner.simulation.simulate import ENGINES, read_placement
from pitboss.table.errors import InputError
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.money import MAX_BET, Limits
from pitboss.table.rules import Rules

DEFAULT_PER_HOUR = 100
MAX_HANDS = 3
_LEAST_CHIP = 1e-9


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
    risk: float | str | None = None,
    kelly: float | None = None,
    chip: float | None = None,
    hands: int | None = None,
    leave: int | None = None,
) -> Bets:
    """Find a counter's best bets within `spread`, or measure its own, in money and hours.

    The arguments are `pitboss bets`'s options. `unit` is what a unit is worth in money. With a
    `bankroll` and a `risk` or `kelly` in its place, the largest unit within that risk is picked.
    """
    seating = TableOptions(Casino.name, players, rules, penetration, limits, seed=seed)
    given = BetsOptions(
        spread,
        sit_out,
        unit,
        bankroll,
        per_hour,
        hours,
        rounds,
        engine,
        workers,
        save,
        plot,
        risk,
        kelly,
        chip,
        hands,
        leave,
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
    risk: float | str | None
    kelly: float | str | None
    chip: float | str | None
    hands: int | str | None
    leave: int | str | None


def study(counter: AgentSpec, seating: TableOptions, given: BetsOptions, hooks: Hooks) -> Bets:
    money, hands = _read_money(given), count_of(given.hands, "--hands", MAX_HANDS) or 1
    seating = replace(seating, players=hands if seating.players is None else seating.players)
    game, sit_out = read_game(seating, [counter]), given.sit_out
    if game.players < hands:
        raise InputError(f"--players includes the counter's {hands} hands, so it cannot be fewer.")
    allowed = _read_spread(given.spread, sit_out, game.limits)
    asked = count_of(given.rounds, "--rounds", MAX_ROUNDS)
    placement = read_placement(given.engine or ENGINES[can_compile()], given.workers, None)
    check_counter_file(given.save)
    check_plot_file(given.plot)
    config = read_table(replace(seating, rules=game.rules))
    factory = player_for(counter, game)
    book, notes = read_counter(counter, factory, game.rules)
    notes += relabelling_notes(counter, game.rules, given.save)
    leaving = _read_leave(given.leave, book, game)
    config = replace(
        config, game=replace(game, leaves=leaving), scores_every_seat=False, hands=hands
    )

    def job_for(book: Playbook, rounds: int) -> Job:
        own = dict.fromkeys(range(1, hands + 1), player_for(book.as_count(), game))
        table = replace(config, lineups=(config.lineups[0] | own,))
        return replace(read_job(table, rounds, None, None, None), luck=read_luck(table))

    trials = Trials(job_for, placement, game.players, asked, hooks)
    if allowed:
        book = replace(book, bets=best_bets(trials.to_choose_from(book).seats[0], allowed, sit_out))
    tally = trials.to_report(book)
    money = with_unit(money, tally.seats[0])
    found = figures(tally, book.within(game.limits), money)
    notes += _money_notes(limits_note(factory.name, book, game.limits), money, game.limits)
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
        hands=hands,
        leave=leaving.at if leaving else None,
        index_plays=book.index_plays,
        limits_in_money=_in_money(game.limits, money.unit),
    )
    save_counter(result.count, game.rules, given.save)
    notes += filter(None, [draw(result, given.plot)])
    return result


def _read_money(given: BetsOptions) -> Money:
    risk = _read_risk(given.risk, given.kelly)
    picks_unit = risk is not None and given.bankroll is not None and given.unit is None
    if not picks_unit:
        because = (
            "unless a unit is picked, which takes --bankroll, --risk or --kelly, and no --unit"
        )
        refuse(because, chip=given.chip)
    chip = _above_0(given.chip, "--chip", 10**9) or 1.0
    if chip < _LEAST_CHIP:
        raise InputError(f"--chip must be at least {_LEAST_CHIP:.9f}.")
    return Money(
        None if picks_unit else _above_0(given.unit, "--unit", 10**9) or 1.0,
        _above_0(given.bankroll, "--bankroll", 10**12),
        _above_0(given.per_hour, "--per-hour", 1000) or float(DEFAULT_PER_HOUR),
        _above_0(given.hours, "--hours", 10**6),
        risk or USUAL_RISK,
        chip if picks_unit else None,
    )


def _read_risk(risk: object, kelly: object) -> float | None:
    if fraction := _above_0(kelly, "--kelly", 10):
        refuse("beside --kelly: give one or the other", risk=risk)
        if not (chance := math.exp(-2 / fraction)):
            raise InputError(f"--kelly {kelly} allows no risk at all. Half Kelly is 0.5.")
        return chance
    allowed = None if risk is None else share_of(risk, "--risk", "0.05 or 5%")
    if allowed in (0, 1):
        raise InputError(f"--risk must be above 0 and below 100%, such as 5%, not {risk!r}.")
    return allowed


def _read_leave(leave: object, book: Playbook, game: GameConfig) -> Leaving | None:
    if leave is None:
        return None
    at, size = whole_number(leave, "--leave", -MAX_INDEX, MAX_INDEX), game.decks * A_DECK
    if at >= (fresh := book.scale.count_after([], size, for_bet=True)):
        raise InputError(
            f"--leave must be below {fresh}, this counter's count in a fresh shoe, or it would "
            "never play."
        )
    return Leaving(book.scale, size, at)


def _in_money(limits: Limits, unit: float | None) -> tuple[float, float] | None:
    return (limits.least * unit, limits.most * unit) if unit else None


def _money_notes(held: str | None, money: Money, limits: Limits) -> list[str]:
    """`held` is the note that the limits change the bets, if they do."""
    if held and money.unit != 1 and (ends := _in_money(limits, money.unit)):
        held += " In money they are {:,.12g} to {:,.12g}.".format(*ends)
    no_unit = "No unit is picked, because the game does not win: any unit is ruined in the end."
    return [*filter(None, [held]), *[no_unit] * (money.unit is None)]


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
        raise InputError(
            f"--spread {allowed} is not within the table's --limits {limits}. Both are in units."
        )
    if sit_out and limits.least:
        raise InputError(f"--sit-out bets 0, which --limits {limits} does not allow.")
    return allowed


def _advice(needed: int, is_compiled: bool) -> str:
    text = f"SCORE is not yet within ±5%. That would take about --rounds {needed:.1e}."
    if not is_compiled:
        install = "" if is_installed("numba") else f" It needs numba. {install_hint('fast')}"
        text += f" The compiled engine is hundreds of times faster.{install}"
    return text.replace("e+0", "e").replace("e+", "e")
