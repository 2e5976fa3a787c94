"""The exact results: odds and charts."""

import textwrap

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.exact.reports import (
    CODE_COLOURS,
    CODE_LEGEND,
    INDEX_LEGEND,
    ChartReport,
    CounterChart,
    Odds,
)
from pitboss.runner.output.results import counted
from pitboss.runner.output.tables import bars, new_table
from pitboss.table.cards import VALUES, value_name

UPCARDS = [value_name(value) for value in VALUES]
_COSTLIEST = 10


def odds_lines(odds: Odds, is_ascii: bool) -> list[RenderableType]:
    if odds.seats:
        return _seats(odds)
    return _duel(odds, is_ascii) if odds.winning_totals is not None else _values(odds)


def chart_lines(report: ChartReport) -> list[RenderableType]:
    if isinstance(report, CounterChart):
        bets = ", ".join(f"{count}={bet}" for count, bet in report.bets.items())
        ending = ["", report._summary(), textwrap.fill(f"Bets by count: {bets}", 79)]
        return [*_grid(report, set(), 6), Text(INDEX_LEGEND, "dim"), *ending]
    marked = {(cell.hand, cell.upcard) for cell in report.differences}
    return [*_grid(report, marked, 4), "", *_costs(report)]


def chart_csv(report: ChartReport) -> str:
    rows = [[hand, *codes.values()] for hand, codes in report.cells.items()]
    return "\n".join(",".join(row) for row in [["hand", *UPCARDS], *rows])


def _duel(odds: Odds, is_ascii: bool) -> list[RenderableType]:
    title = f"duel, {odds.agent} against {odds.dealer}: exact, for a fresh shoe's first round"
    table = new_table("Outcome", "Chance", numbers=1)
    for outcome, chance in (("Win", odds.win), ("Push", odds.push), ("Loss", odds.loss)):
        table.add_row(outcome, f"{chance:.5%}")
    totals = bars(odds.winning_totals or {}, "Chance", ".5%", is_ascii)
    return [
        Text(title, "bold"),
        "",
        table,
        "",
        f"It wins {odds.ev:+.7f} units a round.",
        "",
        totals,
    ]


def _seats(odds: Odds) -> list[RenderableType]:
    table = new_table("Seat", "Share of the win", "Agent", numbers=1)
    for seat in odds.seats or ():
        table.add_row(str(seat.seat), f"{seat.ev:.1%}", Text(seat.agent))
    return [
        Text(f"{odds.game}: an approximation, from an endless deck", "bold"),
        "",
        table,
        "",
        "A real deck moves a share by up to a quarter of a point. To measure it, use",
        "pitboss simulate showdown --remove-luck.",
    ]


def _values(odds: Odds) -> list[RenderableType]:
    game = f"{odds.game} {odds.rules or ''}".strip()
    game += "" if odds.dealer == "house" else f", dealer {odds.dealer}"
    if odds.actions is None:
        play = odds.agent or "the best play for each exact hand"
        return [
            Text(f"{game}: exact, for a fresh shoe's first round", "bold"),
            f"With {play}: {odds.ev:+.7f} units a round ({odds.ev:+.4%})",
        ]
    table = new_table("Action", "Units won for a bet of 1", "", numbers=1)
    for action, value in odds.actions.items():
        is_best = value == max(odds.actions.values())
        mark, style = ("best", "bold green") if is_best else ("", "")
        table.add_row(action, f"{value:+.7f}", mark, style=style)
    return [Text(f"{game}: {odds.hand}, exact", "bold"), "", table]


def _grid(report: ChartReport, marked: set[tuple[str, str]], width: int) -> list[RenderableType]:
    """A counter's cell takes a line for each of its plays."""
    lines: list[RenderableType] = [Text(f"{report.agent}, {report._setting()}", "bold")]
    heading, kind = " " * 9 + "".join(f" {up:{width}}" for up in UPCARDS).rstrip(), None
    for hand, codes in report.cells.items():
        if kind != (kind := hand.split()[0]):
            lines += ["", Text(heading, "bold")]
        cells = {upcard: cell.split() for upcard, cell in codes.items()}
        for step in range(max(map(len, cells.values()))):
            line = Text(f"{'' if step else hand:9}")
            for upcard, plays in cells.items():
                code = plays[min(step, len(plays) - 1)]
                style = f"black on {CODE_COLOURS[code[0]]}"
                if (hand, upcard) in marked:
                    code, style = f"{code}*", f"bold underline {style}"
                line.append(f" {code if step < len(plays) else '':{width}}", style)
            lines.append(line)
    return [*lines, "", *(Text(line, "dim") for line in CODE_LEGEND)]


def _costs(report: ChartReport) -> list[RenderableType]:
    standard = report._standard()
    expectation = Text(
        f"Exact expectation: {report.ev:+.7f} units a round from a fresh shoe ({report.ev:+.4%})",
        "bold",
    )
    if not report.differences:
        return [f"No cell differs from {standard}.", expectation]
    table = new_table("Costliest", "Plays", standard.title(), "Units lost a round", numbers=3)
    for cell in report.differences[:_COSTLIEST]:
        table.add_row(f"{cell.hand} v {cell.upcard}", cell.play, cell.basic, f"{cell.cost:.7f}")
    count = f"* Differs from {standard}, in {counted(len(report.differences), 'cell')}."
    label = f"{standard.title()} strategy:"
    basic = f"{label:19}{report.basic_ev:+.7f} units a round ({report.basic_ev:+.4%})"
    return [count, "", table, "", expectation, basic]
