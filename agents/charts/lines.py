"""What a line of a chart is: a header, a hand of some type, or a remark that holds no plays."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pitboss.agents.charts.codes import (
    actions_in,
    answer_in,
    does_not_apply,
    flag_in,
    is_blank,
    is_code,
    is_spelled_out,
)
from pitboss.agents.charts.words import (
    KIND_LETTERS,
    Unreadable,
    card_in,
    is_type,
    kind_in,
    mentions_surrender,
    names_a_hand,
    tidy,
    upcard_in,
)
from pitboss.table.cards import ACE, VALUES

MOST = len(VALUES) // 2 + 1  # enough upcards, or enough codes, to tell what a line is
LONGEST_LABEL = 5  # words
_KINDS = ("hard", "soft", "pair")


class Line(NamedTuple):
    place: str
    cells: list[str]


Grid = list[Line]


class HandLine(NamedTuple):
    """A hand and its codes, by upcard. `type` is its cell in a column of types.

    An aside, such as "Aces, always split" or a blank row, counts only if its hand has no other row.
    """

    place: str
    label: str
    type: str
    codes: list[tuple[int, str]]
    is_aside: bool = False
    is_soft: bool = False  # by its types, which may call two aces both a pair and soft


class Remark(NamedTuple):
    """A title, a heading, a legend or a footer."""

    place: str
    text: str


def remark(place: str, cells: list[str]) -> Remark:
    """Cells that no hand line uses. Every layout passes them through here, so no play is lost."""
    text = ", ".join(filter(None, cells))
    # Words rather than cells, since the line may have another separator than the rest.
    words = [word for word in re.split(r"[\s,;|]+", text) if word.strip('-."')]
    if _has_run_of_codes(words) or _is_hand_and_codes(words):
        raise Unreadable(f"the plays in {text[:80]!r} are not under a header of upcards", place)
    return Remark(place, text)


def remarks(grid: Grid) -> list[HandLine | Remark]:
    return [remark(*line) for line in grid]


def _has_run_of_codes(words: list[str]) -> bool:
    """A legend also strings codes together, but it does not say one thing over and over."""
    runs = [list(run) for are_codes, run in groupby(words, is_code) if are_codes]
    return any(
        len(run) >= max(len(VALUES), 2 * len(set(run)))
        or any(len(list(same)) >= 3 for _, same in groupby(run))
        for run in runs
    )


def _is_hand_and_codes(words: list[str]) -> bool:
    """Such as "15 R" or "hard 16 v 10 R". "Soft 17: stand" is a rule of the table."""
    for length in range(1, min(len(words), LONGEST_LABEL + 1)):
        label = " ".join(words[:length])
        rest = [word for word in words[length:] if tidy(word) not in ("v", "vs", "")]
        if not any(map(is_code, rest)) or not all(is_code(w) or upcard_in(w) for w in rest):
            continue
        has_letters = any(actions_in(word) and not is_spelled_out(word) for word in rest)
        if re.fullmatch(r"1[2-9]s", label) and not has_letters:  # prose: "12s vs 2 hit"
            continue
        if names_a_hand(label) and (len(rest) > 1 or not is_spelled_out(rest[0])):
            return True
        if has_letters and re.search(r"\b(1\d|20)\b", label):  # perhaps a hand
            return True
    return False


def is_row_of_plays(label: str, cells: list[str]) -> bool:
    """Whether a line with these cells under the upcards must be read or refused."""
    filled = [cell for cell in cells if not is_blank(cell)]
    codes = [tidy(cell) for cell in filled if is_code(cell)]
    is_a_rule = tidy(label) in ("s17", "h17", "17s", "17h") or not names_a_hand(label)
    if is_a_rule and filled == cells[:1] and answer_in(cells[0]) is not None:  # "DAS, yes"
        return False
    if names_a_hand(label):  # as opposed to a remark such as "Soft 17, dealer stands"
        marks = [c for c in cells[2:] if " " not in c or mentions_surrender(c)]
        return bool(codes) or len(filled) > 2 or not all(map(is_blank, marks))
    if is_code(label) or re.match("key|legend|code|note", tidy(label)):
        return len(codes) > 2 * len(set(codes))
    only_codes = bool(codes) and len(codes) == len(filled)
    if re.search(r"\d", label):  # perhaps a hand, in words that are not understood
        return only_codes or len(filled) >= len(VALUES) or len(codes) >= MOST
    if only_codes and len(codes) == 1:  # as opposed to "Green, S", or a centred heading "Split"
        return not any(cells[:2]) and (bool(label) or not is_spelled_out(codes[0]))
    return len(set(codes)) < len(codes) and (only_codes or len(codes) >= MOST)


def upcard_columns(cells: list[str]) -> dict[int, int]:
    """The upcard of each column if these cells are a header, and otherwise nothing."""
    upcards = _upcards_by_column(cells)
    if len(set(upcards.values())) < MOST:
        return {}
    # Totals from 5 and column numbers from 0 also run through the upcards' numbers.
    others = {tidy(cell) for cell in cells}
    return {} if {"12", "13"} <= others or {"0", "1"} <= others else upcards


def short_header(cells: list[str]) -> dict[int, int]:
    """The same for a header such as "Hand, 9, 10, A", as a table of surrenders may have."""
    upcards = _upcards_by_column(cells)
    others = [column for column, cell in enumerate(cells) if cell and column not in upcards]
    if 10 not in upcards.values() and max(VALUES) not in upcards.values():
        return {}
    is_corner = all(c < min(upcards) and not names_a_hand(cells[c]) for c in others)
    return upcards if is_corner and (others or len(set(upcards.values())) > 1) else {}


def _upcards_by_column(cells: list[str]) -> dict[int, int]:
    return {column: upcard for column, cell in enumerate(cells) if (upcard := upcard_in(cell))}


def flag_columns(header: list[str], rows: Sequence[list[str]]) -> list[int]:
    """The columns that say yes or no to a heading such as "soft", "ace" or "pair"."""
    return [
        column
        for column, heading in enumerate(header)
        if _asked_by(heading) in _KINDS
        and _are_flags([row[column] for row in rows if column < len(row)])
    ]


def with_one_column_of_hands(grid: Grid) -> Grid:
    """Joins the columns of a chart that names its hands in more than one."""
    return _with_pairs_among_totals(_with_kinds_joined(grid))


def _with_pairs_among_totals(grid: Grid) -> Grid:
    """For columns such as "total, pair_of", where a pair's card has a column of its own."""
    for number, (_, header) in enumerate(grid):
        pairs = [column for column, cell in enumerate(header) if kind_in(cell) == "pair"]
        totals = [c for c, cell in enumerate(header) if re.search("hand|total|sum", tidy(cell))]
        if len(pairs) == len(totals) == 1 and pairs != totals:
            below = [_with_pair_named(line, pairs[0], totals[0]) for line in grid[number + 1 :]]
            named = {cell for line in below for cell in line.cells if cell.startswith("pair ")}
            if len(named) >= MOST:  # so the column holds cards, and no yes or no
                top = Line(grid[number].place, _without(header, pairs))
                return [*grid[:number], top, *below]
            break
    return grid


