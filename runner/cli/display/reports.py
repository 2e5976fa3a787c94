"""The reports of `simulate` and `compare`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.cli.display.rounds import duel_summary
from pitboss.runner.cli.display.tables import (
    bars,
    casino_details,
    heading,
    new_table,
    seat_table,
    shown,
)
from pitboss.runner.cli.display.words import seat_style
from pitboss.runner.results.estimates import Estimate
from pitboss.runner.results.reports import Report, Simulation, entries, shares_wins
from pitboss.runner.results.seats import SeatReport
from pitboss.table.games.registry import GAMES


def report_lines(report: Report, is_ascii: bool) -> list[RenderableType]:
    return _simulation(report, is_ascii) if isinstance(report, Simulation) else _comparison(report)


def _simulation(report: Report, is_ascii: bool) -> list[RenderableType]:
    parts = heading(report)
    for seat in entries(report):
        parts += ["", Text(f"Seat {seat.seat}: {seat.agent}", seat_style(seat.seat))]
        parts += [seat_table(seat, report), *casino_details(seat)]
        if seat.winning_totals:
            parts += ["", bars(seat.winning_totals, "Hands won", ",", is_ascii)]
        if GAMES[report.game].scored_by == "success rate":
            parts += ["", *duel_summary(report.rounds, seat.winning_totals, report.seconds)]
    return parts


def _comparison(report: Report) -> list[RenderableType]:
    parts = heading(report)
    first, *others = entries(report)
    for number, rival in enumerate(entries(report), start=1):
        parts += ["", Text(f"Rival {number}: {rival.agent}", "bold cyan")]
        parts += [seat_table(rival, report), *casino_details(rival)]
    unit = "wins a round" if shares_wins(report) else "units a round"
    table = new_table("On the same cards", "Difference", "95% interval", "Unit", numbers=2)
    for number, rival in enumerate(others, start=2):
        difference = shown(rival.difference or Estimate(), sign="+")
        table.add_row(f"Rival {number} minus rival 1", *difference, unit)
    return [*parts, "", table, "", *(_verdict(rival, first.agent) for rival in others)]


def _verdict(rival: SeatReport, first: str) -> Text:
    if rival.verdict in ("better", "worse"):
        style = "bold green" if rival.verdict == "better" else "bold red"
        return Text(f"{rival.agent} is {rival.verdict} than {first}.", style)
    if rival.difference and rival.difference.margin == 0:
        advice = "They won exactly the same in every shoe."
    elif rival.rounds_to_settle:
        advice = f"If this gap is real, about {rival.rounds_to_settle:,} rounds would settle it."
    else:
        advice = "It needs more rounds."
    return Text(f"{rival.agent} against {first} is too close to call. {advice}", "bold yellow")
