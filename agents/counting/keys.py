"""Checks each key of a count as people type it, and gives its value in one plain form."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from pitboss.agents.charts.codes import actions_in
from pitboss.agents.charts.words import Unreadable, card_in, is_asked, rows_in, tidy, upcard_in
from pitboss.agents.counting.counter import MAX_TAG
from pitboss.agents.counting.plays import MAX_INDEX, Deviation, play_for, row_for, spelled
from pitboss.agents.counting.scale import DECK_STEPS, ROUNDINGS
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.table.cards import VALUES, value_name
from pitboss.table.errors import InputError
from pitboss.table.money import MAX_BET
from pitboss.table.spots import Action

_PLAY = re.compile(
    r"(?P<hand>.+?) ?(?:versus|against|vs?\.?) ?(?P<upcard>\w+) ?[:,= ] ?(?P<action>[a-z ]+?) ?"
    r"(?:(?P<below>below|under|<)|at|from|>=|≥|@)? ?(?P<index>[-+]? ?\d[\d.,]*)(?(below)|\+?)"
)
_A_PLAY = '"hard 16 v 10: stand 0" or "hard 17 v A: surrender below 2"'


def checked(given: Mapping[str, object]) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        try:
            values[key] = READERS[key](value)
        except Unreadable as cause:
            raise InputError(f"{key}: {cause}.") from None
    return values


def _number(value: Any, least: int, most: int, step: float = 1, what: str = "") -> Any:
    with suppress(TypeError, ValueError, OverflowError):
        number = float(re.sub(r"^([-+]) ", r"\1", tidy(value)) if isinstance(value, str) else value)
        if not isinstance(value, bool) and least <= number <= most and number % step == 0:
            return number if number % 1 else int(number)
    kind = "a whole number" if step == 1 else "a whole number or a half"
    raise Unreadable(f"{what}must be {kind} from {least:,} to {most:,}, not {value!r}")


_index = partial(_number, least=-MAX_INDEX, most=MAX_INDEX)
_halves = partial(_number, least=-MAX_TAG, most=MAX_TAG, step=0.5)


def _word(choices: Collection[str], value: object) -> str:
    word = tidy(str(value))
    if word not in choices:
        raise Unreadable(f"must be one of {', '.join(choices)}, not {value!r}")
    return word


def _system(value: object) -> str:
    """Also as the books have them, such as "Hi-Opt II"."""
    name = re.sub(r"[- _]|^wongs?|count$", "", tidy(str(value)))
    name = re.sub("i+$", lambda numeral: str(len(numeral[0])), name)
    return name if name in SYSTEMS else _word(SYSTEMS, value)


def _table(value: object, example: str) -> Iterable[tuple[Any, Any]]:
    if not isinstance(value, Mapping) or not value:
        raise Unreadable(f"must be a table such as {example}, not {value!r}")
    for key in value:
        if tidy(str(key)) in (*READERS, "rules"):
            raise Unreadable(f"{key} is inside this table. Move it above the table's heading")
    return value.items()


def _tags(value: object) -> dict[int, float]:
    tags: dict[int, float] = {}
    for name, written in _table(value, "{ 5 = 1, A = -1 }"):
        card = card_in(tidy(str(name)))
        if card is None:
            raise Unreadable(f"{name!r} is not a card. Allowed: 2 to 10, T, J, Q, K, A")
        tag = _halves(written, what=f"the tag of {name} ")
        if tags.setdefault(card, tag) != tag:
            raise Unreadable(f"{value_name(card)} has two tags, {tags[card]} and {tag}")
    return {card: tags.get(card, 0) for card in VALUES}


def read_bets(pairs: Iterable[tuple[object, object]]) -> dict[int, int]:
    bets: dict[int, int] = {}
    for name, written in pairs:
        count = _index(name, what="each count ")
        if isinstance(written, Mapping):  # which is how TOML reads a key such as 2.5
            raise Unreadable(f"each count must be whole, not {name}.{next(iter(written), '')}")
        bet = _number(written, 0, MAX_BET, what=f"the bet at {name} ")
        if bets.setdefault(count, bet) != bet:
            raise Unreadable(f"the count {count} has two bets, {bets[count]} and {bet}")
    return dict(sorted(bets.items()))


def _insure(value: object) -> object:
    if tidy(str(value)) in ("false", "never", "no"):
        return False
    return _index(value, what="unless it is false, it ")


def _plays(value: object) -> tuple[Deviation, ...]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise Unreadable(f'must be a list such as ["hard 16 v 10: stand 0"], not {value!r}')
    plays: dict[object, Deviation] = {}
    for written in value:
        try:
            read = [written] if isinstance(written, Deviation) else _play(written)
        except Unreadable as cause:
            raise Unreadable(f"in {written!r}, {cause}") from None
        for play in read:
            other = plays.setdefault((row_for(play), play.upcard, play.action, play.unless), play)
            if spelled(other) != spelled(play):
                raise Unreadable(f'"{spelled(other)}" and "{spelled(play)}" disagree')
    return tuple(plays.values())


def _play(written: object) -> list[Deviation]:
    """There are several if the hand is a range, such as 13-14."""
    match = _PLAY.fullmatch(tidy(written)) if isinstance(written, str) else None
    if not match:
        raise Unreadable(f"there is no play such as {_A_PLAY}")
    rows, upcard = rows_in(match["hand"], None), upcard_in(match["upcard"])
    actions = actions_in(match["action"])
    if not rows or not all(map(is_asked, rows)):
        raise Unreadable(f"nobody is asked about {match['hand']}")
    if upcard is None:
        raise Unreadable(f"{match['upcard']!r} is not an upcard")
    if actions == (Action.HIT,):
        raise Unreadable('a hit has no index. Give that of the other play, as in "stand -1"')
    if len(actions) != 1:
        raise Unreadable(f"{match['action']!r} is not stand, double, split or surrender")
    if actions == (Action.SPLIT,) and rows[0].kind != "pair":
        raise Unreadable('only a pair can be split. Write the hand as in "pair 8" or "8,8"')
    index = _index(match["index"], what="the index ")
    return [play_for(row, upcard, actions[0], index, bool(match["below"])) for row in rows]


READERS: dict[str, Callable[[Any], object]] = {
    "system": _system,
    "tags": _tags,
    "count": partial(_word, ("true", "running")),
    "start": partial(_number, least=-MAX_INDEX, most=MAX_INDEX, step=0.5),
    "decks": partial(_word, DECK_STEPS),
    "rounding": partial(_word, ROUNDINGS),
    "ace_side_count": _halves,
    "insure": _insure,
    "bets": lambda value: read_bets(_table(value, "{ 0 = 1, 2 = 4, 4 = 12 }")),
    "plays": _plays,
}
