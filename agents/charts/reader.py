"""Reads a user's chart, by trying each way to split it into cells with each layout.

    file -> grids of cells           here for text, and workbook.py for Excel
         -> hand lines and remarks   layouts.py
         -> chart                    assembly.py

A line that is not a hand line must pass `lines.remark`, which refuses it if it holds plays.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from pitboss.agents.charts import CHART_FORMATS, WORKBOOK_SUFFIXES
from pitboss.agents.charts.assembly import assemble
from pitboss.agents.charts.chart import Chart
from pitboss.agents.charts.codes import is_blank, is_code
from pitboss.agents.charts.layouts import read_long, read_turned, read_wide
from pitboss.agents.charts.lines import (
    LONGEST_LABEL,
    MOST,
    Grid,
    HandLine,
    Line,
    Remark,
    remarks,
    short_header,
    upcard_columns,
    with_one_column_of_hands,
)
from pitboss.agents.charts.textfiles import decode, read_bytes
from pitboss.agents.charts.words import Unreadable, names_a_hand
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

Layout = Callable[[Grid], list[HandLine | Remark] | None]
MAX_LINES = 10_000
_WIDEST = 200  # cells
_WORD = r"(?: / |(?i: down\b)|[^\s|])+"


def read_chart(path: str, rules: Rules | None) -> Chart:
    """With no rules, the chart is for a game that has only hit and stand."""
    try:
        chart = _first_that_reads(path, rules)
    except Unreadable as cause:
        place = f", {cause.place}" if cause.place else ""
        raise InputError(f"{path}{place}: {cause}.") from None
    if chart is None:
        no_header = "has no header row with the dealer's upcards, 2 to 10 and A"
        raise InputError(f"{path} {no_header}. {CHART_FORMATS}")
    return chart


def _first_that_reads(path: str, rules: Rules | None) -> Chart | None:
    """If no reading serves, the likeliest one has the most useful complaint."""
    complaints = []
    for grids in _ways_to_split(path):
        sheets = list(map(with_one_column_of_hands, grids))
        for layout in (read_wide, read_turned, read_long):
            try:
                if chart := _read_as(layout, sheets, path, rules):
                    return chart
            except Unreadable as complaint:
                complaints.append(complaint)
    if complaints:
        raise complaints[0]
    return None


def _read_as(layout: Layout, grids: list[Grid], name: str, rules: Rules | None) -> Chart | None:
    read = [layout(grid) for grid in grids]
    if not any(read):
        return None
    sheets = [lines or remarks(grid) for lines, grid in zip(read, grids, strict=True)]
    return assemble(sheets, grids, name, rules)


def _ways_to_split(path: str) -> Iterable[list[Grid]]:
    """Each way to split the file into cells, as a grid for each sheet. Text is one sheet."""
    data = read_bytes(path, "chart")
    if Path(path).suffix.lower() in WORKBOOK_SUFFIXES:
        from pitboss.agents.charts.workbook import sheets_in  # openpyxl is slow to import

        return [sheets_in(data, path)]
    return ([grid] for grid in _grids_in(decode(data, path, CHART_FORMATS)))


def _grids_in(text: str) -> Iterator[Grid]:
    """Each way to split the text, the likeliest first."""
    text = re.sub("[│┃║]", "|", text.replace("\\|", "/"))  # Markdown escapes the bar in "D|H"
    numbered = enumerate(re.split(r"\r*\n|\r", text), start=1)
    lines = {f"line {number}": line for number, line in numbered if re.search(r"\w", line)}
    if len(lines) > MAX_LINES:
        raise Unreadable(f"it has over {MAX_LINES:,} lines, which is too many for a chart")
    for separator in ",;\t|":
        if separator in text:
            inner = _without_border(lines) if separator == "|" else lines
            yield [Line(place, _split_at(separator, line)) for place, line in inner.items()]
    yield _aligned(lines)
    for gap in (r"\s{2,}", r"\s+"):
        if "\t\t" not in text:  # which would be an empty cell
            yield [
                Line(place, re.split(gap, line.strip(), maxsplit=_WIDEST))
                for place, line in lines.items()
            ]


def _without_border(lines: dict[str, str]) -> dict[str, str]:
    """Markdown lets any line leave out its first bar, which must not shift its cells."""
    bordered = [line.lstrip().startswith("|") for line in lines.values() if "|" in line]
    if 2 * sum(bordered) <= len(bordered):
        return lines
    return {place: line.lstrip().removeprefix("|") for place, line in lines.items()}


def _split_at(separator: str, line: str) -> list[str]:
    # One line at a time, so that a stray quote in a title cannot swallow the chart.
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    # Whatever lies beyond any chart is kept as one cell, which still may not hold plays.
    beyond = [" ".join(cells[_WIDEST:])] if cells[_WIDEST:] else []
    return [cell.strip() for cell in (*cells[:_WIDEST], *beyond)]


def _aligned(lines: dict[str, str]) -> Grid:
    """Text lined up with spaces, as a label and then one cell for each upcard."""
    grid = []
    middles: list[float] = []
    header = ""
    for place, line in lines.items():
        words = list(re.finditer(_WORD, line.expandtabs()))
        cells = [word[0] for word in words]
        if len(cells) > _WIDEST:
            grid.append(Line(place, [line]))
        elif columns := upcard_columns(cells) or _short_header(cells):
            header, middles = line, [sum(words[column].span()) / 2 for column in columns]
            corner = " ".join(cells[: min(columns)])
            grid.append(Line(place, [corner, *(cells[column] for column in columns)]))
        else:
            # Where tabs or bars separate the cells, a word's position says nothing.
            row = _under_header(words, middles, by_position=not re.search(r"[\t|]", header + line))
            grid.append(Line(place, row or [" ".join(cells)]))
    return grid


def _short_header(words: list[str]) -> dict[int, int]:
    columns = short_header(words)
    return columns if len(columns) > 1 else {}  # many a sentence ends in "10" or "aces"


def _under_header(
    words: list[re.Match[str]], middles: list[float], *, by_position: bool
) -> list[str] | None:
    """A label and its codes, or None for a sentence and for codes that cannot be placed."""
    cells = [word[0] for word in words]
    first_code = next((i for i, cell in enumerate(cells) if i and _is_cell(cell)), len(cells))
    lengths = range(min(first_code, LONGEST_LABEL), 0, -1)
    length = next((n for n in lengths if names_a_hand(" ".join(cells[:n]))), first_code)
    label, codes = " ".join(cells[:length]), cells[length:]
    if sum(_is_cell(code) or len(code) == 1 for code in codes) <= len(codes) // 2:
        return None
    if len(codes) >= len(middles):
        return [label, *codes] if middles else None
    placed = _placed(words[length:], middles) if by_position and names_a_hand(label) else None
    return placed and [label, *placed]


def _is_cell(word: str) -> bool:
    return is_code(word) or is_blank(word)


def _placed(words: list[re.Match[str]], middles: list[float]) -> list[str] | None:
    """Each word in the column of the upcard above it, if each has one to itself."""
    reach = min(right - left for left, right in pairwise(middles)) / 2
    follows_label = words[0].string[words[0].start() - 2] != " "
    if follows_label and reach > 1.5 and len(words) < MOST:  # "Soft 17 stand" is not lined up
        return None
    codes = [""] * len(middles)
    for word in words:
        distance, column = min((abs(m - sum(word.span()) / 2), c) for c, m in enumerate(middles))
        if distance > reach or codes[column]:
            return None
        codes[column] = word[0]
    return codes
