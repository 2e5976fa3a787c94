"""From a chart's entries to its plays. A chart is never completed by guessing."""

import re
from collections.abc import Callable
from typing import TypeVar

from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, Preference
from pitboss.agents.charts.codes import (
    COLOURS_ARE_NOT_READ,
    HIT,
    STAND,
    SURRENDER,
    actions_in,
    is_blank,
    play_in,
    surrenders,
)
from pitboss.agents.charts.entries import Entry
from pitboss.agents.charts.headings import mentions_surrender
from pitboss.agents.charts.lines import Remark
from pitboss.agents.charts.words import Unreadable, tidy
from pitboss.table.cards import VALUES, value_name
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
_NAMED_AT_MOST = 8
_TOTAL_AGAINST_UPCARD = (
    r"\b1[2-7]s?\b( ?\(.*?\))?\W*(surrenders? )?((vs?|versus|against)\b|(dealers? )?(9|10|ace)\b)"
)


def assemble(entries: list[Entry], name: str, rules: Rules) -> Chart:
    apart = _with_needed_asides([entry for entry in entries if entry.is_surrender])
    main = _with_needed_asides([entry for entry in entries if not entry.is_surrender])
    plays = _agreed(main, lambda entry: play_in(entry.code, entry.row, rules)[0])
    _check_complete(plays, entries)
    plays = {(row, upcard): play for row, play in _IMPLIED.items() for upcard in VALUES} | plays
    _agreed(apart, lambda entry: surrenders(entry.code))
    plays |= {_cell(entry): _with_surrender(entry, plays) for entry in apart}
    notes = {
        _cell(entry): f"{entry.row} v {value_name(entry.upcard)} is a bare {entry.code!r}, "
        "so it stands where that is not legal."
        for entry in main
        if play_in(entry.code, entry.row, rules)[1]
    }
    return Chart(plays, name, list(notes.values()))


def check_remarks(remarks: list[Remark], chart: Chart) -> None:
    """Prose is not read, so it must not be the only place that says when to surrender."""
    if any(SURRENDER in play for play in chart.cells.values()):
        return
    is_about_surrender = False
    for place, text in remarks:
        is_about_surrender |= mentions_surrender(text)
        if is_about_surrender and re.search(_TOTAL_AGAINST_UPCARD, tidy(text)):
            cause = f"{text[:80]!r} says when to surrender in words, so write it as a row of codes"
            raise Unreadable(cause, place)


def _cell(entry: Entry) -> Cell:
    return entry.row, entry.upcard


def _against(row: HandRow, upcard: int) -> str:
    return f"{row} against upcard {value_name(upcard)}"


def _with_needed_asides(entries: list[Entry]) -> list[Entry]:
    given = {entry.row for entry in entries if not entry.is_aside}
    return [e for e in entries if not e.is_aside or (e.code and e.row not in given)]


def _agreed(entries: list[Entry], read: Callable[[Entry], Meaning]) -> dict[Cell, Meaning]:
    """What each cell means, provided that all of its entries say the same."""
    firsts: dict[Cell, tuple[Meaning, Entry]] = {}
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


def _check_complete(plays: dict[Cell, Preference], entries: list[Entry]) -> None:
    given = {row for row, _ in plays}
    if entries and not any(entry.code for entry in entries):
        raise Unreadable(f"its hands have no codes beside them, and {COLOURS_ARE_NOT_READ}")
    if {row.kind for row in given} == {"hard"}:
        raise Unreadable("it has only hard rows, and a chart needs soft totals and pairs as well")
    blank = {e.row: e.place for e in entries if e.is_aside and not e.is_surrender}
    # A blank row is unfinished, which is not the same as left out.
    implied = _IMPLIED.keys() - blank.keys()
    if missing := [row for row in ROWS if row not in given | implied]:
        names = ", ".join(map(str, missing[:_NAMED_AT_MOST]))
        rest = f" and {len(missing) - _NAMED_AT_MOST} more" if missing[_NAMED_AT_MOST:] else ""
        raise Unreadable(f"a row is missing for {names}{rest}", blank.get(missing[0], ""))
    for cell in ((row, upcard) for row in sorted(given) for upcard in VALUES):
        if cell not in plays:
            raise Unreadable(f"a play is missing for {_against(*cell)}")


def _with_surrender(entry: Entry, plays: dict[Cell, Preference]) -> Preference:
    """The cell's play once a surrender listed apart, or a refusal to, is put before it."""
    play = plays.get(_cell(entry), (HIT,))
    total, soft = entry.row.total
    effective = play or plays.get(
        (HandRow("soft" if soft else "hard", total), entry.upcard), (HIT,)
    )
    others = tuple(action for action in effective if action is not SURRENDER)
    gives_up, fallback = surrenders(entry.code), actions_in(entry.code)[1:]
    declines = not gives_up and not is_blank(entry.code)
    if (declines and SURRENDER in play) or not set(fallback) <= set(others):
        cause = f"is {entry.code!r}, which disagrees with the hand's other row"
        raise Unreadable(f"{_against(*_cell(entry))} {cause}", entry.place)
    if gives_up:
        return (SURRENDER, *others)
    return others if declines and SURRENDER in effective else play
