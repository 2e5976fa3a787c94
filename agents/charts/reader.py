"""Reads a user's chart. It is tolerant of layout, and never completes a chart by guessing.

    file -> grids of cells           files.py, with grids.py for text and workbook.py for Excel
         -> hand lines and remarks   wide.py, turned.py or long.py, one for each layout
         -> entries                  entries.py, which applies the headings
         -> chart                    assembly.py

A line that is not a hand line must pass `lines.remark`, which refuses it if it holds plays.
"""

from collections.abc import Callable

from pitboss.agents.charts import CHART_FORMATS
from pitboss.agents.charts.assembly import assemble, check_remarks
from pitboss.agents.charts.chart import Chart
from pitboss.agents.charts.entries import entries_in
from pitboss.agents.charts.files import ways_to_split
from pitboss.agents.charts.lines import Grid, HandLine, Remark, remark
from pitboss.agents.charts.long import read_long
from pitboss.agents.charts.turned import read_turned
from pitboss.agents.charts.wide import read_wide
from pitboss.agents.charts.words import Unreadable
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

Layout = Callable[[Grid], list[HandLine | Remark] | None]


def read_chart(path: str, rules: Rules) -> Chart:
    try:
        chart = _first_that_reads(path, rules)
    except Unreadable as cause:
        place = f", {cause.place}" if cause.place else ""
        raise InputError(f"{path}{place}: {cause}.") from None
    if chart is None:
        no_header = "has no header row with the dealer's upcards, 2 to 10 and A"
        raise InputError(f"{path} {no_header}. {CHART_FORMATS}")
    return chart


def _first_that_reads(path: str, rules: Rules) -> Chart | None:
    """If no reading serves, the likeliest one has the most useful complaint."""
    complaints = []
    for sheets in ways_to_split(path):
        for layout in (read_wide, read_turned, read_long):
            try:
                if chart := _read_as(layout, sheets, path, rules):
                    return chart
            except Unreadable as complaint:
                complaints.append(complaint)
    if complaints:
        raise complaints[0]
    return None


def _read_as(layout: Layout, grids: list[Grid], name: str, rules: Rules) -> Chart | None:
    read = [layout(grid) for grid in grids]
    if not any(read):
        return None
    sheets = [
        lines or [remark(*line) for line in grid] for lines, grid in zip(read, grids, strict=True)
    ]
    chart = assemble(list(entries_in(sheets)), name, rules)
    check_remarks([line for lines in sheets for line in lines if isinstance(line, Remark)], chart)
    return chart
