"""What a game may put in a question of its own: options, a little text, and private facts."""

import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral, Real
from typing import Any

from pitboss.table.errors import Foul

MAX_OPTIONS = 1_000
MAX_TEXT = 1_000  # characters

Option = str | int


class Info(Mapping[str, Any]):
    """A read-only mapping that can be hashed, so that a `Spot` which holds it can be."""

    __slots__ = ("_facts",)

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self._facts = dict(facts)

    def __getitem__(self, name: str) -> Any:
        return self._facts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def __hash__(self) -> int:
        return hash(frozenset(self._facts.items()))

    def __repr__(self) -> str:
        return repr(self._facts)


NO_INFO = Info({})


def is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def key_of(option: object) -> str:
    """An answer may be in any letter case, and a number may be given as its text."""
    return str(option).casefold()


# Each of these takes what a game gave. Its `Foul` is worded to follow the game's name.


def read_options(given: Any) -> dict[Option, Any]:
    """Each option as a bot gets it, which is a plain word or number, and as the game wrote it."""
    is_ordered = isinstance(given, Iterable) and not isinstance(
        given, str | bytes | set | frozenset
    )
    written = list(islice(given, MAX_OPTIONS + 1)) if is_ordered else []
    if not 1 <= len(written) <= MAX_OPTIONS:
        raise _misuse(
            given, "the options", f"a list of 1 to {MAX_OPTIONS:,} words or whole numbers"
        )
    options = {_plain_option(option): option for option in written}
    if len(set(map(key_of, options))) < len(written):
        raise _misuse(given, "the options", "all different, in any letter case")
    return options


def _plain_option(option: Any) -> Option:
    if is_whole(option):
        return int(option)
    word = "".join(option) if isinstance(option, str) else ""
    if not (0 < len(word) <= MAX_TEXT and word.isprintable() and word == word.strip()):
        raise _misuse(option, "an option", "a word or a whole number")
    return word


def read_text(given: object, name: str) -> str:
    if not isinstance(given, str) or len(given) > MAX_TEXT:
        raise _misuse(given, f"`{name}`", f"text of up to {MAX_TEXT:,} characters")
    return "".join(given)  # a subclass of `str` could carry anything along


def read_info(given: object) -> Info:
    if given is None:
        return NO_INFO
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise _misuse(given, "`info`", 'a mapping whose keys are text, such as {"pot": 2}')
    return Info({"".join(name): _plain_fact(fact) for name, fact in given.items()})


def _plain_fact(fact: Any) -> object:
    """As JSON would carry it, so that a bot in another process gets the very same."""
    if fact is None or isinstance(fact, bool):
        return fact
    if isinstance(fact, str):
        return "".join(fact)
    if isinstance(fact, tuple):
        return tuple(map(_plain_fact, fact))
    if isinstance(fact, Real) and math.isfinite(fact):
        return int(fact) if isinstance(fact, Integral) else float(fact)
    raise _misuse(fact, "a value in `info`", "a number, text, a boolean, None or a tuple of those")


def read_flag(given: object, name: str) -> bool:
    if not isinstance(given, bool):
        raise _misuse(given, f"`{name}`", "True or False")
    return given


def _misuse(given: object, role: str, allowed: str) -> Foul:
    return Foul(f"gave {reprlib.repr(given)} as {role}, which must be {allowed}.")
