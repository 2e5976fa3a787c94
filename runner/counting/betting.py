"""Chooses a counter's bets from one run, and works out what they are worth from another."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pitboss.agents.counting.playbook import Bets, Playbook
from pitboss.runner.counting import risk
from pitboss.runner.counting.reports import BetAtCount
from pitboss.runner.output.results import Estimate, derived
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.reports import SeatReport
from pitboss.runner.simulation.tally import ADJUSTED, NET, ROUNDS, SeatTally, Tally
from pitboss.table.errors import InputError
from pitboss.table.luck import GRAINS
from pitboss.table.money import CHIPS, Limits

_FACTORS_TRIED = 5000


@dataclass(frozen=True)
class Money:
    """With a `chip`, the unit is to be picked, and is None until then or if the game loses."""

    unit: float | None
    bankroll: float | None
    per_hour: float
    hours: float | None
    risk: float
    chip: float | None


class _Span(NamedTuple):
    """Neighbouring counts that get one bet, with their sums for a bet of 1."""

    first: int
    won: float
    squares: float


def best_bets(tally: SeatTally, spread: Limits, sit_out: bool) -> Bets:
    """The whole bets with the highest SCORE that never fall, or else those that lose least.

    At the best SCORE each bet is the nearest one allowed to k · edge / mean square, for some k.
    """
    firsts, won, squares = map(np.array, zip(*_rising_spans(tally), strict=True))
    kelly = won / squares
    gains = kelly[kelly > 0] if any(kelly > 0) else np.ones(1)
    factors = np.geomspace(0.4 / gains.max(), (spread.most + 1) / gains.min(), _FACTORS_TRIED)
    wanted = np.outer(factors, kelly)
    bets = np.clip(np.rint(wanted), *spread).astype(np.int64)
    if sit_out:
        bets[wanted < spread.least / 2] = 0
    worth = bets @ won / np.sqrt(np.maximum(bets**2 @ squares, 1e-9))
    best = bets[worth.argmax() if worth.max() > 0 else -1].tolist()
    steps = [(int(firsts[i]), best[i]) for i in range(1, len(best)) if best[i] != best[i - 1]]
    return ((steps[0][0] - 1 if steps else 0, best[0]), *steps)


def _rising_spans(tally: SeatTally) -> list[_Span]:
    """Pools each count with its neighbours until the edge for the risk never falls."""
    spans: list[_Span] = []
    for count, sums in sorted(tally.ledgers[ADJUSTED].by_count.items()):
        # A rare count may have met only pushes, but a round's mean square is above 1.
        squares = max(tally.count_squares[count] / CHIPS**2, sums.total(ROUNDS), 1)
        span = _Span(count, sums.total(NET) / GRAINS, squares)
        while spans and spans[-1].won * span.squares >= span.won * spans[-1].squares:
            last = spans.pop()
            span = _Span(last.first, last.won + span.won, last.squares + span.squares)
        spans.append(span)
    return spans


def measured(tally: SeatTally) -> SeatReport:
    seat = statistics.with_casino_figures(statistics.seat_report(1, "", tally), tally)
    return statistics.with_luck_removed(seat, tally)


def _win(seat: SeatReport) -> tuple[Estimate, float, bool]:
    """The win, its deviation, and whether it is above 0."""
    ev, sd = seat.adjusted_ev or Estimate(), seat.sd or 0.0
    return ev, sd, sd > 0 and (ev.value or 0) > 0


def with_unit(money: Money, tally: SeatTally) -> Money:
    """Picks the largest whole number of chips that keeps within the risk, if that was asked."""
    ev, sd, wins = _win(measured(tally))
    if money.chip is None or money.bankroll is None or not wins:
        return money
    for_a_chip = money.chip * (risk.bankroll_needed(ev, sd, money.risk).value or 0)
    chips = math.floor(money.bankroll / for_a_chip)
    if not chips:
        raise InputError(
            f"A unit of one chip, {money.chip:,g}, needs a bankroll of {math.ceil(for_a_chip):,} "
            f"for a risk of {risk.percent(money.risk)}. Bring more than {money.bankroll:,.12g}, "
            "or allow a smaller --chip or a greater risk."
        )
    return replace(money, unit=float(chips * Fraction(str(money.chip))))  # 3 times 0.1 is 0.3


def figures(tally: Tally, book: Playbook, money: Money) -> dict[str, Any]:
    """The fields of `Bets` that come from the run. Its first row is for all the hands together."""
    seat = measured(tally.seats[0])
    ev, sd, wins = _win(seat)
    return {
        "counts": _counts(seat, tally, book, money.unit),
        "played": seat.played or 0.0,
        "average_bet": seat.average_bet or 0.0,
        "ev": ev,
        "sd": sd,
        "score": statistics.score(ev, sd) if wins else None,
        "n0": statistics.n0(ev, sd) if wins else None,
        **_in_money(ev, sd, wins, money),
    }


def _in_money(ev: Estimate, sd: float, wins: bool, money: Money) -> dict[str, Any]:
    unit, bankroll = money.unit, money.bankroll
    ruin = needed = None
    if unit and bankroll is not None:
        ruin = statistics.risk_of_ruin(ev, sd, bankroll / unit) if sd else Estimate(0.0)
    if unit and wins:
        needed = _times(risk.bankroll_needed(ev, sd, money.risk), unit)
    return {
        "hourly": _times(ev, money.per_hour * unit) if unit else Estimate(),
        "hourly_sd": unit and sd * math.sqrt(money.per_hour) * unit,
        "risk_of_ruin": ruin,
        "bankroll_needed": needed,
    }


def _counts(seat: SeatReport, tally: Tally, book: Playbook, unit: float | None) -> list[BetAtCount]:
    """For one hand: the mean edge of all, and the deviation of the last, which is not summed."""
    rows, hands, squares = [], len(tally.seats), tally.seats[-1].count_squares
    for at in filter(lambda at: at.rounds, seat.true_counts):
        count, mean = at.true_count, (at.edge.value or 0) / hands
        sd = math.sqrt(max(squares[count] / CHIPS**2 / at.rounds - mean**2, 0))
        edge, bet = _times(at.adjusted_edge or at.edge, 1 / hands), book.bet_at(count)
        rows.append(BetAtCount(count, at.share, edge, sd, bet, unit and bet * unit))
    return rows


def _times(estimate: Estimate, factor: float) -> Estimate:
    return derived(estimate, lambda end: end * factor)
