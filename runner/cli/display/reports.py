"""The reports of `simulate` and `compare`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.cli.display.rounds import duel_summary
from pitboss.runner.cli.display.tables import (
    bars,
    casino_details,
    heading,
    lopsided,
    luck_line,
    new_table,
    seat_table,
    shown,
)
from pitboss.runner.cli.display.words import seat_style
from pitboss.runner.results import statistics
from pitboss.runner.results.estimates import NO_GAP, Estimate
from pitboss.runner.results.reports import Report, Simulation, entries, shares_wins, verdict_words
from pitboss.runner.results.seats import SeatReport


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
    where = f", in seat {first.seat}" * (first.seat != 1)
    for number, rival in enumerate(entries(report), start=1):
        parts += ["", Text(f"Rival {number}: {rival.agent}{where}", "bold cyan")]
        parts += [seat_table(rival, report), *casino_details(rival)]
    unit = "wins a round" if shares_wins(report) else "units a round"
    table = new_table("On the same cards", "Difference", "95% interval", "Unit", numbers=2)
    for number, rival in enumerate(others, start=2):
        difference = _gap(rival.difference or Estimate())
        table.add_row(f"Rival {number} minus rival 1", *difference, unit)
        if rival.adjusted_difference:
            table.add_row("  luck removed", *_gap(rival.adjusted_difference), unit)
    parts += [
        "",
        table,
        *luck_line(others[0].difference or Estimate(), others[0].adjusted_difference),
    ]
    parts += ["", *(_verdict(rival, first) for rival in others)]
    is_close = any(r.verdict == "too close to call" and not r._never_differed() for r in others)
    if is_close and report.has_judge and not first.luck:
        parts.append("Try --remove-luck, which often settles it in far fewer rounds.")
    return parts


def _gap(difference: Estimate) -> tuple[str, str]:
    """A gap that never came up has no spread to give it an interval."""
    return shown(Estimate(0.0) if difference == NO_GAP else difference, sign="+")


def _verdict(rival: SeatReport, first: SeatReport) -> Text:
    words = verdict_words(rival, first)
    if rival.verdict is None:
        return Text(f"{rival.agent} against {first.agent} {words}: the run failed.", "bold yellow")
    if rival.verdict != "too close to call":
        style = "bold green" if rival.verdict == "better" else "bold red"
        verdict = Text(f"{rival.agent} {words} than {first.agent}.", style)
        if rival.average_bet != first.average_bet:
            scores = (
                f"{_score(rival)} against {_score(first)}{', with luck removed' * bool(rival.luck)}"
            )
            verdict.append(
                f"\nThey bet different amounts, so weigh the risk too: SCORE {scores}.",
                "not bold default",
            )
        return verdict
    if rival._never_differed():
        advice = "They never differed in these rounds."
    elif rival.rounds_to_settle:
        advice = f"If this gap is real, about {rival.rounds_to_settle:,} rounds would settle it."
    else:
        advice = "It needs more rounds."
    return Text(f"{rival.agent} against {first.agent} {words}. {advice}", "bold yellow")


def _score(seat: SeatReport) -> str:
    """From the same figure as the verdict."""
    ev = seat.adjusted_ev or seat.ev
    if not seat.sd or (ev.value or 0) <= 0:
        return "none (it loses)"
    return "{} ({})".format(*lopsided(statistics.score(ev, seat.sd), ",.1f"))