def _with_pair_named(line: Line, pair: int, total: int) -> Line:
    """A cell that is no card, or a total that does not fit, gives a label that is refused."""
    cells = list(line.cells)
    if len(cells) <= max(pair, total):
        return line
    if not does_not_apply(cells[pair]) and tidy(cells[pair]) != "0":
        card, given = card_in(tidy(cells[pair])), tidy(cells[total])
        fits = card and (card == ACE or does_not_apply(given) or given == str(2 * card))
        cells[total] = f"pair {card}" if fits else f"a pair of {cells[pair]} with another total"
    return Line(line.place, _without(cells, [pair]))


def _with_kinds_joined(grid: Grid) -> Grid:
    """For columns such as "hard, soft, pair", where each line has a hand in just one of them."""
    for number, (_, header) in enumerate(grid):
        kinds = {c: kind for c, cell in enumerate(header) if (kind := tidy(cell)) in _KINDS}
        if len(kinds) > 1:
            below = grid[number + 1 :]
            joined = [_joined(line, kinds) for line in below]
            if not all(joined) or flag_columns(header, [line.cells for line in below]):
                break
            cells = ["hand" if c == min(kinds) else cell for c, cell in enumerate(header)]
            top = Line(grid[number].place, _without(cells, sorted(kinds)[1:]))
            return [*grid[:number], top, *filter(None, joined)]
    return grid


def _joined(line: Line, kinds: dict[int, str]) -> Line | None:
    own = [(kinds[c], cell) for c, cell in enumerate(line.cells) if c in kinds]
    hands = [(kind, cell) for kind, cell in own if not does_not_apply(cell)]
    if len(hands) != 1 or len(own) < len(kinds):
        return None
    kind, hand = hands[0]
    label = f"{kind} {hand.removesuffix('.0')}"
    cells = [label if c == min(kinds) else cell for c, cell in enumerate(line.cells)]
    return Line(line.place, _without(cells, sorted(kinds)[1:]))


def _without(cells: list[str], columns: list[int]) -> list[str]:
    return [cell for column, cell in enumerate(cells) if column not in columns]


def _are_flags(cells: list[str]) -> bool:
    flags = [flag_in(cell) for cell in cells if not does_not_apply(cell)]
    return 2 * flags.count(None) < len(flags)


def are_types(cells: Sequence[str], heading: str) -> bool:
    types = [_type_in(cell, heading) for cell in cells if cell]
    return 2 * types.count(None) < len(types)


def type_of(place: str, headed: list[tuple[str, str]]) -> tuple[str, bool]:
    """A line's type and whether it is soft, from each heading and cell in the columns of types."""
    types = []
    for heading, cell in headed:
        type_ = _type_in(cell, heading)
        if type_ is None and not does_not_apply(cell):
            cause = f"{cell!r} is not hard, soft, pair or surrender"
            if _asked_by(heading):
                cause = f"{cell!r} under {heading!r} is not yes or no, such as TRUE or 0"
            raise Unreadable(cause, place)
        types += [type_] if type_ else []
    flags = {(_asked_by(heading), flag_in(cell)) for heading, cell in headed}
    is_soft = ("soft", True) in flags or (("hard", False) in flags and ("soft", False) not in flags)
    if "pair" in types:
        return "pair", is_soft
    if {("hard", True), ("soft", True)} <= flags:
        raise Unreadable("the hand is marked as both hard and soft", place)
    # Only a line with nothing at all in these columns takes the type of the line above.
    if not types and any(cell for _, cell in headed):
        return "soft" if is_soft else "hard", is_soft
    return " ".join(types), is_soft


def _type_in(cell: str, heading: str) -> str | None:
    """The type that a cell gives: as a word, as a letter, or as a yes under "soft" or "pair"."""
    asked, answer = _asked_by(heading), flag_in(cell)
    if asked and answer is not None:
        return asked if answer else ""
    return cell if is_type(cell) else KIND_LETTERS.get(tidy(cell))


@lru_cache(maxsize=1024)
def _asked_by(heading: str) -> str | None:
    """The type that a heading such as "soft", "isPair" or "usable_ace" asks about."""
    if mentions_surrender(heading):
        return "surrender"
    return kind_in(tidy(heading).removeprefix("is").replace("ace", " soft"))
