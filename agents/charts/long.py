"""The layout with one cell a line: a hand, an upcard and a play, in any order of columns."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from pitboss.agents.charts.codes import answer_in, is_code
from pitboss.agents.charts.hands import names_a_hand
from pitboss.agents.charts.headings import KIND_LETTERS, is_type, kind_in, mentions_surrender
from pitboss.agents.charts.lines import Grid, HandLine, Line, Remark, remark
from pitboss.agents.charts.words import Unreadable, tidy, upcard_in

_WIDTHS = range(3, 10)  # filled cells in a line. The usual layout has at least eleven.


class _Columns(NamedTuple):
    header: list[str]  # blank where the file has none
    hand: int
    upcard: int
    play: int
    types: list[int]


def read_long(grid: Grid) -> list[HandLine | Remark] | None:
    """None if the grid is not laid out in this way."""
    columns = _find_columns(grid)
    return columns and [_read_line(line, columns) for line in grid]


def _is_record(cells: list[str]) -> bool:
    return sum(map(bool, cells)) in _WIDTHS and any(map(upcard_in, cells))


def _find_columns(grid: Grid) -> _Columns | None:
    """Tells the columns by what they hold, and by their headings where that is not enough."""
    widths = Counter(len(cells) for _, cells in grid if _is_record(cells))
    # The narrowest of the common widths, since an unquoted "A,7" takes one cell more.
    width = min((w for w, count in widths.items() if 4 * count >= widths.total()), default=0)
    lines = [cells for _, cells in grid if len(cells) == width]
    records = list(filter(_is_record, lines))
    if len(records) < _WIDTHS.start:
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
    types = [c for c, cells in free.items() if _are_types(cells, header[c])]
    free = {column: cells for column, cells in free.items() if column not in types}
    hand = take(names_a_hand, "hand|total|player|sum")
    if upcard is None or hand is None:
        return None
    return _Columns(header, hand, upcard, play, types)


def _are_types(cells: tuple[str, ...], heading: str) -> bool:
    types = [_type_in(cell, heading) for cell in cells if cell]
    return 2 * sum(type_ is not None for type_ in types) > len(types)


def _type_in(cell: str, heading: str) -> str | None:
    """The type that a cell gives: as a word, as a letter, or as a yes under "soft" or "pair"."""
    answer = {"1": True, "0": False}.get(tidy(cell), answer_in(cell))
    flag = "surrender" if mentions_surrender(heading) else kind_in(heading.replace("ace", " soft"))
    if flag and answer is not None:
        return flag if answer else ""
    return cell if is_type(cell) else KIND_LETTERS.get(tidy(cell))


def _read_line(line: Line, columns: _Columns) -> HandLine | Remark:
    cells = _lined_up(line.cells, columns)
    label, code, upcard = cells[columns.hand], cells[columns.play], upcard_in(cells[columns.upcard])
    has_hand = names_a_hand(label)
    if sum((has_hand, bool(upcard), is_code(code))) < 2:
        return remark(*line)
    if not upcard:
        raise Unreadable(f"{cells[columns.upcard]!r} is not an upcard", line.place)
    return HandLine(line.place, label, _type_of(line.place, cells, columns), [(upcard, code)])


def _type_of(place: str, cells: list[str], columns: _Columns) -> str:
    filled = [column for column in columns.types if cells[column]]
    types = [_type_in(cells[column], columns.header[column]) for column in filled]
    if None in types:
        cell = cells[filled[types.index(None)]]
        raise Unreadable(f"{cell!r} is not hard, soft, pair or surrender", place)
    if "pair" in types:  # two aces are soft as well
        return "pair"
    return " ".join(filter(None, types)) or ("hard" if filled else "")


def _lined_up(cells: list[str], columns: _Columns) -> list[str]:
    """The cells in their columns. A label with an unquoted comma takes two."""
    width, hand = len(columns.header), columns.hand
    label = ",".join(cells[hand : hand + 2])
    joined = [*cells[:hand], label, *cells[hand + 2 :]]
    if len(cells) > width and names_a_hand(label) and is_code(joined[columns.play]):
        return joined
    return [*cells, *[""] * (width - len(cells))]
