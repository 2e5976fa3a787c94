"""Reads a user's chart. It is tolerant of layout, and never completes a chart by guessing."""

import re
from contextlib import suppress

from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, Kind, Preference
from pitboss.agents.charts.decoding import read_text
from pitboss.agents.charts.labels import (
    Unreadable,
    heading_in,
    is_bare_kind,
    is_code,
    is_surrender_heading,
    kind_in,
    names_a_hand,
    play_in,
    rows_in,
    surrenders,
    tidy,
)
from pitboss.agents.charts.layout import MOST, Line, layouts, upcard_columns
from pitboss.table.cards import VALUES, value_name
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

# The rows that a chart may leave out.
_IMPLIED: dict[HandRow, Preference] = {
    **{HandRow("hard", total): (Action.HIT,) for total in range(5, 9)},
    **{HandRow("hard", total): (Action.STAND,) for total in range(18, 21)},
    HandRow("soft", 20): (Action.STAND,),
}
_INDEX_HEADINGS = ("", "#", "id", "index", "no", "no.", "row", "unnamed: 0")


def read_chart(path: str, rules: Rules) -> Chart:
    errors = []
    for lines in layouts(read_text(path)):
        try:
            return _Reader(path, rules).read(lines)
        except InputError as error:
            errors.append(error)
    no_header = InputError(f"{path} has no header row with the dealer's upcards, 2 to 10 and A.")
    raise next(iter(errors), no_header)


