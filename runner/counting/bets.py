"""`bets`."""

import math
from dataclasses import replace
from typing import Literal

from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import MAX_INDEX
from pitboss.agents.counting.scale import A_DECK, Leaving
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import note_limits, read_counter
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import with_notes
from pitboss.runner.checks import (
    FilePath,
    count_of,
    numba_hint,
    real_number,
    refuse,
    share_of,
    whole_number,
    whole_range,
)
from pitboss.runner.counting.betting import Money, best_bets, figures, with_unit
from pitboss.runner.counting.reports import Bets
from pitboss.runner.counting.risk import USUAL_RISK
from pitboss.runner.counting.saving import check_counter_file, save_counter
from pitboss.runner.counting.trials import Trials, rounds_needed
from pitboss.runner.counting.trips import trip_risk
from pitboss.runner.output.files import check_plot_file, save_picture, writing_files_of
from pitboss.runner.simulation.compiled.limits import can_compile
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    one_run,
    read_game,
    read_seed,
    read_table,
)
from pitboss.runner.simulation.parallel.placement import ENGINES, read_placement
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.money import MAX_BET, Limits
from pitboss.table.rules import Rules

DEFAULT_PER_HOUR = 100
MAX_HANDS = 3
_LEAST_CHIP = 1e-9


@one_run()
def bets(
    counter: AgentSpec,
    *,
    players: int | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    penetration: float | str | None = None,
    spread: str | tuple[int, int] | None = None,
    sit_out: bool = False,
    hands: int | None = None,
    leave: int | None = None,
    unit: float | None = None,
    bankroll: float | None = None,
    risk: float | str | None = None,
    kelly: float | None = None,
    chip: float | None = None,
    per_hour: float | None = None,
    hours: float | None = None,
    seed: int | None = None,
    rounds: float | None = None,
    engine: Literal["agents", "compiled"] | None = None,
    workers: int | None = None,
    save: FilePath | None = None,
    plot: FilePath | None = None,
) -> Bets:
    """Find a counter's best bets within `spread`, or measure its own, in money and hours.

    The arguments are `pitboss bets`'s options. `unit` is what a unit is worth in money. With a
    `bankroll` and a `risk` or `kelly` in its place, the largest unit within that risk is picked.
    """
    money = _read_money(unit, bankroll, _read_risk(risk, kelly), chip, per_hour, hours)
    hands = count_of(hands, "--hands", MAX_HANDS) or 1
    players = hands if players is None else players
    game = read_game(
        Casino,
        players=players,
        rules=rules,
        penetration=penetration,
        limits=limits,
        counters=[counter],
    )
    if game.players < hands:
        raise InputError(f"--players includes the counter's {hands} hands, so it cannot be fewer.")
    _refuse_limits_in_doubt(game.limits, money.unit)
    allowed = _read_spread(spread, sit_out, game.limits)
    asked = count_of(rounds, "--rounds", MAX_ROUNDS)
    placement = read_placement(engine or ENGINES[can_compile()], workers)
    check_counter_file(save, counter, game.rules, found=["bets"] if allowed else [])
    check_plot_file(plot)
    config = read_table(game, read_seed(seed), [[]])
    factory = player_for(counter, game)
    book = read_counter(factory, game.rules)
    leaving = _read_leave(leave, book, game)
    config = replace(
        config, game=replace(game, leaves=leaving), scores_every_seat=False, hands=hands
    )
    trials = Trials(config, placement, asked)
    if allowed:
        book = replace(book, bets=best_bets(trials.to_choose_from(book).seats[0], allowed, sit_out))
    tally = trials.to_report(book)
    money = with_unit(money, tally.seats[0])
    result = Bets(
        agent=factory.name,
        index_plays=book.index_plays,
        count=book.as_count(),
        reported_counts=book.reported_counts,
        rules=game.rules,
        penetration=game.penetration,
        players=game.players,
        limits=game.limits,
        limits_in_money=_in_money(game.limits, money.unit),
        spread=allowed,
        hands=hands,
        leave=leaving.at if leaving else None,
        seed=config.seed,
        engine=ENGINES[placement.compiled],
        rounds=tally.rounds,
        **vars(money),
        **figures(tally, book.within(game.limits), money),
        trip_ruin=None,
        notes=[],
    )
    result = replace(result, trip_ruin=trip_risk(result, book, trials))
    _note_money(result, book)
    if not asked:
        _note_rounds_needed(result, rounds_needed(tally))
    with writing_files_of(result):
        save_counter(result.count, counter, game.rules, save)
        if plot is not None:
            from pitboss.runner.counting.pictures import figure_of

            save_picture(figure_of(result), plot)
    return with_notes(result)


def _read_money(
    unit: object,
    bankroll: object,
    risk: float | None,
    chip: object,
    per_hour: object,
    hours: object,
) -> Money:
    picks_unit = risk is not None and bankroll is not None and unit is None
    if not picks_unit:
        because = (
            "unless a unit is picked, which takes --bankroll, --risk or --kelly, and no --unit"
        )
        refuse(because, chip=chip)
    smallest = _above_0(chip, "--chip", 10**9) or 1.0
    if smallest < _LEAST_CHIP:
        raise InputError(f"--chip must be at least {_LEAST_CHIP:.9f}.")
    return Money(
        None if picks_unit else _above_0(unit, "--unit", 10**9) or 1.0,
        _above_0(bankroll, "--bankroll", 10**12),
        _above_0(per_hour, "--per-hour", 1000) or float(DEFAULT_PER_HOUR),
        _above_0(hours, "--hours", 10**6),
        risk or USUAL_RISK,
        smallest if picks_unit else None,
    )


def _refuse_limits_in_doubt(limits: Limits, unit: float | None) -> None:
    """`unit` is None if it is to be picked."""
    if limits.least <= 1 or unit == 1:
        return
    least, most = limits
    scaled = f"--limits 1-{most // least}"
    as_units = f"{least:,} to {most:,} units"
    if unit:
        as_units += f", which is {least * unit:,.12g} to {most * unit:,.12g} in money"
    advice = f" For the second, write --unit {least * unit:.12g} {scaled}." if unit else ""
    raise InputError(
        f"Beside a unit, --limits {limits} could mean {least:,} to {most:,} in money, or "
        f"{as_units}. Limits are in units, so make the least bet the unit. For the first, write "
        f"--unit {least} {scaled}.{advice}"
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


def _note_money(result: Bets, book: Playbook) -> None:
    in_money = ""
    if result.unit != 1 and result.limits_in_money:
        in_money = " In money they are {:,.12g} to {:,.12g}.".format(*result.limits_in_money)
    note_limits(result.agent, book, result.limits, in_money)
    if result.unit is None:
        leave_note(
            "No unit is picked, because the game does not win: any unit is ruined in the end."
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
        raise InputError(
            f"--spread {allowed} is not within the table's --limits {limits}. Both are in units."
        )
    if sit_out and limits.least:
        raise InputError(f"--sit-out bets 0, which --limits {limits} does not allow.")
    return allowed


def _note_rounds_needed(result: Bets, needed: int | None) -> None:
    score = result.score
    if not (needed and score and (score.high or 0) > 1.05 * (score.value or 0)):
        return
    text = f"SCORE is not yet within ±5%. That would take about --rounds {needed:.1e}."
    if result.engine != "compiled":
        text += f" The compiled engine is hundreds of times faster.{numba_hint()}"
    leave_note(text.replace("e+0", "e").replace("e+", "e"))
