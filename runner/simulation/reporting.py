"""From a run's sums to the report of `simulate` or `compare`."""

from dataclasses import replace
from typing import Any

from pitboss.runner.bots.playbooks import known_book
from pitboss.runner.caller import error_of
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.estimates import risk_for_each
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.parallel.placement import ENGINES, Placement
from pitboss.runner.simulation.reports import Comparison, Report, SeatReport, Simulation
from pitboss.runner.simulation.tally import Tally
from pitboss.table.failures import RunError


def report_of(
    job: Job,
    placement: Placement,
    bankroll: float | None,
    tally: Tally,
    ending: BaseException | None,
    seconds: float,
) -> Report:
    config = job.config
    game, dealer = config.game, config.dealer
    reports = [
        _with_index_plays(job, row, it) for row, it in enumerate(seat_reports(job, tally, bankroll))
    ]
    for seat in reports:
        statistics.note_odd_luck(seat)
        if tally.shoes > 1:
            statistics.note_sameness(seat, reports[0])
    facts: dict[str, Any] = {
        "game": game.name,
        "dealer": dealer.name if dealer else None,
        "rules": game.house_rules,
        "penetration": game.penetration if game.has_bets else None,
        "limits": game.limits if game.has_bets else None,
        "bankroll": bankroll,
        "seed": config.seed,
        "engine": ENGINES[placement.compiled],
        "complete": ending is None,
        "error": error_of(ending),
        "seconds": seconds,
        "tables": len(job.tables),
        "shoes": tally.shoes,
        "rounds": tally.rounds,
        "abandoned": tally.abandoned,
        "notes": [],
        "scored_by": game.scored_by,
        "has_judge": game.is_built_in,
    }
    if len(config.lineups) == 1:
        return Simulation(**facts, seats=reports)
    if not isinstance(ending, RunError):  # the rounds before a failure are no fair sample
        risk = risk_for_each(len(reports))
        reports[1:] = [statistics.with_verdict(rival, tally, risk) for rival in reports[1:]]
    return Comparison(**facts, agents=reports)


def seat_reports(job: Job, tally: Tally, bankroll: float | None = None) -> list[SeatReport]:
    """The figures that follow from the sums alone."""
    return [_seat_report(job, row, tally, bankroll) for row in range(len(tally.seats))]


def _with_index_plays(job: Job, row: int, report: SeatReport) -> SeatReport:
    rival, seat = job.config.scored[row]
    book = known_book(job.config.lineups[rival][seat], job.config.game)
    return replace(report, index_plays=book.index_plays) if book else report


def _seat_report(job: Job, row: int, tally: Tally, bankroll: float | None) -> SeatReport:
    config, sums = job.config, tally.seats[row]
    rival, seat = config.scored[row]
    factory = config.lineups[rival][seat]
    report = statistics.seat_report(seat, factory.name, sums)
    if config.game.has_bets:
        report = statistics.with_casino_figures(report, sums)
        report = replace(report, reported_counts=factory.reported)
    if job.luck:
        report = statistics.with_luck_removed(report, sums)
    if config.game.has_bets:
        report = statistics.with_risks(report, bankroll)
    if rival:
        risk = risk_for_each(len(config.lineups))
        report = statistics.with_difference(report, sums, tally.seats[0], risk)
    return report
