"""What a strategy is shown, and what it may answer."""

import inspect
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any

from pitboss.table.cards import value_name
from pitboss.table.choices import NO_INFO, Option, is_whole, key_of
from pitboss.table.errors import Foul
from pitboss.table.hands import Hand
from pitboss.table.quick import quick


class Action(StrEnum):
    """A decision on a hand. The plain strings, such as "hit", do as well."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"

    def __repr__(self) -> str:
        return f"Action.{self.name}"


HIT, STAND = Action.HIT, Action.STAND  # for hot paths: an enum is slow to look into
HIT_OR_STAND = frozenset({HIT, STAND})
# A set of actions, or for a game's own choice a tuple of its options, in the game's order.
Legal = frozenset[Action] | tuple[Any, ...]
ACTION_WORDS = {action.value: action for action in Action} | {"stick": STAND, "stay": STAND}

_LONGEST_SHOWN = 60  # characters of a wrong answer
_LONGEST_RUN_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Spot:
    """All that a strategy sees. `pair` and `upcard` are card values, with 11 for an ace."""

    total: int
    soft: bool = False
    pair: int | None = None
    upcard: int | None = None
    legal: Legal = HIT_OR_STAND
    to_beat: int | None = None

    @property
    def question(self) -> str:
        return ""

    @property
    def info(self) -> Mapping[str, Any]:
        return NO_INFO

    def __str__(self) -> str:
        hand = f"{'soft' if self.soft else 'hard'} {self.total}"
        if self.pair:
            hand = f"pair {value_name(self.pair)}"
        if self.to_beat:
            return f"{hand} with {self.to_beat} to beat"
        return f"{hand} v {value_name(self.upcard)}" if self.upcard else hand


@dataclass(frozen=True, slots=True)
class ChoiceSpot(Spot):
    """The spot of a game's own choice. Other spots are spared these fields, to stay quick keys."""

    question: str = ""
    info: Mapping[str, Any] = field(default_factory=lambda: NO_INFO)


@dataclass(frozen=True, slots=True)
class Rivals:
    """The other players who are still in, in a game with no dealer.

    `totals` are in the order in which they act next, and the first `to_act` of them still have
    their turn in this lap. If one of them has hit in this lap, sticking cannot end it.
    """

    totals: tuple[int, ...]
    to_act: int = 0
    have_hit: bool = False


_new_rivals = quick(Rivals)
Strategy = Callable[[Spot], Action]
RivalsStrategy = Callable[[Spot, Rivals], Action]
UsersStrategy = Callable[[Spot], Option]  # whose answers are not yet checked


def rivals_among(others: tuple[Hand, ...], seat: int, have_hit: bool, target: float) -> Rivals:
    """`others` are the hands of all the other seats, in order."""
    later = [hand.total for hand in others[seat - 1 :] if hand.total <= target]
    earlier = [hand.total for hand in others[: seat - 1] if hand.total <= target]
    return _new_rivals((*later, *earlier), len(later), have_hit)


def without(spot: Spot, *actions: Action) -> Spot:
    """The same spot with fewer legal actions."""
    legal = frozenset(spot.legal).difference(actions)
    return Spot(spot.total, spot.soft, spot.pair, spot.upcard, legal, spot.to_beat)


def in_order(legal: Legal) -> list[Any]:
    return list(legal) if isinstance(legal, tuple) else [it for it in Action if it in legal]


def action_words(stand_word: str) -> dict[str, Action]:
    """The words for actions, in lower case, in a game that has this word for standing."""
    return {stand_word.lower(): STAND} | ACTION_WORDS


def word_for(answer: Option, stand_word: str) -> str:
    """An action or another answer, in a game that has this word for standing."""
    return stand_word if answer == STAND else str(answer)


def legal_action(answer: object, legal: Legal, hand: object) -> Any:
    """The action or the option that the answer names. Raises `Foul` if it names none."""
    if isinstance(legal, tuple):
        return _legal_option(answer, legal, hand)
    if isinstance(answer, str):
        action = ACTION_WORDS.get(answer) or ACTION_WORDS.get(answer.lower())
        if action in legal:
            return action
    raise bad_answer(answer, f"on {hand}", f"Legal: {', '.join(in_order(legal))}.")


def _legal_option(answer: object, options: tuple[Option, ...], hand: object) -> Option:
    if isinstance(answer, float) and answer.is_integer():  # as some languages write any number
        answer = int(answer)
    if isinstance(answer, str) or is_whole(answer):
        by_key, key = _by_key(options), key_of(answer)
        for word in (key, ACTION_WORDS.get(key)):
            if word in by_key:
                return by_key[word]
    raise bad_answer(answer, f"on {str(hand) or 'no cards'}", f"Legal: {menu_of(options)}.")


@lru_cache(maxsize=256)
def _by_key(options: tuple[Option, ...]) -> dict[str | None, Option]:
    return {key_of(option): option for option in options}


def menu_of(options: Sequence[Option]) -> str:
    """The options in words. A long run of whole numbers is given by its ends."""
    first = options[0]
    is_long_run = isinstance(first, int) and len(options) > _LONGEST_RUN_SHOWN
    if is_long_run and list(options) == list(range(int(first), int(first) + len(options))):
        return f"a whole number from {first} to {options[-1]}"
    return ", ".join(map(str, options))


def bad_answer(answer: object, question: str, allowed: str) -> Foul:
    if inspect.iscoroutine(answer):
        answer.close()
        return Foul(f"answered with a coroutine {question}. Did it forget `await`?")
    shown = reprlib.repr(answer)
    if isinstance(answer, str):
        shown = f'"{answer[:_LONGEST_SHOWN]}{"..." if answer[_LONGEST_SHOWN:] else ""}"'
    hint = " Did it forget to `return` its answer?" if answer is None else ""
    return Foul(f"answered {shown} {question}. {allowed}{hint}")
