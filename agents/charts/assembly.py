"""From a chart's lines to its plays. A chart is never completed by guessing.

The headings settle which hand each line is about, and each of its cells becomes an entry. The
entries must then agree, and none may be missing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple, TypeVar

from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, Kind, Preference
from pitboss.agents.charts.codes import (
    COLOURS_ARE_NOT_READ,
    HIT,
    STAND,
    SURRENDER,
    actions_in,
    answer_in,
    is_blank,
    is_surrender,
    play_in,
    surrenders,
)
from pitboss.agents.charts.legend import check_legend
from pitboss.agents.charts.lines import Grid, HandLine, Remark
from pitboss.agents.charts.words import (
    Unreadable,
    bare_kind,
    card_in,
    heading_in,
    is_asked,
    kind_in,
    letter_first,
    mentions_surrender,
    rows_in,
    take_kind,
    take_surrender,
    tidy,
)
from pitboss.table.cards import ACE, VALUES, value_name
from pitboss.table.rules import Rules

Meaning = TypeVar("Meaning")

# The rows that a chart may leave out. A pair with no play of its own is played as its total.
_IMPLIED: dict[HandRow, Preference] = {
    **{HandRow("hard", total): (HIT,) for total in range(5, 9)},
    **{HandRow("hard", total): (STAND,) for total in range(18, 21)},
    HandRow("soft", 20): (STAND,),
    HandRow("pair", 5): (),
    HandRow("pair", 10): (),
}
_PAIRS = [row for row in ROWS if row.kind == "pair"]
_NAMED_AT_MOST = 8
_TOTAL_AGAINST_UPCARD = (
    r"\b1[2-7]s?\b( ?\(.*?\))?\W*(surrenders? )?((vs?|versus|against)\b|(dealers? )?(9|10|ace)\b)"
)


class _Entry(NamedTuple):
    """One cell of the file. Surrenders that are listed apart are tried before the other plays."""

    place: str
    row: HandRow
    upcard: int
    code: str
    is_surrender: bool
    is_aside: bool


class _Table(NamedTuple):
    """Hand lines that follow one another under the same headings."""

    kind: Kind | None
    surrender_heading: str
    lines: list[HandLine]


class _Hand(NamedTuple):
    line: HandLine
    label: str
    section: Kind | None
    is_surrender: bool

    @property
    def pair_number(self) -> str:
        """What a pair is called, without the word "pair", and nothing for another hand."""
        kind, rest = take_kind(self.label)
        return rest if (kind or self.section) == "pair" and not self.is_surrender else ""


def assemble(
    sheets: list[list[HandLine | Remark]], grids: list[Grid], name: str, rules: Rules | None
) -> Chart:
    """`grids` are the cells that the lines were made from."""
    entries = list(_entries_in(sheets))
    chart = _chart_of(entries, name, rules)
    remarks = [line for lines in sheets for line in lines if isinstance(line, Remark)]
    _check_remarks(remarks, chart)
    plain = (entry for entry in entries if actions_in(entry.code) and not entry.is_aside)
    check_legend(grids, remarks, [(entry.code, _read_as(entry, rules)) for entry in plain])
    return chart


def _read_as(entry: _Entry, rules: Rules | None) -> Preference:
    return (
        actions_in(entry.code) if entry.is_surrender else play_in(entry.code, entry.row, rules)[0]
    )


def _entries_in(sheets: list[list[HandLine | Remark]]) -> Iterator[_Entry]:
    """Leaves out only the hands that are never asked about."""
    hands = [hand for lines in sheets for table in _tables(lines) for hand in _hands(table)]
    # No card counts 14, 16 or 18, and a chart must have rows for sevens, eights and nines.
    by_total = any(re.search(r"\b1[468]\b", hand.pair_number) for hand in hands)
    aces = _aces_called_12(hands) if by_total else []
    for hand in hands:
        place, label, _, codes, is_aside, _ = hand.line
        try:
            name = "aces" if hand in aces else hand.label
            rows = rows_in(name, hand.section, pairs_by_total=by_total)
        except Unreadable as cause:
            if is_aside:  # it holds no play of its own
                continue
            raise Unreadable(f"cannot read the row {label!r}: {cause}", place) from None
        for row in filter(is_asked, rows):
            yield from (_Entry(place, row, *code, hand.is_surrender, is_aside) for code in codes)


def _tables(lines: list[HandLine | Remark]) -> list[_Table]:
    """A kind holds until another is named. So does "surrender", once it has had its rows."""
    tables = [_Table(None, "", [])]
    latest_type = ""
    for line in lines:
        kind, surrender, rows = tables[-1]
        if isinstance(line, Remark):
            text, named, latest_type = line.text, heading_in(line.text), ""
        elif line.type not in ("", latest_type):
            text, named, latest_type = line.type, kind_in(line.type), line.type
        else:
            rows.append(line)
            continue
        if mentions_surrender(text):
            surrender = text
        elif named and surrender:  # "Surrender" and then "Pairs" are one heading
            surrender = "" if rows else f"surrender {named}"
        tables.append(_Table(named or kind, surrender, [] if isinstance(line, Remark) else [line]))
    return tables


def _hands(table: _Table) -> Iterator[_Hand]:
    lists_surrenders = _lists_surrenders(table)
    labels = {take_kind(letter_first(take_surrender(line.label)[1])) for line in table.lines}
    counts_past_21 = (None, "21") in labels and (None, "33") not in labels
    for line in table.lines:
        marked, written = take_surrender(line.label)
        label = letter_first(written)
        says_so = lists_surrenders or (marked and not _has_other_plays(line))
        if says_so or _only_surrenders(line, table.kind):
            yield _Hand(line, label, _kind_of_surrender(line, written, table), is_surrender=True)
        else:  # elsewhere "22" is a pair of twos
            is_bust = label == "22" and counts_past_21 and table.kind != "pair"
            section = "hard" if marked and not line.type else table.kind
            yield _Hand(line, "bust" if is_bust else label, section, is_surrender=False)


def _lists_surrenders(table: _Table) -> bool:
    """A title may mention surrender too, so the cells must bear the heading out."""
    return bool(table.surrender_heading) and not any(
        _has_other_plays(line) or _splits_aces(line, table.kind) for line in table.lines
    )


def _has_other_plays(line: HandLine) -> bool:
    return any(actions_in(code) and not is_surrender(code) for _, code in line.codes)


def _pair_in(line: HandLine, section: Kind | None) -> int | None:
    with suppress(Unreadable):
        rows = rows_in(letter_first(line.label), section)
        return next((row.number for row in reversed(rows) if row.kind == "pair"), None)
    return None


def _splits_aces(line: HandLine, section: Kind | None) -> bool:
    """Nobody surrenders two aces, so a yes for them is an answer about splitting."""
    return _pair_in(line, section) == ACE and any(answer_in(code) for _, code in line.codes)


def _only_surrenders(line: HandLine, section: Kind | None) -> bool:
    """Surrenders among blanks or noes can mean only one thing, whatever their heading."""
    plays = [code for _, code in line.codes if not is_blank(code)]
    if not _pair_in(line, section):  # for a pair, a no is a play: do not split
        plays = [code for code in plays if answer_in(code) is not False]
    return 0 < len(plays) < len(line.codes) and all(map(is_surrender, plays))


def _kind_of_surrender(line: HandLine, label: str, table: _Table) -> Kind:
    """A bare total is hard, unless its own type or heading says otherwise."""
    plural = re.fullmatch(r"(?:\d+s? ?- ?)?(1[2-9])s", label)  # as in "Surrender 16s"
    if plural and any(is_surrender(code) or answer_in(code) for _, code in line.codes):
        raise _either(line, f"hard {plural[1]}", f"soft {plural[1]}")
    heading = take_surrender(table.surrender_heading)[1]
    if kind := kind_in(line.type) or bare_kind(heading):
        return kind
    is_among_pairs = "pair" in heading if table.surrender_heading else table.kind == "pair"
    if is_among_pairs and label.isdecimal() and card_in(label):
        raise _either(line, f"hard {label}", f"pair {label}")
    return "hard"


def _either(line: HandLine, one: str, other: str) -> Unreadable:
    cause = f"the row {line.label!r} could be {one} or {other}, so write which"
    return Unreadable(cause, line.place)


def _aces_called_12(hands: list[_Hand]) -> list[_Hand]:
    """Sixes and aces both total 12. The aces are marked as soft, or else are out of sequence."""
    pairs = [hand for hand in hands if hand.pair_number]
    twelves = [hand for hand in pairs if hand.pair_number == "12"]
    if len({hand.line.is_soft for hand in twelves}) > 1:
        return [hand for hand in twelves if hand.line.is_soft]
    runs = [(number, list(run)) for number, run in groupby(pairs, lambda hand: hand.pair_number)]
    numbers = [number for number, _ in runs]
    in_sequence = re.search(r"\b(8|10) 12 14\b|\b14 12 (8|10)\b", " ".join(numbers))
    if numbers.count("12") != 2 or not in_sequence:
        return []
    return [hand for number, run in (runs[0], runs[-1]) if number == "12" for hand in run]


def _chart_of(entries: list[_Entry], name: str, rules: Rules | None) -> Chart:
    apart = _with_needed_asides([entry for entry in entries if entry.is_surrender])
    main = _with_needed_asides([entry for entry in entries if not entry.is_surrender])
    plays = _agreed(main, lambda entry: play_in(entry.code, entry.row, rules)[0])
    may_split = rules is not None and rules.splits > 0
    _check_complete(plays, entries, may_split=may_split)
    implied = _IMPLIED if may_split else _IMPLIED | dict.fromkeys(_PAIRS, ())
    plays = {(row, upcard): play for row, play in implied.items() for upcard in VALUES} | plays
    _agreed(apart, lambda entry: surrenders(entry.code))
    plays |= {_cell(entry): _with_surrender(entry, plays) for entry in apart}
    notes = {
        _cell(entry): f"{entry.row} v {value_name(entry.upcard)} is a bare {entry.code!r}, "
        "so it stands where that is not legal."
        for entry in main
        if play_in(entry.code, entry.row, rules)[1]
    }
    return Chart(plays, name, list(notes.values()))


def _check_remarks(remarks: list[Remark], chart: Chart) -> None:
    """Prose is not read, so it must not be the only place that says when to surrender."""
    if any(SURRENDER in play for play in chart.cells.values()):
        return
    is_about_surrender = False
    for place, text in remarks:
        is_about_surrender |= mentions_surrender(text)
        if is_about_surrender and re.search(_TOTAL_AGAINST_UPCARD, tidy(text)):
            cause = f"{text[:80]!r} says when to surrender in words, so write it as a row of codes"
            raise Unreadable(cause, place)


def _cell(entry: _Entry) -> Cell:
    return entry.row, entry.upcard


def _against(row: HandRow, upcard: int) -> str:
    return f"{row} against upcard {value_name(upcard)}"


def _with_needed_asides(entries: list[_Entry]) -> list[_Entry]:
    given = {entry.row for entry in entries if not entry.is_aside}
    return [e for e in entries if not e.is_aside or (e.code and e.row not in given)]


def _agreed(entries: list[_Entry], read: Callable[[_Entry], Meaning]) -> dict[Cell, Meaning]:
    """What each cell means, provided that all of its entries say the same."""
    firsts: dict[Cell, tuple[Meaning, _Entry]] = {}
    for entry in entries:
        name = _against(*_cell(entry))
        try:
            meaning = read(entry)
        except Unreadable as cause:
            raise Unreadable(f"{name}: {cause}", entry.place) from None
        agreed, first = firsts.setdefault(_cell(entry), (meaning, entry))
        if meaning != agreed:
            clash = f"is {entry.code!r}, which disagrees with {first.code!r} in {first.place}"
            raise Unreadable(f"{name} {clash}", entry.place)
    return {cell: meaning for cell, (meaning, _) in firsts.items()}


def _check_complete(
    plays: dict[Cell, Preference], entries: list[_Entry], *, may_split: bool
) -> None:
    given = {row for row, _ in plays}
    if entries and not any(entry.code for entry in entries):
        raise Unreadable(f"its hands have no codes beside them, and {COLOURS_ARE_NOT_READ}")
    if {row.kind for row in given} == {"hard"}:
        needed = "soft totals and pairs" if may_split else "soft totals"
        raise Unreadable(f"it has only hard rows, and a chart needs {needed} as well")
    blank = {e.row: e.place for e in entries if e.is_aside and not e.is_surrender}
    # A blank row is unfinished, which is not the same as left out.
    implied = _IMPLIED.keys() - blank.keys()
    missing = [row for row in ROWS if row not in given | implied]
    if missing := [row for row in missing if may_split or row.kind != "pair"]:
        names = ", ".join(map(str, missing[:_NAMED_AT_MOST]))
        rest = f" and {len(missing) - _NAMED_AT_MOST} more" if missing[_NAMED_AT_MOST:] else ""
        why = ", and these rules let a pair be split" if missing[0].kind == "pair" else ""
        raise Unreadable(f"a row is missing for {names}{rest}{why}", blank.get(missing[0], ""))
    for cell in ((row, upcard) for row in sorted(given) for upcard in VALUES):
        if cell not in plays:
            raise Unreadable(f"a play is missing for {_against(*cell)}")


def _with_surrender(entry: _Entry, plays: dict[Cell, Preference]) -> Preference:
    """The cell's play once a surrender listed apart, or a refusal to, is put before it."""
    play = plays.get(_cell(entry), (HIT,))
    total, soft = entry.row.total
    as_total = HandRow("soft" if soft else "hard", total)
    effective = play or plays.get((as_total, entry.upcard), (HIT,))
    others = tuple(action for action in effective if action is not SURRENDER)
    gives_up, fallback = surrenders(entry.code), actions_in(entry.code)[1:]
    declines = not gives_up and not is_blank(entry.code)
    if (declines and SURRENDER in play) or not set(fallback) <= set(others):
        cause = f"is {entry.code!r}, which disagrees with the hand's other row"
        raise Unreadable(f"{_against(*_cell(entry))} {cause}", entry.place)
    if gives_up:
        return (SURRENDER, *others)
    return others if declines and SURRENDER in effective else play
