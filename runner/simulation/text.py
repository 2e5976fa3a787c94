"""The reports of `simulate` and `compare`."""

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.runner.output.results import Estimate, counted
from pitboss.runner.output.rounds import amount, duel_summary, measure, seat_style
from pitboss.runner.output.tables import bars, lopsided, new_table, shown
from pitboss.runner.simulation.estimates import NO_GAP
from pitboss.runner.simulation.reports import (
    Report,
    SeatReport,
    Simulation,
    confidence,
    entries,
    headline,
    shared_risk,
    shares_wins,
    verdict_words,
)
from pitboss.table.money import Limits


def report_lines(report: Report, is_ascii: bool) -> list[RenderableType]:
    return _simulation(report, is_ascii) if isinstance(report, Simulation) else _comparison(report)


def _simulation(report: Report, is_ascii: bool) -> list[RenderableType]:
    parts = heading(report)
    for seat in entries(report):
        parts += ["", Text(f"Seat {seat.seat}: {seat.agent}", seat_style(seat.seat))]
        parts += [seat_table(seat, report), *luck_line(seat.ev, seat.adjusted_ev)]
        parts += casino_details(seat)
        if report.scored_by == "success rate":
            parts += ["", *duel_summary(report.rounds, seat.winning_totals, report.seconds)]
        elif seat.winning_totals:
            parts += ["", bars(seat.winning_totals, "Hands won", ",", is_ascii)]
    return parts


def _comparison(report: Report) -> list[RenderableType]:
    parts = heading(report)
    first, *others = entries(report)
    where = f", in seat {first.seat}" if first.seat != 1 else ""
    for number, rival in enumerate(entries(report), start=1):
        parts += ["", Text(f"Rival {number}: {rival.agent}{where}", "bold cyan")]
        parts += [seat_table(rival, report), *casino_details(rival)]
    unit = "wins a round" if shares_wins(report) else "units a round"
    interval = f"{confidence(report)} interval"
    table = new_table("On the same cards", "Difference", interval, "Unit", numbers=2)
    for number, rival in enumerate(others, start=2):
        difference = shown(rival.difference or Estimate(), sign="+")
        table.add_row(f"Rival {number} minus rival 1", *difference, unit)
        if rival.adjusted_difference:
            table.add_row("  luck removed", *shown(rival.adjusted_difference, sign="+"), unit)
    parts += [
        "",
        table,
        *luck_line(others[0].difference or Estimate(), others[0].adjusted_difference),
    ]
    parts += [Text(line, "dim") for line in shared_risk(report)]
    parts += ["", *(_verdict(rival, first) for rival in others)]
    is_close = any(r.verdict == "too close to call" and r.difference != NO_GAP for r in others)
    if is_close and report.has_judge and not first.luck:
        parts.append("Try --remove-luck, which often settles it in far fewer rounds.")
    return parts


def _verdict(rival: SeatReport, first: SeatReport) -> Text:
    words = verdict_words(rival, first)
    if rival.verdict is None:
        return Text(f"{rival.agent} against {first.agent} {words}: the run failed.", "bold yellow")
    if rival.verdict != "too close to call":
        style = "bold green" if rival.verdict == "better" else "bold red"
        verdict = Text(f"{rival.agent} {words} than {first.agent}.", style)
        if rival.average_bet != first.average_bet:
            scores = f"{_score(rival)} against {_score(first)}"
            if rival.luck:
                scores += ", with luck removed"
            verdict.append(
                f"\nThey bet different amounts, so weigh the risk too: SCORE {scores}.",
                "not bold default",
            )
        return verdict
    if rival.difference == NO_GAP:
        advice = "They never differed in these rounds."
    elif rival.rounds_to_settle:
        advice = f"If this gap is real, about {rival.rounds_to_settle:,} rounds would settle it."
    else:
        advice = "It needs more rounds."
    return Text(f"{rival.agent} against {first.agent} {words}. {advice}", "bold yellow")


def _score(seat: SeatReport) -> str:
    if seat.score_interval is None:
        return "none (it loses)" if (seat.adjusted_ev or seat.ev).has_a_sign else "n/a"
    return "{} ({})".format(*lopsided(seat.score_interval, ",.1f"))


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
                style = "" if sign else "bold"
                table.add_row(name, "", *shown(estimate, True, sign), "of rounds", style=style)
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
            style = "bold" if estimate is seat.adjusted_ev else ""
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
    bankroll = f"of {measure(report.bankroll or 0, 'unit')}"
    for name, estimate, form, unit in (
        ("N0", seat.n0_interval, ",.0f", "rounds"),
        ("SCORE", seat.score_interval, ",.1f", "1,000,000 / N0"),
        ("Risk of ruin", seat.risk_of_ruin_interval, ".1%", bankroll),
    ):
        if estimate:
            table.add_row(name, "", *lopsided(estimate, form), unit)
    return table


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
    is_unsure = not (seat.adjusted_ev or seat.ev).has_a_sign
    if is_unsure and (seat.n0_interval or seat.risk_of_ruin_interval):
        warning = "This run cannot tell a win from a loss, so it gives no N0, SCORE or risk."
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
