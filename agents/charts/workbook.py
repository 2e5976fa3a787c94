"""From an Excel workbook to a grid of cells for each sheet."""

import re
import warnings
from collections.abc import Sequence
from copy import copy
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell import Cell, MergedCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet

from pitboss.agents.charts import CHART_FORMATS
from pitboss.agents.charts.codes import COLOUR, answer_in, is_code
from pitboss.agents.charts.lines import Grid, Line
from pitboss.agents.charts.words import Unreadable, names_a_hand
from pitboss.table.cards import VALUES
from pitboss.table.errors import InputError

MAX_UNPACKED_MB = 4
MAX_CELLS = 100_000
_SPANS = rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?ref=["']([^"']+)"""
_STRICT = rb"<(?:\w+:)?workbook\s[^<>]*purl\.oclc\.org/ooxml/spreadsheetml"


class _Extent(NamedTuple):
    """How much of a sheet is read. Styles alone can reach much further."""

    max_row: int
    max_col: int


def sheets_in(data: bytes, path: str) -> list[Grid]:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it skips
            sheets = _load(data)
    except Unreadable:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{path} is not a workbook that can be opened. {CHART_FORMATS}") from None
    return [_grid(sheet, extent) for sheet, extent in sheets]


def _load(data: bytes) -> list[tuple[Worksheet, _Extent]]:
    sheets = load_workbook(BytesIO(data), data_only=True, keep_links=False).worksheets
    # A read-only workbook can be searched without building each empty cell.
    formulas = load_workbook(BytesIO(data), read_only=True, keep_links=False)
    extents = [_extent(sheet, formulas[sheet.title]) for sheet in sheets]
    _check_size(sum(rows * columns for rows, columns in extents))
    for sheet, extent in zip(sheets, extents, strict=True):
        _check_formulas(sheet, formulas[sheet.title], extent)
    return list(zip(sheets, extents, strict=True))


def _extent(values: Worksheet, formulas: Any) -> _Extent:
    """Up to the last thing written, with room on its right for plays that are only colours."""
    # Only a read-only sheet has this. Without it, each row is as wide as the whole sheet.
    formulas.reset_dimensions()
    bottom = right = 1
    for number, row in enumerate(formulas.iter_rows(values_only=True), start=1):
        if row.count(None) < len(row):
            last = max(column for column, value in enumerate(row, start=1) if value is not None)
            bottom, right = number, max(right, last)
            _check_size(bottom * right)
    return _Extent(bottom, min(right + len(VALUES), values.max_column))


def _check_archive(data: bytes) -> None:
    """Before loading, which would unpack every part and build each cell of a merged range."""
    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise Unreadable(f"it unpacks to over {MAX_UNPACKED_MB} MB, too large for a chart")
        parts = b"".join(map(archive.read, archive.infolist()))
    if re.search(_STRICT, parts):
        advice = 'save it as an "Excel Workbook (.xlsx)"'
        raise Unreadable(f"it is a Strict Open XML (OOXML) spreadsheet, so {advice}")
    _check_size(sum(_area(span.decode()) for span in re.findall(_SPANS, parts)))


def _area(span: str) -> int:
    left, top, right, bottom = range_boundaries(span)
    return len(range(left or 1, (right or 2**14) + 1)) * len(range(top or 1, (bottom or 2**20) + 1))


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(f"its sheets span over {MAX_CELLS:,} cells, too large for a chart")


def _check_formulas(values: Worksheet, formulas: Worksheet, extent: _Extent) -> None:
    """A formula that was never calculated would pass for a blank, which can mean "no"."""
    for row in formulas.iter_rows(max_row=extent.max_row, max_col=extent.max_col):
        for saved in (values[cell.coordinate] for cell in row if cell.data_type == "f"):
            if isinstance(saved, Cell) and saved.value is None and saved.data_type == "n":
                raise Unreadable(
                    "the formula has no saved value, so open the workbook and save it again",
                    f"sheet {values.title!r}, cell {saved.coordinate}",
                )


def _grid(sheet: Worksheet, extent: _Extent) -> Grid:
    """The sheet's name comes first, since it may be the only heading."""
    cells = list(sheet.iter_rows(max_row=extent.max_row, max_col=extent.max_col))
    rows = [["" if c.value is None else str(c.value).strip() for c in row] for row in cells]
    _spread_merged_plays(sheet, rows)
    for texts, row in zip(rows, cells, strict=True):
        _mark_colours(texts, row)
    name = f"sheet {sheet.title!r}"
    lines = [Line(f"{name}, row {n}", texts) for n, texts in enumerate(rows, 1) if any(texts)]
    return [Line(name, [sheet.title]), *lines]


def _spread_merged_plays(sheet: Worksheet, rows: list[list[str]]) -> None:
    """A play holds for each cell that it covers. A merged title stays in its first cell."""
    for span in sheet.merged_cells.ranges:
        code = str(sheet.cell(span.min_row, span.min_col).value).strip()
        is_play = is_code(code) or answer_in(code) is not None
        top, left = span.min_row - 1, span.min_col - 1
        if is_play and any(map(names_a_hand, rows[top][:left])):
            for texts in rows[top : span.max_row]:
                texts[left : span.max_col] = [code] * len(texts[left : span.max_col])


def _mark_colours(texts: list[str], cells: Sequence[Cell | MergedCell]) -> None:
    """Where a hand has nothing beside it but fills that vary, those must be its plays."""
    label = max((column for column, text in enumerate(texts) if text), default=0)
    if not names_a_hand(texts[label]):
        return
    fills = [copy(cell.fill) for cell in cells[label + 1 :][: len(VALUES)]]
    if len(set(fills)) > 1:
        for column, fill in enumerate(fills, label + 1):
            texts[column] = COLOUR if fill.fill_type else ""
