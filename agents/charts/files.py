"""From a chart's file to grids of cells."""

import os
from collections.abc import Iterable
from pathlib import Path

from charset_normalizer import from_bytes

from pitboss.agents.charts import CHART_FORMATS, WORKBOOK_SUFFIXES
from pitboss.agents.charts.grids import grids_in
from pitboss.agents.charts.lines import Grid
from pitboss.table.errors import InputError

MAX_BYTES = 2**20
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def ways_to_split(path: str) -> Iterable[list[Grid]]:
    """Each way to split the file into cells, as a grid for each sheet. Text is one sheet."""
    data = _read_bytes(path)
    if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
        from pitboss.agents.charts.workbook import sheets_in  # openpyxl is slow to import

        return [sheets_in(data, path)]
    return ([grid] for grid in grids_in(_decode(data, path)))


def _read_bytes(path: str) -> bytes:
    try:
        # Path.expanduser would raise on a name such as "~old.csv".
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the chart {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MB, which is too large for a chart.")
    return data


def _decode(data: bytes, path: str) -> str:
    # A chart is mostly punctuation, which the default threshold would take for garbage.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best()
    text = str(match).rstrip("\0\x1a")
    if match is None or "\0" in text:
        raise InputError(f"{path} is not text. {CHART_FORMATS}")
    return text
