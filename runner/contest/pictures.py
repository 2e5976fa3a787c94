"""The picture of a contest."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pitboss.runner.contest import reports as standings
from pitboss.runner.output.pictures import draw_intervals, label_for, new_panels


def figure_of(result: standings.Tournament) -> Figure:
    figure, (panel,) = new_panels(standings.title(result), [1.3 + 0.3 * len(result.standings)])
    names = [f"{standing.rank}. {label_for(standing.agent)}" for standing in result.standings]
    draw_intervals(panel, names, [standing.score for standing in result.standings])
    if standings.is_share(result):
        panel.axvline(1 / result.players, color="grey", linewidth=0.8)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
    out = f" ({len(result.disqualified)} disqualified)" if result.disqualified else ""
    panel.set_xlabel(f"{standings.score_words(result).capitalize()}\n95% intervals{out}")
    return figure
