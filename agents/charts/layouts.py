"""From a grid of cells to hand lines and remarks, in each of three layouts.

wide     a header of upcards, and under it a line for each hand
turned   the hands across the top, and a line for each upcard
long     one cell a line: a hand, an upcard and a play, in any order of columns
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile, zip_longest
from typing import NamedTuple

from pitboss.agents.charts.codes import actions_in, answer_in, is_blank, is_code
from pitboss.agents.charts.lines import (
    Grid,
    HandLine,
    Line,
    Remark,
    are_types,
    flag_columns,
    is_row_of_plays,
    remark,
    remarks,
    short_header,
    type_of,
    upcard_columns,
)
from pitboss.agents.charts.words import (
    Unreadable,
    is_type,
    mentions_surrender,
    names_a_hand,
    tidy,
    upcard_in,
)
from pitboss.table.cards import ACE, VALUES, value_name

_INDEX_HEADINGS = ("", "id", "index", "no", "no.", "row", "unnamed: 0")
_TURNED_MARGIN = 3  # columns that may come before the upcards, past any empty ones
_RECORD_WIDTHS = range(3, 10)  # filled cells in a line. The usual layout has at least eleven.


class _Header(NamedTuple):
    cells: list[str]
    upcards: dict[int, int]  # by column
    flags: Sequence[int] = ()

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
    return [line for section in _side_by_side(grid) for line in _read_under_headers(section)]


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


def _read_under_headers(grid: Grid) -> Iterator[HandLine | Remark]:
    full = latest = None
    for number, (place, cells) in enumerate(grid, start=1):
        if upcards := upcard_columns(cells):
            if missing := [value_name(up) for up in VALUES if up not in upcards.values()]:
                raise Unreadable(f"the header has no column for upcard {', '.join(missing)}", place)
            full = latest = _full_header(cells, upcards, grid[number:])
            yield remark(place, _emptied(cells, full.flags)[: full.first])
        elif upcards := short_header(cells):
            latest = _Header(cells, upcards)
            yield remark(place, cells)
        elif _declines_insurance(cells):
            continue
        else:
            if latest and sum(map(is_code, cells[latest.first :])) > len(latest.upcards):
                latest = full  # what looked like a short header was a remark
            yield from _read_row(place, cells, latest) if latest else [remark(place, cells)]


def _full_header(cells: list[str], upcards: dict[int, int], below: Grid) -> _Header:
    """A column headed "ace" holds flags only if another is the dealer's ace."""
    rows = takewhile(lambda row: not upcard_columns(row), (line.cells for line in below))
    aces = [column for column, upcard in upcards.items() if upcard == ACE]
    flags = flag_columns(cells, list(rows))
    if set(aces) <= set(flags):
        flags = [column for column in flags if column not in aces]
    # Beside a row of plays, "Split?" sums them up and does not say what the hand is.
    flags = [column for column in flags if "split" not in tidy(cells[column])]
    return _Header(cells, {c: up for c, up in upcards.items() if c not in flags}, flags)


def _emptied(cells: list[str], columns: Sequence[int]) -> list[str]:
    return ["" if column in columns else cell for column, cell in enumerate(cells)]


def _declines_insurance(cells: list[str]) -> bool:
    """A chart never insures, so such a row is already obeyed."""
    label, *answers = [cell for cell in cells if not is_blank(cell)] or [""]
    return tidy(label).startswith("insur") and all(answer_in(cell) is False for cell in answers)


