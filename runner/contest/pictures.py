"""The picture of a contest."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pitboss.runner.contest import reports as standings
from pitboss.runner.output.pictures import draw_intervals, label_for, new_panels
from pitboss.table.records import printable

_LINE = 64  # characters


def figure_of(result: standings.Tournament) -> Figure:
    figure, (panel,) = new_panels(standings.title(result), [1.6 + 0.3 * len(result.standings)])
    names = [f"{label_for(it.agent)}  ({standings.ranks(it)})" for it in result.standings]
    draw_intervals(panel, names, [standing.score for standing in result.standings])
    if standings.is_share(result):
        panel.axvline(1 / result.players, color="grey", linewidth=0.8)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
    out = f" ({len(result.disqualified)} disqualified)" if result.disqualified else ""
    score = f"{standings.score_words(result).capitalize()}\n95% intervals{out}"
    terms = textwrap.fill(printable(standings.terms_words(result)), _LINE)
    panel.set_xlabel(f"{score}\n{terms}", parse_math=False)
    panel.set_ylabel("Entrant (rank)")
    return figure
