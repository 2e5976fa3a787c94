"""From an Excel workbook to a grid of cells for each sheet."""

import re
import warnings
from copy import copy
from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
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


def sheets_in(data: bytes, path: str) -> list[Grid]:
    try:
        _check_archive(data)
        values, formulas = _load(data, data_only=True), _load(data, data_only=False)
    except Unreadable:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{path} is not a workbook that can be opened. {CHART_FORMATS}") from None
    _check_size(sum(sheet.max_row * sheet.max_column for sheet in values.worksheets))
    for sheet in values.worksheets:
        _check_formulas(sheet, formulas[sheet.title])
    return [_grid(sheet) for sheet in values.worksheets]


def _load(data: bytes, *, data_only: bool) -> Workbook:
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it skips
        return load_workbook(BytesIO(data), data_only=data_only, keep_links=False)


def _check_archive(data: bytes) -> None:
    """Before loading, which would unpack every part and build each cell of a merged range."""
    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise Unreadable(f"it unpacks to over {MAX_UNPACKED_MB} MB, too large for a chart")
        spans = re.findall(_SPANS, b"".join(map(archive.read, archive.infolist())))
    _check_size(sum(_area(span.decode()) for span in spans))


def _area(span: str) -> int:
    left, top, right, bottom = range_boundaries(span)
    return len(range(left or 1, (right or 2**14) + 1)) * len(range(top or 1, (bottom or 2**20) + 1))


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(f"its sheets span over {MAX_CELLS:,} cells, too large for a chart")


def _check_formulas(values: Worksheet, formulas: Worksheet) -> None:
    """A formula that was never calculated would pass for a blank, which can mean "no"."""
    for row in formulas.iter_rows():
        for cell in row:
            saved = values[cell.coordinate]
            if cell.data_type == "f" and saved.value is None and saved.data_type == "n":
                raise Unreadable(
                    "the formula has no saved value, so open the workbook and save it again",
                    f"sheet {values.title!r}, cell {cell.coordinate}",
                )


def _grid(sheet: Worksheet) -> Grid:
    """The sheet's name comes first, since it may be the only heading."""
    rows = [["" if v is None else str(v).strip() for v in row] for row in sheet.values]
    _spread_merged_plays(sheet, rows)
    _mark_colours(sheet, rows)
    name = f"sheet {sheet.title!r}"
    lines = [Line(f"{name}, row {n}", cells) for n, cells in enumerate(rows, 1) if any(cells)]
    return [Line(name, [sheet.title]), *lines]


def _spread_merged_plays(sheet: Worksheet, rows: list[list[str]]) -> None:
    """A play holds for each cell that it covers. A merged title stays in its first cell."""
    for span in sheet.merged_cells.ranges:
        first_row = rows[span.min_row - 1]
        code = first_row[span.min_col - 1]
        is_play = is_code(code) or answer_in(code) is not None
        if is_play and any(map(names_a_hand, first_row[: span.min_col - 1])):
            for row, column in span.cells:
                rows[row - 1][column - 1] = code


def _mark_colours(sheet: Worksheet, rows: list[list[str]]) -> None:
    """Where a hand has nothing beside it but fills that vary, those must be its plays."""
    for texts, cells in zip(rows, sheet.iter_rows(), strict=True):
        label = max((column for column, text in enumerate(texts) if text), default=0)
        if not names_a_hand(texts[label]):
            continue
        fills = [copy(cell.fill) for cell in cells[label + 1 :][: len(VALUES)]]
        if len(set(fills)) > 1:
            for column, fill in enumerate(fills, label + 1):
                texts[column] = COLOUR if fill.fill_type else ""