def _read_row(place: str, cells: list[str], header: _Header) -> Iterator[HandLine | Remark]:
    if not header.first and names_a_hand(cells[0] if cells else ""):  # the corner cell is left out
        header = _Header(["hand", *header.cells], {c + 1: up for c, up in header.upcards.items()})
    cells = _row_lined_up(cells, header)
    codes = [cells[column] for column in header.upcards]
    label, type_, unused = _label(_emptied(cells, header.flags), header)
    if is_row_of_plays(label, codes):
        if not label:
            raise Unreadable("these plays have no hand beside them", place)
        if is_code(extra := cells[header.end]) and extra != type_ and _is_unheaded(header):
            raise Unreadable(f"the row {label!r} has more plays than the header has upcards", place)
        remark(place, unused)
        plays = list(zip(header.upcards.values(), codes, strict=True))
        yield _flagged(HandLine(place, label, type_, plays), cells, header)
        return
    remark(place, cells)
    if names_a_hand(label) and (aside := _aside(codes)) is not None:
        plays = [(upcard, aside) for upcard in VALUES]
        yield _flagged(HandLine(place, label, type_, plays, is_aside=True), cells, header)
    else:
        yield remark(place, cells[: header.end])
        remark(place, cells[header.end :])


def _flagged(line: HandLine, cells: list[str], header: _Header) -> HandLine:
    type_, is_soft = type_of(line.place, [(header.cells[c], cells[c]) for c in header.flags])
    return line._replace(type=line.type or type_, is_soft=is_soft)


def _is_unheaded(header: _Header) -> bool:
    """Whether the column after the last upcard has no heading, such as "Notes"."""
    return not any(header.cells[header.end : header.end + 1])


def _aside(codes: list[str]) -> str | None:
    """The code for every upcard, where a hand has a blank row or only "always hit"."""
    words = tidy(" ".join(code for code in codes if not is_blank(code)))
    code = re.sub(r"\balways\b", "", words).strip()
    return code if not words or actions_in(code) else None


def _row_lined_up(cells: list[str], header: _Header) -> list[str]:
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


def read_turned(grid: Grid) -> list[HandLine | Remark] | None:
    """None if the grid is not laid out in this way."""
    start = min((_indent(line) for line in grid if len(line.cells) > 1), default=0)
    for column in reversed(range(start, start + _TURNED_MARGIN)):
        if lines := _read_turned_tables(grid, column):
            return lines
    return None


def _indent(line: Line) -> int:
    return next((column for column, cell in enumerate(line.cells) if cell), len(line.cells))


def _read_turned_tables(grid: Grid, column: int) -> list[HandLine | Remark] | None:
    """Turns each run of lines that has the upcards in this column, with the hands above it."""
    lines: list[HandLine | Remark] = []
    above: Grid = []
    for _, group in groupby(grid, lambda line: bool(upcard_in(_cell(line, column)))):
        run = list(group)
        is_table = upcard_columns([_cell(line, column) for line in run])
        if is_table and above and _lists_hands(above[-1].cells[column + 1 :]):
            has_types = len(above) > 1 and any(map(is_type, above[-2].cells[column + 1 :]))
            top = -2 if has_types else -1
            lines += remarks(above[:top])
            lines += _read_under_headers(_turned([*above[top:], *run], above[-1].place))
            above = []
        else:
            above += run
    return lines + remarks(above) if lines else None


def _lists_hands(cells: list[str]) -> bool:
    return sum(map(names_a_hand, cells)) > 1 and not any(map(is_code, cells))


def _cell(line: Line, column: int) -> str:
    return "".join(line.cells[column : column + 1])


def _turned(table: Grid, place: str) -> Grid:
    columns = zip_longest(*(line.cells for line in table), fillvalue="")
    return [Line(f"{place}, column {n}", list(cells)) for n, cells in enumerate(columns, start=1)]


class _Columns(NamedTuple):
    header: list[str]  # blank where the file has none
    hand: int
    upcard: int
    play: int
    types: list[int]
    flags: list[int]  # those of the types that say yes or no


def read_long(grid: Grid) -> list[HandLine | Remark] | None:
    """None if the grid is not laid out in this way."""
    columns = _find_columns(grid)
    return columns and [_read_record(line, columns) for line in grid]


def _is_record(cells: list[str]) -> bool:
    return sum(map(bool, cells)) in _RECORD_WIDTHS and any(map(upcard_in, cells))


