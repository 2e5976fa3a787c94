"""From a chart's text to lines of cells under headers, whatever the separator and arrangement."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from pitboss.agents.charts.labels import is_code, names_a_hand, tidy, upcard_in
from pitboss.table.cards import VALUES

MOST = len(VALUES) // 2 + 1  # enough upcards, or enough codes, to tell what a line is
_WIDEST = 200  # cells
_LONGEST_LABEL = 5  # words


class Line(NamedTuple):
    place: str
    cells: list[str]


def upcard_columns(cells: list[str]) -> dict[int, int]:
    """The upcard of each column if these cells are a header, and otherwise nothing."""
    upcards = {column: up for column, cell in enumerate(cells) if (up := upcard_in(cell))}
    if len(set(upcards.values())) < MOST:
        return {}
    # Totals from 5 and column numbers from 0 also run through the upcards' numbers.
    others = {tidy(cell) for cell in cells}
    return {} if {"12", "13"} <= others or {"0", "1"} <= others else upcards


def layouts(text: str) -> Iterator[list[Line]]:
    """Each way of reading the text in which it has a header, the likeliest first."""
    lines = list(enumerate(re.split(r"\r*\n|\r", text), start=1))
    filled = [(f"line {number}", line) for number, line in lines if re.search(r"\w", line)]
    for grid in _grids(text, filled):
        if any(upcard_columns(line.cells) for line in grid):
            yield _stacked(grid)


def _grids(text: str, lines: list[tuple[str, str]]) -> Iterator[list[Line]]:
    """One at a time, since the first nearly always serves."""
    separated = []
    for separator in ",;\t|":
        if separator in text:
            separated.append([Line(place, _split_at(separator, line)) for place, line in lines])
            yield separated[-1]
    yield _aligned(lines)
    yield from map(_transposed, separated)
    for gap in (r"\s{2,}", r"\s+"):
        yield _transposed([Line(at, re.split(gap, line.strip())[:_WIDEST]) for at, line in lines])


def _split_at(separator: str, line: str) -> list[str]:
    # One line at a time, so that a stray quote in a title cannot swallow the chart.
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells[:_WIDEST]]


def _aligned(lines: list[tuple[str, str]]) -> list[Line]:
    """Text lined up with spaces, as a label and then one cell for each upcard."""
    grid = []
    middles: list[float] = []
    for place, line in lines:
        words = list(re.finditer(r"(?: / |(?i: down\b)|[^\s|│┃║])+", line.expandtabs()))[:_WIDEST]
        cells = [word[0] for word in words]
        if columns := upcard_columns(cells):
            middles = [sum(words[column].span()) / 2 for column in columns]
            corner = " ".join(cells[: min(columns)])
            grid.append(Line(place, [corner, *(cells[column] for column in columns)]))
        else:
            grid.append(Line(place, _under_header(words, middles)))
    return grid


def _under_header(words: list[re.Match[str]], middles: list[float]) -> list[str]:
    cells = [word[0] for word in words]
    if not middles or len(cells) < MOST:
        return [" ".join(cells)]
    first_code = next((i for i, cell in enumerate(cells) if i and is_code(cell)), len(cells))
    lengths = range(min(first_code, _LONGEST_LABEL), 0, -1)
    length = next((n for n in lengths if names_a_hand(" ".join(cells[:n]))), first_code)
    label, codes = " ".join(cells[:length]), cells[length:]
    if sum(is_code(code) or len(code) == 1 for code in codes) <= len(codes) // 2:
        return [" ".join(cells)]  # a sentence
    if len(codes) < len(middles):  # only their places can tell which is missing
        codes = [""] * len(middles)
        for word in words[length:]:
            distances = [abs(middle - sum(word.span()) / 2) for middle in middles]
            codes[distances.index(min(distances))] = word[0]
    return [label, *codes]


def _transposed(grid: list[Line]) -> list[Line]:
    """For a chart with the hands across the top."""
    columns = zip_longest(*(line.cells for line in grid[:_WIDEST]), fillvalue="")
    return [Line(f"column {n}", list(cells)) for n, cells in enumerate(columns, start=1)]


def _stacked(grid: list[Line]) -> list[Line]:
    """Sections that stand side by side, put one under another."""
    header = next(filter(None, (upcard_columns(line.cells) for line in grid)))
    edges, seen = [0], set()
    for column, following in pairwise(header):
        seen.add(header[column])
        if len(seen) == len(VALUES) and following > column + 1 and header[following] != 10:
            edges.append(column + 1)
            seen = set()
    spans = pairwise([*edges, _WIDEST])
    return [Line(line.place, line.cells[start:end]) for start, end in spans for line in grid]
