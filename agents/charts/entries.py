"""From a chart's lines to its entries: which hand each line is about, given its headings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from pitboss.agents.charts.chart import HandRow, Kind
from pitboss.agents.charts.codes import actions_in, answer_in, is_blank, is_surrender
from pitboss.agents.charts.hands import is_asked, rows_in
from pitboss.agents.charts.headings import (
    bare_kind,
    heading_in,
    kind_in,
    mentions_surrender,
    take_kind,
    take_surrender,
)
from pitboss.agents.charts.lines import HandLine, Remark
from pitboss.agents.charts.words import Unreadable, card_in
from pitboss.table.cards import ACE


class Entry(NamedTuple):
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


def entries_in(sheets: list[list[HandLine | Remark]]) -> Iterator[Entry]:
    """Leaves out only the hands that are never asked about."""
    hands = [hand for lines in sheets for table in _tables(lines) for hand in _hands(table)]
    # No card counts 14, 16 or 18, and a chart must have rows for sevens, eights and nines.
    by_total = any(re.search(r"\b1[468]\b", hand.pair_number) for hand in hands)
    aces = _aces_called_12(hands) if by_total else []
    for hand in hands:
        place, label, _, codes, is_aside = hand.line
        try:
            name = "aces" if hand in aces else hand.label
            rows = rows_in(name, hand.section, pairs_by_total=by_total)
        except Unreadable as cause:
            if is_aside:  # it holds no play of its own
                continue
            raise Unreadable(f"cannot read the row {label!r}: {cause}", place) from None
        for row in filter(is_asked, rows):
            yield from (Entry(place, row, *code, hand.is_surrender, is_aside) for code in codes)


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
    labels = {take_kind(take_surrender(line.label)[1]) for line in table.lines}
    counts_past_21 = (None, "21") in labels and (None, "33") not in labels
    for line in table.lines:
        marked, label = take_surrender(line.label)
        says_so = lists_surrenders or (marked and not _has_other_plays(line))
        if says_so or _only_surrenders(line, table.kind):
            yield _Hand(line, label, _kind_of_surrender(line, label, table), is_surrender=True)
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
        rows = rows_in(line.label, section)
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
    heading = take_surrender(table.surrender_heading)[1]
    if kind := kind_in(line.type) or bare_kind(heading):
        return kind
    is_among_pairs = "pair" in heading if table.surrender_heading else table.kind == "pair"
    if is_among_pairs and label.isdecimal() and card_in(label):
        cause = f"the row {line.label!r} could be hard {label} or pair {label}, so write which"
        raise Unreadable(cause, line.place)
    return "hard"


def _aces_called_12(hands: list[_Hand]) -> list[_Hand]:
    """Sixes and aces both total 12. The sixes are in sequence, and the aces are at one end."""
    pairs = [hand for hand in hands if hand.pair_number]
    runs = [(number, list(run)) for number, run in groupby(pairs, lambda hand: hand.pair_number)]
    numbers = [number for number, _ in runs]
    in_sequence = re.search(r"\b(8|10) 12 14\b|\b14 12 (8|10)\b", " ".join(numbers))
    if numbers.count("12") != 2 or not in_sequence:
        return []
    return [hand for number, run in (runs[0], runs[-1]) if number == "12" for hand in run]
