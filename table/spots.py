"""What a strategy is shown, and what it may answer."""

import inspect
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from pitboss.table.cards import value_name
from pitboss.table.errors import Foul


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
ACTION_WORDS = {action.value: action for action in Action} | {"stick": STAND, "stay": STAND}


@dataclass(frozen=True, slots=True)
class Spot:
    """All that a strategy sees. `pair` and `upcard` are card values, with 11 for an ace."""

    total: int
    soft: bool = False
    pair: int | None = None
    upcard: int | None = None
    legal: frozenset[Action] = HIT_OR_STAND
    to_beat: int | None = None

    def __str__(self) -> str:
        hand = f"{'soft' if self.soft else 'hard'} {self.total}"
        if self.pair:
            hand = f"pair {value_name(self.pair)}"
        if self.to_beat:
            return f"{hand} with {self.to_beat} to beat"
        return f"{hand} v {value_name(self.upcard)}" if self.upcard else hand


@dataclass(frozen=True, slots=True)
class Rivals:
    """The other players who are still in, in a game with no dealer.

    `totals` are in the order in which they act next, and the first `to_act` of them still have
    their turn in this lap. If one of them has hit in this lap, sticking cannot end it.
    """

    totals: tuple[int, ...]
    to_act: int = 0
    have_hit: bool = False


Strategy = Callable[[Spot], Action]
RivalsStrategy = Callable[[Spot, Rivals], Action]
UsersStrategy = Callable[[Spot], str]  # whose answers are not yet checked


def without(spot: Spot, *actions: Action) -> Spot:
    """The same spot with fewer legal actions."""
    legal = spot.legal.difference(actions)
    return Spot(spot.total, spot.soft, spot.pair, spot.upcard, legal, spot.to_beat)


def in_order(actions: frozenset[Action]) -> list[Action]:
    return [action for action in Action if action in actions]


def action_words(stand_word: str) -> dict[str, Action]:
    """The words for actions, in lower case, in a game that has this word for standing."""
    return {stand_word.lower(): STAND} | ACTION_WORDS


def word_for(answer: str, stand_word: str) -> str:
    """An action or another answer, in a game that has this word for standing."""
    return stand_word if answer == STAND else str(answer)


def legal_action(answer: object, legal: frozenset[Action], hand: object) -> Action:
    if isinstance(answer, str):
        action = ACTION_WORDS.get(answer) or ACTION_WORDS.get(answer.lower())
        if action in legal:
            return action
    raise bad_answer(answer, f"on {hand}", f"Legal: {', '.join(in_order(legal))}.")


def bad_answer(answer: object, question: str, allowed: str) -> Foul:
    if inspect.iscoroutine(answer):
        answer.close()
        return Foul(f"answered with a coroutine {question}. Did it forget `await`?")
    shown = f'"{answer}"' if isinstance(answer, str) else reprlib.repr(answer)
    hint = " Did it forget to `return` its answer?" if answer is None else ""
    return Foul(f"answered {shown} {question}. {allowed}{hint}")
