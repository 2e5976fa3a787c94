"""From a seat's sums to its report. docs/statistics.md defines each figure."""

import math
from dataclasses import replace
from statistics import NormalDist

from pitboss.runner.output.results import Estimate, derived
from pitboss.runner.simulation.estimates import (
    ENOUGH_ALIKE,
    NO_GAP,
    RISK,
    RoundSquares,
    Z,
    mean,
    rate,
)
from pitboss.runner.simulation.reports import CountResult, SeatReport
from pitboss.runner.simulation.tally import (
    ADJUSTED,
    BET_SQUARED,
    BET_TO_THE_FOURTH,
    BETS,
    FIRST_NET,
    GAP_SQUARED,
    LUCK,
    NET,
    NET_SQUARED,
    NET_TIMES_BET,
    PLAIN,
    PLAYED,
    PUSHES,
    ROUNDS,
    WINS,
    SeatTally,
    Tally,
)
from pitboss.table.context import leave_note
from pitboss.table.luck import GRAINS
from pitboss.table.money import CHIPS, to_units

_Z_FOR_80_PERCENT = 0.8416
_SCALES = {PLAIN: CHIPS, ADJUSTED: GRAINS, LUCK: GRAINS}


def seat_report(seat: int, agent: str, tally: SeatTally) -> SeatReport:
    outcomes, ledger = tally.outcomes, tally.ledgers[PLAIN]
    rounds, wins, pushes = map(outcomes.total, (ROUNDS, WINS, PUSHES))
    net, sd = ledger.shoes.total(NET), None
    if rounds > 1:
        squares = ledger.rounds[NET_SQUARED] * rounds - net**2
        sd = math.sqrt(squares / (rounds * (rounds - 1))) / CHIPS
    return SeatReport(
        seat=seat,
        agent=agent,
        wins=wins,
        pushes=pushes,
        losses=rounds - wins - pushes,
        net=to_units(net),
        winning_totals=dict(sorted(tally.winning_totals.items(), reverse=True)),
        win_rate=rate(outcomes, {WINS: 1}),
        push_rate=rate(outcomes, {PUSHES: 1}),
        loss_rate=rate(outcomes, {ROUNDS: 1, WINS: -1, PUSHES: -1}),
        ev=_ev(tally, PLAIN),
        sd=sd,
    )


def with_casino_figures(report: SeatReport, tally: SeatTally) -> SeatReport:
    ledger = tally.ledgers[PLAIN]
    rounds, bets = ledger.shoes.total(ROUNDS), ledger.shoes.total(BETS)
    counts = tuple(
        CountResult(
            count, m.total(ROUNDS), m.total(ROUNDS) / rounds, mean(m, {NET: 1}, scale=CHIPS)
        )
        for count, m in sorted(ledger.by_count.items())
    )
    return replace(
        report,
        edge=_edge(tally, PLAIN),
        average_bet=bets / rounds if rounds else None,
        played=tally.bets[PLAYED] / rounds if rounds else None,
        average_bet_played=bets / tally.bets[PLAYED] if tally.bets[PLAYED] else None,
        true_counts=counts,
    )


def with_risks(report: SeatReport, bankroll: float | None) -> SeatReport:
    """Adds N0, SCORE and the risk of ruin. They have no value while a win may be a loss."""
    ev, sd = report.adjusted_ev or report.ev, report.sd

    def given(estimate: Estimate) -> Estimate:
        return estimate if ev.has_a_sign else replace(estimate, value=None)

    if sd and bankroll is not None:
        ruin = given(risk_of_ruin(ev, sd, bankroll))
        report = replace(report, risk_of_ruin=ruin.value, risk_of_ruin_interval=ruin)
    if sd and (ev.value or 0) > 0:
        worth, wait = given(score(ev, sd)), given(n0(ev, sd))
        report = replace(report, score=worth.value, score_interval=worth)
        report = replace(report, n0=wait.value, n0_interval=wait)
    return report


def with_luck_removed(report: SeatReport, tally: SeatTally) -> SeatReport:
    by_count = tally.ledgers[ADJUSTED].by_count
    counts = tuple(
        replace(at, adjusted_edge=mean(by_count[at.true_count], {NET: 1}, scale=GRAINS))
        for at in report.true_counts
    )
    return replace(
        report,
        adjusted_ev=_ev(tally, ADJUSTED),
        luck=_ev(tally, LUCK),
        adjusted_edge=report.edge and _edge(tally, ADJUSTED),
        true_counts=counts,
    )


