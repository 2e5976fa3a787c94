"""The pictures of `simulate` and `compare`."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pitboss.runner.output.pictures import draw_intervals, label_for, new_panels
from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.reports import (
    Comparison,
    Report,
    SeatReport,
    Simulation,
    confidence,
    entries,
    headline,
    shares_wins,
    verdict_words,
)


def figure_of(report: Report) -> Figure:
    if isinstance(report, Comparison):
        return _comparison(report)
    assert isinstance(report, Simulation)
    return _simulation(report)


def _simulation(report: Simulation) -> Figure:
    counters = [seat for seat in report.seats if seat.true_counts]
    heights = [1.2 + 0.35 * len(report.seats), 3, *([3] if counters else [])]
    figure, (results, totals, *counts) = new_panels(headline(report), heights)
    draw_intervals(
        results,
        [_name(seat) for seat in report.seats],
        [s.adjusted_ev or s.ev for s in report.seats],
    )
    results.set_xlabel(f"{_unit(report)}, with 95% intervals")
    if not shares_wins(report):
        results.axvline(0, color="grey", linewidth=0.8)
    _winning_totals(totals, report)
    for panel in counts:
        _edge_by_count(panel, counters)
    return figure


def _comparison(report: Comparison) -> Figure:
    first, *others = report.agents
    figure, (panel,) = new_panels(headline(report), [1.6 + 0.5 * len(others)])
    names = [f"{label_for(rival.agent)}\n{verdict_words(rival, first)}" for rival in others]
    draw_intervals(
        panel, names, [r.adjusted_difference or r.difference or Estimate() for r in others]
    )
    panel.axvline(0, color="grey", linewidth=0.8)
    label = f"{_unit(report)} minus those of\n{label_for(first.agent)}"
    panel.set_xlabel(f"{label}, with {confidence(report)} intervals")
    return figure


def _winning_totals(panel: Axes, report: Simulation) -> None:
    width = 0.8 / len(report.seats)
    for place, seat in enumerate(report.seats):
        offset = (place + 0.5) * width - 0.4
        shares = [wins / report.rounds for wins in seat.winning_totals.values()]
        panel.bar(
            [total + offset for total in seat.winning_totals], shares, width, label=_name(seat)
        )
    panel.set(xlabel="Winning total", ylabel="Hands won for each round")
    panel.xaxis.set_major_locator(MaxNLocator(20, integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.legend(frameon=False)


def _edge_by_count(panel: Axes, counters: list[SeatReport]) -> None:
    for place, seat in enumerate(counters):
        edges = {at.true_count: at.adjusted_edge or at.edge for at in seat.true_counts}
        known = {count: edge for count, edge in edges.items() if edge.margin is not None}
        panel.errorbar(
            [count + 0.1 * place for count in known],
            [edge.value or 0 for edge in known.values()],
            yerr=[edge.margin or 0 for edge in known.values()],
            fmt=f"oC{seat.seat - 1}",
            capsize=3,
            label=_name(seat),
        )
    panel.axhline(0, color="grey", linewidth=0.8)
    kinds = sorted({seat.reported_counts.title for seat in counters})
    kind = " or ".join(kinds).capitalize()
    panel.set_xlabel(f"{kind} at the bet (the ends include those beyond)")
    panel.set_ylabel("Edge for each unit bet")
    panel.xaxis.set_major_locator(MaxNLocator(11, integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.legend(frameon=False)


def _unit(report: Report) -> str:
    unit = "Wins a round" if shares_wins(report) else "Units won a round"
    return unit + (" with luck removed" if entries(report)[0].luck else "")


def _name(seat: SeatReport) -> str:
    return f"Seat {seat.seat}: {label_for(seat.agent)}"
