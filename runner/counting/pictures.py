"""The picture that `bets` draws."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pitboss.runner.counting.reports import Bets, verdict
from pitboss.runner.counting.trips import is_long_trip
from pitboss.runner.output.pictures import label_for, new_panels


def figure_of(result: Bets) -> Figure:
    title = f"{label_for(result.agent)}, under {result.rules}\n{verdict(result)}"
    figure, panels = new_panels(title, [2.3, 2.5, 3.2])
    for panel, paint in zip(panels, (draw_bets, draw_edges, draw_bankroll), strict=True):
        paint(panel, result)
    return figure


_HOURS_SHOWN = 500  # unless the user gave some
_TRIPS, _STEPS = 20_000, 200
_TOO_SHORT = (
    "The bankroll is not drawn. So short a trip turns on a few large bets,\n"
    "and a smooth walk would misstate it. Give more --hours."
)


def draw_bets(panel: Axes, result: Bets) -> None:
    panel.bar([at.count for at in result.counts], [at.bet for at in result.counts])
    panel.set_ylabel("Bet, in units")
    panel.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    _count_axis(panel, result)


def draw_edges(panel: Axes, result: Bets) -> None:
    known = [at for at in result.counts if at.edge.margin is not None]
    panel.errorbar(
        [at.count for at in known],
        [at.edge.value or 0 for at in known],
        yerr=[at.edge.margin or 0 for at in known],
        fmt="o",
        markersize=4,
    )
    panel.axhline(0, color="grey", linewidth=0.8)
    panel.set_ylabel("Edge for each unit bet")
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    _count_axis(panel, result)


def _count_axis(panel: Axes, result: Bets) -> None:
    counts = result.reported_counts
    panel.set_xlabel(f"{counts.title} at the bet (the ends include those beyond)")
    panel.set_xlim(counts.low - 1, counts.high + 1)
    panel.xaxis.set_major_locator(MaxNLocator(11, integer=True))


def draw_bankroll(panel: Axes, result: Bets) -> None:
    """From random walks with the hourly win and deviation. One that is ruined stays so."""
    hours, step = np.linspace(0, result.hours or _HOURS_SHOWN, _STEPS + 1, retstep=True)
    if not is_long_trip(result, result.per_hour * hours[-1]):
        panel.set_axis_off()
        panel.text(0.5, 0.5, _TOO_SHORT, ha="center", va="center")
        return
    rounds, unit = result.per_hour * step, result.unit or 1
    bankroll = result.bankroll if result.unit else None  # with no unit, the picture is in units
    mean, deviation = (result.ev.value or 0) * rounds * unit, result.sd * math.sqrt(rounds) * unit
    moves = np.random.default_rng(result.seed).normal(mean, deviation, (_STEPS, _TRIPS))
    money = (bankroll or 0) + np.vstack([np.zeros(_TRIPS), moves.cumsum(axis=0)])
    if bankroll:
        money[np.minimum.accumulate(money) <= 0] = 0
    lowest, low, median, high, highest = np.percentile(money, [5, 25, 50, 75, 95], axis=1)
    panel.fill_between(
        hours, lowest, highest, color="C0", alpha=0.15, label="5th to 95th percentile"
    )
    panel.fill_between(hours, low, high, color="C0", alpha=0.35, label="25th to 75th")
    panel.plot(hours, median, label="Median")
    panel.axhline(bankroll or 0, color="grey", linewidth=0.8)
    won = "Money won" if result.unit else "Units won"
    panel.set(xlabel="Hours", ylabel="Bankroll" if bankroll else won)
    panel.set_xlim(0, hours[-1])
    panel.yaxis.set_major_formatter("{x:,.10g}")
    panel.legend(frameon=False, loc="best")
