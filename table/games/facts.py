"""Checks the facts that a user's `Game` class sets, and words any mistake of that game's."""

import inspect
import re
import reprlib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from pitboss.table.cards import DECK, MAX_DECKS, parse_deck, read_card
from pitboss.table.choices import MAX_OPTIONS, is_whole, read_options
from pitboss.table.errors import Foul, GameError, InputError
from pitboss.table.games.game import MAX_SEATS, Game
from pitboss.table.scoring import MAX_SHOE, MAX_VALUE
from pitboss.table.spots import ACTION_WORDS, STAND

SourceLine = tuple[str, int]  # a file, and a line in it
_Rule = tuple[str, str, Callable[[Any], object]]  # a fact, what it must be, and the test of that


def check_facts(kind: type[Game], taken: Collection[str]) -> None:
    """`taken` are the names of the built-in games."""
    if kind.play is Game.play:
        raise game_error(kind, "has no `def play(self)`.")
    for fact, allowed, is_allowed in (*_of_the_table(kind, taken), *_of_the_cards(kind)):
        value = getattr(kind, fact)
        with suppress(Foul, InputError):
            if is_allowed(value):
                continue
        deed = f"has {reprlib.repr(value)} as its `{fact}`, which must be {allowed}."
        raise game_error(kind, deed, line_of_fact(kind, fact))


def _of_the_table(kind: type[Game], taken: Collection[str]) -> list[_Rule]:
    least, most = (1, MAX_SEATS) if kind.default_dealer else (2, 6)

    def is_counts(counts: object) -> bool:
        if not isinstance(counts, range) or counts.step != 1 or not counts:
            return False
        return least <= counts[0] <= counts[-1] <= most

    def is_stand_word(word: Any) -> bool:
        return _is_text(word) and ACTION_WORDS.get(word.lower(), STAND) is STAND

    def is_actions(actions: object) -> object:
        return actions is None or (isinstance(actions, Collection) and read_options(actions))

    return [
        ("name", "text, and no built-in game's", lambda v: _is_text(v) and v.lower() not in taken),
        ("default_player", "a SPEC", _is_text),
        ("default_dealer", "a SPEC or None", lambda v: v is None or _is_text(v)),
        ("player_counts", f"a range within range({least}, {most + 1})", is_counts),
        (
            "default_players",
            "in `player_counts`",
            lambda v: is_whole(v) and v in kind.player_counts,
        ),
        ("stakes", "True or False", _is_flag),
        ("stand_word", "a word, and no other action's", is_stand_word),
        ("actions", f"a list of 1 to {MAX_OPTIONS:,} different words or whole numbers", is_actions),
    ]


def _of_the_cards(kind: type[Game]) -> list[_Rule]:
    def size(deck: Any) -> int:
        return len(DECK if deck is None else parse_deck(deck))

    def is_decks(decks: Any) -> bool:
        most = MAX_DECKS if kind.deck is None else MAX_SHOE
        return type(decks) is int and 1 <= decks <= most

    def is_deck(deck: object) -> bool:
        return 2 <= size(deck) * kind.decks <= MAX_SHOE

    def is_values(values: object) -> bool:
        if not isinstance(values, Mapping):
            return values is None
        named_once = len({read_card(str(name)) for name in values}) == len(values)
        return named_once and all(is_whole(it) and abs(it) <= MAX_VALUE for it in values.values())

    def is_endless(endless: object) -> bool:
        return _is_flag(endless) and not (endless and kind.whole_shoe)

    decks = f"from 1 to {MAX_DECKS}" if kind.deck is None else "a whole number above 0"
    return [
        ("decks", decks, is_decks),
        ("deck", f'cards such as "JS QS K", for a shoe of 2 to {MAX_SHOE:,}', is_deck),
        ("whole_shoe", "True or False", _is_flag),
        ("endless", "True or False, and False beside `whole_shoe`", is_endless),
        ("values", f'whole numbers within ±{MAX_VALUE:,}, as in {{"J": 1, "JH": 2}}', is_values),
        (
            "target",
            "a whole number above 0, or None",
            lambda v: v is None or (is_whole(v) and v > 0),
        ),
        ("aces_drop", "True or False", _is_flag),
    ]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.strip() != "" and value.isprintable()


def _is_flag(value: object) -> bool:
    return type(value) is bool


def line_of_fact(kind: type[Game], fact: str) -> SourceLine | None:
    """Where the fact is set, if the game's source can be had."""
    owner = next(base for base in kind.__mro__ if fact in vars(base))
    with suppress(OSError, TypeError):
        lines, first = inspect.getsourcelines(kind if owner is Game else owner)
        found = (n for n, line in enumerate(lines) if re.match(rf"\s*{fact}\s*[:=]", line))
        return _file_of(kind if owner is Game else owner), first + next(found, 0)
    return None


def game_error(
    kind: type[Game], deed: str, place: SourceLine | None = None, trace: str = ""
) -> GameError:
    where = f"{place[0]}, line {place[1]}" if place else _file_of(kind)
    return GameError(f"{where}: the game {kind.__name__} {deed}\n{trace}".rstrip())


def _file_of(kind: type) -> str:
    try:
        return inspect.getfile(kind)
    except (OSError, TypeError):  # as in a notebook
        return kind.__module__
