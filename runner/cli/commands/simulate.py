"""`pitboss simulate`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.api.run import Run
from pitboss.runner.checks import Options
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.progress import follow
from pitboss.runner.cli.display.rounds import duel_summary
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.tables import bars, casino_details, heading, seat_table
from pitboss.runner.cli.display.words import seat_style
from pitboss.runner.results.reports import Report, entries


def run(options: Options, screen: Screen) -> None:
    simulation = Run(options, rivals=False)
    log = None
    if options.log:
        digits = len(str(len(simulation.job.tables)))
        log = Log(screen, options.game, options.log, lambda table, _: f"[table {table:{digits}}]")
    follow(simulation, screen, log, lambda report: _layout(report, screen.is_ascii))


def _layout(report: Report, is_ascii: bool) -> list[RenderableType]:
    parts = heading(report)
    for seat in entries(report):
        parts += ["", Text(f"Seat {seat.seat}: {seat.agent}", seat_style(seat.seat))]
        parts += [seat_table(seat, report), *casino_details(seat)]
        if seat.winning_totals:
            parts += ["", bars(seat.winning_totals, "Hands won", ",", is_ascii)]
        if report.game == "duel":
            parts += ["", *duel_summary(report.rounds, seat.winning_totals, report.seconds)]
    return parts
