"""The pictures. They use matplotlib's `Figure` alone, which needs no screen and no global state."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pitboss.runner.results import standings
from pitboss.runner.results.bets import Bets, verdict
from pitboss.runner.results.bets_figure import draw_bankroll, draw_bets, draw_edges
from pitboss.runner.results.chart import (
    CODE_COLOURS,
    CODE_LEGEND,
    INDEX_LEGEND,
    ChartReport,
    CounterChart,
)
from pitboss.runner.results.estimates import Estimate
from pitboss.runner.results.reports import (
    Comparison,
    Report,
    Simulation,
    entries,
    headline,
    shares_wins,
    verdict_words,
)
from pitboss.runner.results.seats import SeatReport
from pitboss.runner.results.tabular import printable

_WIDTH = 8  # inches


def picture_of(result: object, form: str) -> tuple[bytes, str]:
    """The file's contents, and any characters in it that no font could draw."""
    figure, picture = figure_of(result), io.BytesIO()
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    fonts, lacking = _fonts_for({letter for text in texts for letter in text.get_text()} - {"\n"})
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *fonts])
    as_text: Any = {"svg.fonttype": "none"} if lacking else {}
    with warnings.catch_warnings(), matplotlib.rc_context(as_text):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format=form, dpi=130)
    return picture.getvalue(), "".join(sorted(lacking)) * (form != "svg")


def _fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """The fonts that have what the usual one lacks, and the letters that none has."""
    names = []
    usual = font_manager.FontEntry(font_manager.findfont(font_manager.FontProperties()))
    for entry in (usual, *font_manager.fontManager.ttflist) if letters else ():
        with suppress(OSError, RuntimeError):  # a font that is gone or damaged
            font = font_manager.get_font(entry.fname)
            found = {letter for letter in letters if font.get_char_index(ord(letter))}
            if found and "Last Resort" not in entry.name:  # whose every letter is a box
                letters = letters - found
                names += [entry.name] * (entry is not usual)
    return names, letters


def figure_of(result: object) -> Figure:
    if isinstance(result, ChartReport):
        return _chart(result)
    if isinstance(result, Bets):
        return _bets(result)
    if isinstance(result, Comparison):
        return _comparison(result)
    if isinstance(result, standings.Tournament):
        return _tournament(result)
    assert isinstance(result, Simulation)
    return _simulation(result)


def _panels(title: str, heights: Sequence[float]) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, sum(heights) + 0.5), layout="constrained")
    figure.suptitle(title, fontweight="bold", parse_math=False)
    panels = [
        part.subplots()
        for part in figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    ]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _simulation(report: Simulation) -> Figure:
    counters = [seat for seat in report.seats if seat.true_counts]
    heights = [1.2 + 0.35 * len(report.seats), 3, *([3] if counters else [])]
    figure, (results, totals, *counts) = _panels(headline(report), heights)
    _intervals(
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
    figure, (panel,) = _panels(headline(report), [1.6 + 0.5 * len(others)])
    names = [f"{_short(rival.agent)}\n{verdict_words(rival, first)}" for rival in others]
    _intervals(panel, names, [r.adjusted_difference or r.difference or Estimate() for r in others])
    panel.axvline(0, color="grey", linewidth=0.8)
    label = f"{_unit(report)} minus those of\n{_short(first.agent)}, with 95% intervals"
    panel.set_xlabel(label)
    return figure


def _bets(result: Bets) -> Figure:
    title = f"{_short(result.agent)}, under {result.rules}\n{verdict(result)}"
    figure, panels = _panels(title, [2.3, 2.5, 3.2])
    for panel, paint in zip(panels, (draw_bets, draw_edges, draw_bankroll), strict=True):
        paint(panel, result)
    return figure


def _tournament(result: standings.Tournament) -> Figure:
    figure, (panel,) = _panels(standings.title(result), [1.3 + 0.3 * len(result.standings)])
    names = [f"{standing.rank}. {_short(standing.agent)}" for standing in result.standings]
    _intervals(panel, names, [standing.score for standing in result.standings])
    if standings.is_share(result):
        panel.axvline(1 / result.players, color="grey", linewidth=0.8)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
    out = f" ({len(result.disqualified)} disqualified)" if result.disqualified else ""
    panel.set_xlabel(f"{standings.score_words(result).capitalize()}\n95% intervals{out}")
    return figure


def _intervals(panel: Axes, names: list[str], estimates: list[Estimate]) -> None:
    for row, estimate in enumerate(estimates):
        if estimate.value is not None:
            panel.errorbar(
                estimate.value, row, xerr=estimate.margin, fmt="o", color=f"C{row}", capsize=4
            )
    panel.set_yticks(range(len(names)), names)
    panel.set_ylim(len(names) - 0.5, -0.5)
    panel.grid(axis="x", alpha=0.3)
    panel.xaxis.set_major_locator(MaxNLocator(6))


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


def _chart(report: ChartReport) -> Figure:
    is_counter = isinstance(report, CounterChart)
    figure = Figure((8, 15) if is_counter else (6, 10.5), layout="constrained")
    panel = figure.subplots()
    figure.suptitle(
        f"{_short(report.agent)}, {report._setting()}\n{report._summary()}", weight="bold"
    )
    rows = report.cells.values()
    marked = set() if is_counter else {(cell.hand, cell.upcard) for cell in report.differences}
    for y, (hand, codes) in enumerate(report.cells.items()):
        for x, (upcard, cell) in enumerate(codes.items()):
            differs, steps = (hand, upcard) in marked, cell.split()
            weight, height = "bold" if differs else "normal", 1 / len(steps)
            for step, code in enumerate(steps):
                middle = y - 0.5 + (step + 0.5) * height
                panel.barh(middle, 1, height, x - 0.5, color=CODE_COLOURS[code[0]])
                style = {"weight": weight, "size": min(10, 24 * height) - 2 * is_counter}
                panel.text(
                    x, middle, code + "*" * differs, style, ha="center", va="center_baseline"
                )
        if hand in ("soft 13", "pair 2"):
            panel.axhline(y - 0.5, color="black")
        elif is_counter:
            panel.axhline(y - 0.5, color="white")
    upcards = list(next(iter(rows)))
    panel.set_xticks(range(len(upcards)), upcards)
    panel.set_yticks(range(len(rows)), list(report.cells))
    panel.tick_params(length=0, labeltop=True, labelbottom=False)
    panel.set(xlim=(-0.5, len(upcards) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    legend = INDEX_LEGEND if is_counter else f"* differs from {report._standard()} strategy."
    panel.set_xlabel("\n".join([*CODE_LEGEND, legend]))
    return figure


def _unit(report: Report) -> str:
    unit = "Wins a round" if shares_wins(report) else "Units won a round"
    return unit + " with luck removed" * bool(entries(report)[0].luck)


def _name(seat: SeatReport) -> str:
    return f"Seat {seat.seat}: {_short(seat.agent)}"


def _short(agent: str) -> str:
    """Short enough for a label, and with no dollar sign that would start a formula."""
    agent = printable(agent).replace("\n", " ")
    return (agent if len(agent) <= 32 else f"…{agent[-31:]}").replace("$", r"\$")