def with_difference(
    report: SeatReport, tally: SeatTally, first: SeatTally, risk: float = RISK
) -> SeatReport:
    """Adds how the rival did against the first one, shoe by shoe."""
    adjusted = report.adjusted_ev and _difference(tally, first, ADJUSTED, risk)
    return replace(
        report, difference=_difference(tally, first, PLAIN, risk), adjusted_difference=adjusted
    )


def with_verdict(report: SeatReport, run: Tally, risk: float) -> SeatReport:
    difference = report.adjusted_difference or report.difference or Estimate()
    gap, margin = difference.value, difference.margin
    is_steady = margin is None and run.shoes >= ENOUGH_ALIKE
    if gap and (is_steady or difference.has_a_sign):
        return replace(report, verdict="better" if gap > 0 else "worse")
    if not gap or margin is None:
        return replace(report, verdict="too close to call")
    # Enough for a gap of this size to clear the interval in four runs out of five.
    z = -NormalDist().inv_cdf(risk / 2)
    needed = run.rounds * (margin / gap * (1 + _Z_FOR_80_PERCENT / z)) ** 2
    return replace(
        report, verdict="too close to call", rounds_to_settle=int(float(f"{needed:.2g}"))
    )


def note_sameness(rival: SeatReport, first: SeatReport) -> None:
    if rival.difference == NO_GAP:
        leave_note(
            f"{rival.agent} and {first.agent} never differed in these rounds. That is no proof "
            "that they are equally good: they may differ in hands that did not come up."
        )


def note_odd_luck(report: SeatReport) -> None:
    """Leave a note if the seat has more luck than chance can explain."""
    luck = report.luck
    if luck and luck.value and luck.margin and abs(luck.value) > 5 * luck.margin / Z:
        leave_note(
            f"Warning: the luck of {report.agent} is {abs(luck.value) * Z / luck.margin:.0f} "
            "standard errors from 0. It may be seeing cards that it should not, and if so its "
            "adjusted figures are wrong."
        )


# These follow from `ev` and its interval alone: `sd` is known far more closely.


def score(ev: Estimate, sd: float) -> Estimate:
    return derived(ev, lambda end: 1e6 * (max(end, 0) / sd) ** 2)


def n0(ev: Estimate, sd: float) -> Estimate:
    """It has no upper end if the seat may not win at all."""
    return derived(ev, lambda end: (sd / end) ** 2 if end > 0 else None, falling=True)


def risk_of_ruin(ev: Estimate, sd: float, bankroll: float) -> Estimate:
    return derived(ev, lambda end: math.exp(-2 * bankroll * max(end, 0) / sd**2), falling=True)


def _ev(tally: SeatTally, kind: int) -> Estimate:
    shoes, rounds = tally.ledgers[kind].shoes, tally.ledgers[kind].rounds
    floor = _floor([tally], rounds[NET_SQUARED], shoes.total(NET), shoes.total(ROUNDS))
    return mean(shoes, {NET: 1}, ROUNDS, _SCALES[kind], floor)


def _edge(tally: SeatTally, kind: int) -> Estimate:
    shoes, rounds = tally.ledgers[kind].shoes, tally.ledgers[kind].rounds
    floor = _floor([tally], rounds[NET_SQUARED], rounds[NET_TIMES_BET], tally.bets[BET_SQUARED])
    return mean(shoes, {NET: 1}, BETS, _SCALES[kind], floor)


def _difference(tally: SeatTally, first: SeatTally, kind: int, risk: float) -> Estimate:
    shoes, rounds = tally.ledgers[kind].shoes, tally.ledgers[kind].rounds
    gap = shoes.total(NET) - shoes.total(FIRST_NET)
    floor = _floor([tally, first], rounds[GAP_SQUARED], gap, shoes.total(ROUNDS))
    return mean(shoes, {NET: 1, FIRST_NET: -1}, ROUNDS, _SCALES[kind], floor, risk)


def _floor(seats: list[SeatTally], sums: int, products: int, bases: int) -> RoundSquares | None:
    """Only for bets that vary. If a few large ones outweigh the rest, the run is only those few."""
    weighty = [s.bets[BET_SQUARED] ** 2 // s.bets[BET_TO_THE_FOURTH] for s in seats if s.bets_vary]
    return RoundSquares(sums, products, bases, max(1, min(weighty) // 2)) if weighty else None
