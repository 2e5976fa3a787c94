"""One seat's, or one rival's, figures."""

import math
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Literal

from pitboss.runner.results.estimates import Estimate, Z, mean, rate
from pitboss.runner.results.tally import (
    BETS,
    FIRST_NET,
    NET,
    PUSHES,
    ROUNDS,
    SHOES,
    WINS,
    SeatTally,
)
from pitboss.table.money import CHIPS, to_units
from pitboss.table.records import Record, plain

Verdict = Literal["better", "worse", "too close to call"]

_Z_FOR_80_PERCENT = 0.8416
CASINO_FIELDS = ("edge", "average_bet", "n0", "score", "risk_of_ruin", "true_counts")
COMPARE_FIELDS = ("difference", "verdict", "rounds_to_settle")


@dataclass(frozen=True)
class CountResult:
    """The rounds that began at one true count, and what a bet of 1 wins there."""

    true_count: int
    rounds: int
    share: float
    edge: Estimate


@dataclass(frozen=True)
class SeatReport:
    """Rates and edges are fractions, from the player's side. See docs/statistics.md."""

    seat: int
    agent: str
    wins: int
    pushes: int
    losses: int
    net: Fraction
    winning_totals: dict[int, int]
    win_rate: Estimate
    push_rate: Estimate
    loss_rate: Estimate
    ev: Estimate
    sd: float | None
    edge: Estimate | None = None
    average_bet: float | None = None
    n0: float | None = None
    score: float | None = None
    risk_of_ruin: float | None = None
    true_counts: tuple[CountResult, ...] = ()
    difference: Estimate | None = None
    verdict: Verdict | None = None
    rounds_to_settle: int | None = None

    def _row(self, leave_out: tuple[str, ...]) -> Record:
        row: Record = {}
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if name in (*leave_out, "winning_totals", "true_counts"):
                continue
            if isinstance(value, Estimate) or name == "difference":
                value = value or Estimate()
                row |= {name: value.value, f"{name}_low": value.low, f"{name}_high": value.high}
            else:
                row[name] = plain(value)
        return row


def seat_report(seat: int, agent: str, tally: SeatTally) -> SeatReport:
    moments = tally.moments
    rounds, wins, pushes, net = map(moments.total, (ROUNDS, WINS, PUSHES, NET))
    sd = None
    if rounds > 1:
        sd = math.sqrt((tally.squared_net * rounds - net**2) / (rounds * (rounds - 1))) / CHIPS
    return SeatReport(
        seat=seat,
        agent=agent,
        wins=wins,
        pushes=pushes,
        losses=rounds - wins - pushes,
        net=to_units(net),
        winning_totals=dict(sorted(tally.winning_totals.items(), reverse=True)),
        win_rate=rate(moments, {WINS: 1}),
        push_rate=rate(moments, {PUSHES: 1}),
        loss_rate=rate(moments, {ROUNDS: 1, WINS: -1, PUSHES: -1}),
        ev=mean(moments, {NET: 1}, scale=CHIPS),
        sd=sd,
    )


def with_casino_figures(report: SeatReport, tally: SeatTally, bankroll: float | None) -> SeatReport:
    rounds = tally.moments.total(ROUNDS)
    counts = tuple(
        CountResult(
            count, m.total(ROUNDS), m.total(ROUNDS) / rounds, mean(m, {NET: 1}, scale=CHIPS)
        )
        for count, m in sorted(tally.by_count.items())
    )
    report = replace(
        report,
        edge=mean(tally.moments, {NET: 1}, per=BETS, scale=CHIPS),
        average_bet=tally.moments.total(BETS) / rounds if rounds else None,
        true_counts=counts,
    )
    ev = report.ev.value
    if ev is None or not report.sd:
        return report
    variance = report.sd**2
    if bankroll is not None:
        ruin = math.exp(-2 * bankroll * ev / variance) if ev > 0 else 1.0
        report = replace(report, risk_of_ruin=ruin)
    return replace(report, n0=variance / ev**2, score=1e6 * ev**2 / variance) if ev > 0 else report


def with_difference(report: SeatReport, tally: SeatTally) -> SeatReport:
    """Adds how the rival did against the first one, shoe by shoe."""
    difference = mean(tally.moments, {NET: 1, FIRST_NET: -1}, scale=CHIPS)
    report = replace(report, difference=difference, verdict="too close to call")
    gap, margin = difference.value, difference.margin
    if gap == 0 and margin is None and tally.moments.total(SHOES) > 1:  # alike in every shoe
        return replace(report, difference=Estimate(0.0, 0.0, 0.0))
    if not gap or margin is None:
        return report
    if abs(gap) > margin:
        return replace(report, verdict="better" if gap > 0 else "worse")
    # Enough for a gap of this size to clear the interval in four runs out of five.
    needed = tally.moments.total(ROUNDS) * (margin / gap * (1 + _Z_FOR_80_PERCENT / Z)) ** 2
    return replace(report, rounds_to_settle=int(float(f"{needed:.2g}")))
