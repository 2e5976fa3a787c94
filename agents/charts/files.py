"""From a chart's file to grids of cells."""

from collections.abc import Iterable
from pathlib import Path

from pitboss.agents.charts import CHART_FORMATS, WORKBOOK_SUFFIXES
from pitboss.agents.charts.grids import grids_in
from pitboss.agents.charts.lines import Grid
from pitboss.agents.textfiles import decode, read_bytes


def ways_to_split(path: str) -> Iterable[list[Grid]]:
    """Each way to split the file into cells, as a grid for each sheet. Text is one sheet."""
    data = read_bytes(path, "chart")
    if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
        from pitboss.agents.charts.workbook import sheets_in  # openpyxl is slow to import

        return [sheets_in(data, path)]
    return ([grid] for grid in grids_in(decode(data, path, CHART_FORMATS)))