def _find_columns(grid: Grid) -> _Columns | None:
    """Tells the columns by what they hold, and by their headings where that is not enough."""
    widths = Counter(len(cells) for _, cells in grid if _is_record(cells))
    # The narrowest of the common widths, since an unquoted "A,7" takes one cell more.
    width = min((w for w, count in widths.items() if 4 * count >= widths.total()), default=0)
    lines = [cells for _, cells in grid if len(cells) == width]
    records = list(filter(_is_record, lines))
    if records and flag_columns(records[0], records[1:]):
        del records[0]  # the header, in which "ace" looks like an upcard
    if len(records) < _RECORD_WIDTHS.start:
        return None
    above = [cells for cells in lines[: lines.index(records[0])] if sum(map(bool, cells)) > 2]
    header = [tidy(cell) for cell in above[-1]] if above else [""] * width
    free = dict(enumerate(zip(*records, strict=True)))

    def take(test: Callable[[str], object], heading: str, *, must_win: bool = False) -> int | None:
        """Claims the column that has the heading, or else the most kinds of fitting cell."""
        fitting = {c: [cell for cell in cells if test(cell)] for c, cells in free.items()}
        scores = {
            c: (bool(re.search(heading, header[c])), len(cells) if must_win else len(set(cells)))
            for c, cells in fitting.items()
            if 2 * len(cells) > len(records) or (cells and re.search(heading, header[c]))
        }
        best = [column for column in scores if scores[column] == max(scores.values())]
        if must_win and len(best) > 1:
            raise Unreadable("two columns could be the upcards, so head one of them 'upcard'")
        return best[0] if best and free.pop(best[0]) else None

    play = take(is_code, "action|play(?!er)|move|decision|code")
    if play is None and (play := take(bool, "^(action|play|move|decision|code)$")) is None:
        return None
    upcard = take(upcard_in, "dealer|^up|vs|against", must_win=True)
    flags = [column for column in flag_columns(header, records) if column in free]
    types = [c for c, cells in free.items() if c in flags or are_types(cells, header[c])]
    free = {column: cells for column, cells in free.items() if column not in types}
    hand = take(names_a_hand, "hand|total|player|sum")
    if upcard is None or hand is None:
        return None
    marks = [{it[c] for it in records} for c in types if mentions_surrender(header[c])]
    if any(len(mark) > 1 for mark in marks) and not any(_surrenders(it[play]) for it in records):
        raise Unreadable("put each surrender in the column of plays, as Rh or Rs")
    return _Columns(header, hand, upcard, play, types, flags)


def _surrenders(code: str) -> bool:
    return tidy(code).startswith(("r", "su", "sr", "y"))


def _read_record(line: Line, columns: _Columns) -> HandLine | Remark:
    cells = _record_lined_up(line.cells, columns)
    label, code, upcard = cells[columns.hand], cells[columns.play], upcard_in(cells[columns.upcard])
    has_hand = names_a_hand(label)
    if sum((has_hand, bool(upcard), is_code(code))) < 2:
        is_header = list(map(tidy, cells)) == columns.header
        return remark(line.place, _emptied(line.cells, columns.flags if is_header else ()))
    if not upcard:
        raise Unreadable(f"{cells[columns.upcard]!r} is not an upcard", line.place)
    type_, is_soft = type_of(line.place, [(columns.header[c], cells[c]) for c in columns.types])
    return HandLine(line.place, label, type_, [(upcard, code)], is_soft=is_soft)


def _record_lined_up(cells: list[str], columns: _Columns) -> list[str]:
    """The cells in their columns. A label with an unquoted comma takes two."""
    width, hand = len(columns.header), columns.hand
    label = ",".join(cells[hand : hand + 2])
    joined = [*cells[:hand], label, *cells[hand + 2 :]]
    if len(cells) > width and names_a_hand(label) and is_code(joined[columns.play]):
        return joined
    return [*cells, *[""] * (width - len(cells))]
