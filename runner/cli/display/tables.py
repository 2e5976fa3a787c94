"""A report's figures as rich tables."""

import math
from collections.abc import Mapping
from dataclasses import astuple

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.runner.cli.display.words import amount
from pitboss.runner.results.estimates import Estimate
from pitboss.runner.results.reports import Report, counted, headline, shares_wins
from pitboss.runner.results.seats import SeatReport
from pitboss.table.money import Limits

_BAR_WIDTH = 30


def new_table(*headers: str, numbers: int = 0) -> Table:
    """A table with a label, then this many columns of numbers, then any text."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, header in enumerate(headers):
        table.add_column(
            header, justify="right" if 0 < column <= numbers else "left", overflow="fold"
        )
    return table


def shown(estimate: Estimate, percent: bool = False, sign: str = "") -> tuple[str, str]:
    """The value and its interval, to the two digits of the margin that mean something."""
    scale, unit = (100, "%") if percent else (1, "")
    margin = scale * (estimate.margin or 0)
    digits = max(0, min(7, 1 - math.floor(math.log10(margin)))) if margin else 4 - 2 * percent

    def number(value: float | None) -> str:
        return "n/a" if value is None else f"{scale * value:{sign},.{digits}f}{unit}"

    interval = (
        "n/a" if estimate.low is None else f"{number(estimate.low)} to {number(estimate.high)}"
    )
    return number(estimate.value), interval


def heading(report: Report) -> list[RenderableType]:
    facts = [counted(report.tables, "table"), counted(report.shoes, "shoe")]
    if report.abandoned:
        facts.append(f"{report.abandoned:,} abandoned")
    if report.penetration is not None:
        facts.append(f"penetration {report.penetration:g}")
    if report.limits and report.limits != Limits():
        facts.append(f"limits {report.limits}")
    if report.dealer:
        facts.append(f"dealer {report.dealer}")
    facts.append(f"{report.engine} engine, {report.seconds:.1f} s")
    style = "bold" if report.complete else "bold yellow"
    return [Text(headline(report), style), Text(", ".join(facts), "dim")]


def seat_table(seat: SeatReport, report: Report) -> Table:
    table = new_table("", "Total", "Estimate", "95% interval", "Unit", numbers=3)
    names = ("Wins (win rate)", "Pushes", "Losses")
    if shares_wins(report):
        names = ("Outright wins", "Shared wins", "Losses")
    counts, rates = (
        (seat.wins, seat.pushes, seat.losses),
        (seat.win_rate, seat.push_rate, seat.loss_rate),
    )
    for name, count, rate in zip(names, counts, rates, strict=True):
        table.add_row(name, f"{count:,}", *shown(rate, percent=True), "of rounds")
    if shares_wins(report):
        share = shown(seat.ev, percent=True)
        table.add_row("Share of all wins", amount(seat.net), *share, "of rounds", style="bold")
        for name, estimate, sign in (
            ("  luck removed", seat.adjusted_ev, ""),
            ("  luck", seat.luck, "+"),
        ):
            if estimate:
                table.add_row(
                    name, "", *shown(estimate, True, sign), "of rounds", style="bold" * (not sign)
                )
        return table
    won = shown(seat.ev, sign="+")
    table.add_row("Units won", amount(seat.net, "+"), *won, "units a round", style="bold")
    of_bets = "of the bets" if seat.luck else "of opening bets"  # to fit 80 columns
    for name, estimate, percent, unit in (
        ("  luck removed", seat.adjusted_ev, False, "units a round"),
        ("  luck", seat.luck, False, "units a round"),
        ("Edge", seat.edge, True, of_bets),
        ("  luck removed", seat.adjusted_edge, True, of_bets),
    ):
        if estimate:
            style = "bold" * (estimate is seat.adjusted_ev)
            table.add_row(name, "", *shown(estimate, percent, "+"), unit, style=style)
    sits_out = seat.played is not None and seat.played < 1
    for name, value, form, unit in (
        ("Rounds played", seat.played if sits_out else None, ".2%", "have a bet"),
        ("Average bet", seat.average_bet, ",.2f", "units"),
        ("  when playing", seat.average_bet_played if sits_out else None, ",.2f", "units"),
        ("Standard deviation", seat.sd, ",.3f", "units a round"),
        ("Index plays", seat.index_plays, ",", "by the count"),
    ):
        if value is not None:
            table.add_row(name, "", format(value, form), "", unit)
    bankroll = f"of {amount(report.bankroll or 0)} units"
    for name, estimate, form, unit in (
        ("N0", seat.n0_interval, ",.0f", "rounds"),
        ("SCORE", seat.score_interval, ",.1f", "1,000,000 / N0"),
        ("Risk of ruin", seat.risk_of_ruin_interval, ".1%", bankroll),
    ):
        if estimate:
            table.add_row(name, "", *lopsided(estimate, form), unit)
    return table


def lopsided(estimate: Estimate, form: str) -> tuple[str, str]:
    """A value whose interval is not symmetric, and may have no upper end."""
    value, low, high = (None if end is None else figure(end, form) for end in astuple(estimate))
    interval = "n/a" if low is None else f"{low} or more" if high is None else f"{low} to {high}"
    return value or "n/a", interval


def figure(value: float, form: str) -> str:
    """A percentage gets digits enough that a small chance never looks like none."""
    if not form.endswith("%"):
        return format(value, form)
    texts = (format(value, finer) for finer in (form, ".3%", ".4%"))
    return next((text for text in texts if float(text[:-1])), "<0.0001%")


def luck_line(plain: Estimate, adjusted: Estimate | None) -> list[RenderableType]:
    if adjusted is None:
        return []
    text = "With luck removed, what each card gave or took by chance is left out."
    text += "\nBoth figures estimate the same true value."
    if plain.margin and adjusted.margin and (gain := plain.margin / adjusted.margin) >= 1.1:
        text += f"\nTaking the luck out made the interval {gain:.1f} times narrower."
    return ["", Text(text, "dim")]


def casino_details(seat: SeatReport) -> list[RenderableType]:
    details: list[RenderableType] = []
    unsure = seat.ev.low is None or seat.ev.high is None or seat.ev.low <= 0 <= seat.ev.high
    if unsure and (seat.n0 or seat.risk_of_ruin is not None):
        warning = "This run cannot tell a win from a loss, so trust no N0, SCORE or risk of ruin."
        if seat.luck:
            warning = "N0, SCORE and risk of ruin rest on the plain figure, so trust none of them."
        details.append(Text(warning, "yellow"))
    if seat.true_counts:
        plain = ("Rounds", "Share", "Edge a unit bet")
        headers = ("Share", "Edge a unit bet", "Luck removed") if seat.luck else plain
        table = new_table(seat.reported_counts.title, *headers, "95% interval", numbers=4)
        for at in seat.true_counts:
            edge = shown(at.edge, percent=True, sign="+")
            count = seat.reported_counts.label(at.true_count)
            if at.adjusted_edge:
                adjusted = shown(at.adjusted_edge, percent=True, sign="+")
                table.add_row(count, f"{at.share:.2%}", edge[0], *adjusted)
            else:
                table.add_row(count, f"{at.rounds:,}", f"{at.share:.2%}", *edge)
        details += ["", table]
    return details


def bars(amounts: Mapping[int, float], unit: str, form: str, is_ascii: bool) -> Table:
    table = new_table("Winning total", unit, "", numbers=1)
    for total, size in amounts.items():
        length = round(_BAR_WIDTH * size / max(amounts.values()))
        table.add_row(
            str(total), format(size, form), Text(("#" if is_ascii else "█") * length, "green")
        )
    return table
