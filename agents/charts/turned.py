"""The layout with the hands across the top, and a line for each upcard."""

from itertools import groupby, zip_longest

from pitboss.agents.charts.codes import is_code
from pitboss.agents.charts.hands import names_a_hand
from pitboss.agents.charts.headings import is_type
from pitboss.agents.charts.lines import Grid, HandLine, Line, Remark, remark, upcard_columns
from pitboss.agents.charts.wide import read_under_headers
from pitboss.agents.charts.words import upcard_in

_MARGIN = 3  # columns that may come before the upcards, past any empty ones


def read_turned(grid: Grid) -> list[HandLine | Remark] | None:
    """None if the grid is not laid out in this way."""
    start = min((_indent(line) for line in grid if len(line.cells) > 1), default=0)
    for column in reversed(range(start, start + _MARGIN)):
        if lines := _read_tables(grid, column):
            return lines
    return None


def _indent(line: Line) -> int:
    return next((column for column, cell in enumerate(line.cells) if cell), len(line.cells))


def _read_tables(grid: Grid, column: int) -> list[HandLine | Remark] | None:
    """Turns each run of lines that has the upcards in this column, with the hands above it."""
    lines: list[HandLine | Remark] = []
    above: Grid = []
    for _, group in groupby(grid, lambda line: bool(upcard_in(_cell(line, column)))):
        run = list(group)
        is_table = upcard_columns([_cell(line, column) for line in run])
        if is_table and above and _lists_hands(above[-1].cells[column + 1 :]):
            has_types = len(above) > 1 and any(map(is_type, above[-2].cells[column + 1 :]))
            top = -2 if has_types else -1
            lines += [remark(*line) for line in above[:top]]
            lines += read_under_headers(_turned([*above[top:], *run], above[-1].place))
            above = []
        else:
            above += run
    return [*lines, *(remark(*line) for line in above)] if lines else None


def _lists_hands(cells: list[str]) -> bool:
    return sum(map(names_a_hand, cells)) > 1 and not any(map(is_code, cells))


def _cell(line: Line, column: int) -> str:
    return "".join(line.cells[column : column + 1])


def _turned(table: Grid, place: str) -> Grid:
    columns = zip_longest(*(line.cells for line in table), fillvalue="")
    return [Line(f"{place}, column {n}", list(cells)) for n, cells in enumerate(columns, start=1)]
