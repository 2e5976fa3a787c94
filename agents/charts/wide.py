"""The usual layout: a header of upcards, and under it a line for each hand."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pitboss.agents.charts.codes import actions_in, answer_in, is_blank, is_code
from pitboss.agents.charts.hands import names_a_hand
from pitboss.agents.charts.headings import is_type
from pitboss.agents.charts.lines import (
    Grid,
    HandLine,
    Line,
    Remark,
    is_row_of_plays,
    remark,
    short_header,
    upcard_columns,
)
from pitboss.agents.charts.words import Unreadable, tidy
from pitboss.table.cards import VALUES, value_name

_INDEX_HEADINGS = ("", "id", "index", "no", "no.", "row", "unnamed: 0")


class _Header(NamedTuple):
    cells: list[str]
    upcards: dict[int, int]  # by column

    @property
    def first(self) -> int:
        return min(self.upcards)

    @property
    def end(self) -> int:
        return max(self.upcards) + 1


def read_wide(grid: Grid) -> list[HandLine | Remark] | None:
    """None if the grid is not laid out in this way."""
    if not any(upcard_columns(line.cells) for line in grid):
        return None
    return [line for section in _side_by_side(grid) for line in read_under_headers(section)]


def _side_by_side(grid: Grid) -> list[Grid]:
    """Cuts the grid wherever a header has named every upcard and starts again after a gap."""
    header = max((upcard_columns(line.cells) for line in grid), key=len)
    edges, seen = [0], set()
    for column, following in pairwise(header):
        seen.add(header[column])
        if len(seen) == len(VALUES) and following > column + 1 and header[following] != 10:
            edges.append(column + 1)
            seen = set()
    spans = pairwise([*edges, None])
    return [[Line(place, cells[start:end]) for place, cells in grid] for start, end in spans]


def read_under_headers(grid: Grid) -> Iterator[HandLine | Remark]:
    full = latest = None
    for place, cells in grid:
        if upcards := upcard_columns(cells):
            if missing := [value_name(up) for up in VALUES if up not in upcards.values()]:
                raise Unreadable(f"the header has no column for upcard {', '.join(missing)}", place)
            full = latest = _Header(cells, upcards)
            yield remark(place, cells[: full.first])
        elif upcards := short_header(cells):
            latest = _Header(cells, upcards)
            yield remark(place, cells)
        elif _declines_insurance(cells):
            continue
        else:
            if latest and sum(map(is_code, cells[latest.first :])) > len(latest.upcards):
                latest = full  # what looked like a short header was a remark
            yield from _read_line(place, cells, latest) if latest else [remark(place, cells)]


def _declines_insurance(cells: list[str]) -> bool:
    """A chart never insures, so such a row is already obeyed."""
    label, *answers = [cell for cell in cells if not is_blank(cell)] or [""]
    return tidy(label).startswith("insur") and all(answer_in(cell) is False for cell in answers)


def _read_line(place: str, cells: list[str], header: _Header) -> Iterator[HandLine | Remark]:
    if not header.first and names_a_hand(cells[0] if cells else ""):  # the corner cell is left out
        header = _Header(["hand", *header.cells], {c + 1: up for c, up in header.upcards.items()})
    cells = _lined_up(cells, header)
    codes = [cells[column] for column in header.upcards]
    label, type_, unused = _label(cells, header)
    if is_row_of_plays(label, codes):
        if not label:
            raise Unreadable("these plays have no hand beside them", place)
        if is_code(extra := cells[header.end]) and extra != type_ and _is_unheaded(header):
            raise Unreadable(f"the row {label!r} has more plays than the header has upcards", place)
        remark(place, unused)
        yield HandLine(place, label, type_, list(zip(header.upcards.values(), codes, strict=True)))
        return
    remark(place, cells)
    if names_a_hand(label) and (aside := _aside(codes)) is not None:
        yield HandLine(place, label, type_, [(up, aside) for up in VALUES], is_aside=True)
    else:
        yield remark(place, cells[: header.end])
        remark(place, cells[header.end :])


def _is_unheaded(header: _Header) -> bool:
    """Whether the column after the last upcard has no heading, such as "Notes"."""
    return not any(header.cells[header.end : header.end + 1])


def _aside(codes: list[str]) -> str | None:
    """The code for every upcard, where a hand has a blank row or only "always hit"."""
    words = tidy(" ".join(code for code in codes if not is_blank(code)))
    code = re.sub(r"\balways\b", "", words).strip()
    return code if not words or actions_in(code) else None


def _lined_up(cells: list[str], header: _Header) -> list[str]:
    """The cells in the header's columns. A label with an unquoted comma takes two."""
    first, is_long = header.first, len(cells) > header.end
    cells = [*cells, *[""] * max(1, len(header.cells) + 2 - len(cells))]
    if not first or not is_long or is_code(cells[first]) or is_blank(cells[first]):
        return cells
    label = ",".join(cells[first - 1 : first + 1])
    if is_code(cells[header.end]) or names_a_hand(label):
        return [*cells[: first - 1], label, *cells[first + 1 :]]
    return cells


def _label(cells: list[str], header: _Header) -> tuple[str, str, list[str]]:
    """The hand's name, from the left of its plays if it is there, its type, and what is left."""
    others = {c: cell for c, cell in enumerate(cells) if cell and c not in header.upcards}
    legend = cells.index("", header.end)  # one may stand further right, past an empty column
    types = [cell for column, cell in others.items() if column < legend and is_type(cell)]
    if is_code(cells[header.end]) and _is_unheaded(header) and len(cells[header.end]) <= 4:
        types = [cell for cell in types if cell != cells[header.end]]  # "SUR" is a play there
    names = {column: cell for column, cell in others.items() if not is_type(cell)}
    left = [cell for column, cell in names.items() if column < header.first]
    if len(left) > 1 and cells[0].isdigit() and tidy(header.cells[0]) in _INDEX_HEADINGS:
        del left[0]
    label = " ".join(left) or next(filter(names_a_hand, names.values()), "")
    unused = [cell for column, cell in others.items() if column > header.first and cell != label]
    return label, " ".join(types), unused