class _Reader:
    def __init__(self, path: str, rules: Rules) -> None:
        self._path = path
        self._rules = rules
        self._place = ""
        self._header: list[str] = []
        self._upcards: dict[int, int] = {}
        self._section: Kind | None = None
        self._plays: dict[Cell, Preference] = {}
        self._sources: dict[Cell, str] = {}
        self._notes: dict[Cell, str] = {}
        self._blank_rows: set[HandRow] = set()
        # Some charts list their surrenders apart, to be tried before the other plays.
        self._in_surrenders = False
        self._surrenders: set[Cell] = set()

    def read(self, lines: list[Line]) -> Chart:
        for self._place, cells in lines:
            if upcards := upcard_columns(cells):
                self._read_header(cells, upcards)
            elif not self._read_hand(cells):
                self._read_heading(cells[: max(self._upcards) + 1] if self._upcards else cells)
        given = {row for row, _ in self._plays} | (_IMPLIED.keys() - self._blank_rows)
        if missing := [str(row) for row in ROWS if row not in given]:
            rest = f" and {len(missing) - 8} more" if missing[8:] else ""
            raise InputError(f"{self._path}: a row is missing for {', '.join(missing[:8])}{rest}.")
        implied = {(row, upcard): play for row, play in _IMPLIED.items() for upcard in VALUES}
        plays = implied | self._plays
        plays |= {cell: (Action.SURRENDER, *plays.get(cell, ())) for cell in self._surrenders}
        return Chart(plays, self._path, list(self._notes.values()))

    def _read_heading(self, cells: list[str]) -> None:
        text = ", ".join(filter(None, cells))
        if is_surrender_heading(text):
            self._section, self._in_surrenders = "hard", True
        elif kind := heading_in(text):
            self._section, self._in_surrenders = kind, False

    def _read_header(self, cells: list[str], upcards: dict[int, int]) -> None:
        if missing := [value_name(upcard) for upcard in VALUES if upcard not in upcards.values()]:
            raise self._error(f"the header has no column for upcard {', '.join(missing)}")
        self._header, self._upcards = cells, upcards
        self._read_heading(cells[: min(upcards)])

    def _read_hand(self, cells: list[str]) -> bool:
        """Returns False for a title, a legend or a footer, which are passed over."""
        if not self._upcards:
            if sum(map(is_code, cells)) >= len(VALUES) and names_a_hand(cells[0]):
                raise self._error(f"the row {cells[0]!r} comes before any header of upcards")
            return False
        cells = self._lined_up(cells)
        codes = {column: cells[column] for column in self._upcards}
        label, kind = self._label(cells)
        if not _is_row_of_plays(label, list(codes.values())):
            if not any(codes.values()) and not self._in_surrenders:
                with suppress(Unreadable):
                    self._blank_rows.update(rows_in(label, kind or self._section))
            return False
        if not label:
            raise self._error("these plays have no hand beside them")
        self._section = kind or self._section
        try:
            rows = rows_in(label, self._section)
        except Unreadable as cause:
            raise self._error(f"cannot read the row {label!r}: {cause}") from None
        self._refuse_extra_play(cells, rows[0])
        for row in rows:
            for column, code in codes.items() if row.number != BLACKJACK else ():
                self._read_cell(row, self._upcards[column], code)
        return True

    def _lined_up(self, cells: list[str]) -> list[str]:
        """The cells in the header's columns. A label with an unquoted comma takes two."""
        first, last = min(self._upcards), max(self._upcards)
        cells = [*cells, *[""] * max(1, len(self._header) + 2 - len(cells))]
        if not is_code(cells[last + 1]) or is_code(cells[first]) or not cells[first]:
            return cells
        if not first:  # the header lacks its corner cell
            self._header = ["hand", *self._header]
            self._upcards = upcard_columns(self._header)
            return self._lined_up(cells)
        return [*cells[: first - 1], ",".join(cells[first - 1 : first + 1]), *cells[first + 1 :]]

    def _label(self, cells: list[str]) -> tuple[str, Kind | None]:
        """The hand's name, from the left of its plays if it is there, and its cell of type."""
        others = {c: cell for c, cell in enumerate(cells) if cell and c not in self._upcards}
        # A legend may stand further right, past an empty column.
        legend = cells.index("", max(self._upcards) + 1)
        kinds = [kind_in(cell) for c, cell in others.items() if c < legend and is_bare_kind(cell)]
        names = {c: cell for c, cell in others.items() if not is_bare_kind(cell)}
        left = [cell for column, cell in names.items() if column < min(self._upcards)]
        if len(left) > 1 and cells[0].isdigit() and tidy(self._header[0]) in _INDEX_HEADINGS:
            del left[0]
        label = " ".join(left) or next(filter(names_a_hand, names.values()), "")
        return label, next(iter(kinds), None)

    def _refuse_extra_play(self, cells: list[str], row: HandRow) -> None:
        beyond = max(self._upcards) + 1
        has_heading = any(self._header[beyond : beyond + 1])
        if is_code(cells[beyond]) and not has_heading and not is_bare_kind(cells[beyond]):
            raise self._error(f"{row} has more plays than the header has upcards")

    def _read_cell(self, row: HandRow, upcard: int, code: str) -> None:
        cell, name = (row, upcard), f"{row} against upcard {value_name(upcard)}"
        try:
            if self._in_surrenders:
                if surrenders(code):
                    self._surrenders.add(cell)
                return
            play, assumed = play_in(code, row, self._rules)
        except Unreadable as cause:
            raise self._error(f"{name}: {cause}") from None
        if self._plays.setdefault(cell, play) != play:
            raise self._error(f"{name} is {code!r}, which disagrees with {self._sources[cell]}")
        self._sources.setdefault(cell, f"{code!r} in {self._place}")
        if assumed:
            self._notes[cell] = (
                f"{row} v {value_name(upcard)} is a bare {code!r}, so it stands where that is "
                "not legal."
            )

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._path}, {self._place}: {cause}.")


def _is_row_of_plays(label: str, cells: list[str]) -> bool:
    """Whether a line must be read or refused. Passing over such a line would change the chart."""
    filled = [cell for cell in cells if cell]
    codes = sum(map(is_code, filled))
    if names_a_hand(label):
        return codes > 0 or len(filled) > 2  # as opposed to a remark such as "Aces, always split"
    if _is_legend(label, cells):
        return False
    if re.search(r"\d", label):  # perhaps a hand, in words that are not understood
        return (codes > 0 and codes == len(filled)) or len(filled) == len(cells) or codes >= MOST
    return codes >= MOST


def _is_legend(label: str, cells: list[str]) -> bool:
    """A key to the codes, or a row that says never to insure, as a chart never does."""
    if tidy(label).startswith("insur"):
        return all(tidy(cell) in ("n", "no", "") for cell in cells)
    return is_code(label) or re.match("key|legend|code|note", tidy(label)) is not None
