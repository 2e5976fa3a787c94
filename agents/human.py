"""A person at the terminal."""

import sys
from collections.abc import Mapping
from typing import TypeVar

from pitboss.agents.agent import Agent
from pitboss.agents.scripted import ACTION_WORDS
from pitboss.table.errors import PlayerLeft
from pitboss.table.hands import Hand
from pitboss.table.messages import BetRequest, InsuranceRequest, Question, Turn
from pitboss.table.spots import Action, in_order

T = TypeVar("T")

_KEYS = dict(zip(Action, "hsdpr", strict=True))
_YES_OR_NO = {"y": True, "yes": True, "insure": True, "n": False, "no": False}


class Human(Agent):
    """Prompts on standard error. Reading blocks the event loop: the table waits in any case."""

    async def decide(self, turn: Turn) -> Action:
        words = ACTION_WORDS | {key: action for action, key in _KEYS.items()}
        answers = {word: action for word, action in words.items() if action in turn.legal}
        menu = ", ".join(f"{action} ({_KEYS[action]})" for action in in_order(turn.legal))
        return _choose(turn, _situation(turn), answers, menu)

    async def insure(self, request: InsuranceRequest) -> bool:
        situation = f"you hold {_shown(request.hand)}. The dealer shows an ace. Insure?"
        return _choose(request, situation, _YES_OR_NO, "yes (y), no (n)")

    async def bet(self, request: BetRequest) -> int:
        least, most, usual = request.least, request.most, request.hold(1)
        answers = {str(bet): bet for bet in range(least, most + 1)} | {"": usual}
        menu = f"a whole number from {least} to {most} (Enter for {usual})"
        return _choose(request, "place your bet.", answers, menu)


def _shown(hand: Hand) -> str:
    return f"{hand} = {'soft ' if hand.soft else ''}{hand.total}"


def _situation(turn: Turn) -> str:
    text = f"you hold {_shown(turn.hand)}."
    if turn.upcard and turn.seat:
        return f"{text} The dealer shows {turn.upcard}."
    return f"{text} Against you: {', '.join(str(hand.total) for hand in turn.others)}."


def _choose(question: Question, situation: str, answers: Mapping[str, T], menu: str) -> T:
    who = f"Player {question.seat}" if question.seat else "Dealer"
    print(f"{who}, {situation}", file=sys.stderr)
    while True:
        print(f"{menu} or quit (q)? ", end="", file=sys.stderr, flush=True)
        typed = _read_line()
        if typed in ("q", "quit"):
            raise PlayerLeft(f"{who} left the table.")
        if typed in answers:
            return answers[typed]
        print(f"{typed!r} is not one of the choices.", file=sys.stderr)


def _read_line() -> str:
    try:
        typed = input()
    except UnicodeDecodeError:
        return "?"
    except EOFError:
        print(file=sys.stderr)
        return "quit"
    if not sys.stdin.isatty():
        print(typed, file=sys.stderr)  # a terminal would have echoed it and ended the line
    return typed.strip().lower()
