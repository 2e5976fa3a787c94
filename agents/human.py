"""A person at the terminal."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from pitboss.agents.agent import Agent
from pitboss.table.choices import MAX_TEXT, Option, key_of
from pitboss.table.errors import PlayerLeft
from pitboss.table.hands import Hand
from pitboss.table.messages import Message, RoundStarted, Said, seat_title
from pitboss.table.questions import BetRequest, InsuranceRequest, Question, SpeechRequest, Turn
from pitboss.table.records import one_line, particulars_of
from pitboss.table.spots import Action, action_words, in_order, menu_of, word_for

T = TypeVar("T")

_KEYS = dict(zip(Action, "hsdpr", strict=True))
_END_OF_INPUT = "\n"  # which no option can be
_YES_OR_NO = {"y": True, "yes": True, "insure": True, "n": False, "no": False}


class Aside(NamedTuple):
    """Something that a person may ask for at the prompt, before answering."""

    name: str
    tell: Callable[[], None]


class Prompter:
    """Talks on standard error. Reading blocks the event loop, and so stops the bots' clocks too."""

    def say(self, text: str) -> None:
        print(text, file=sys.stderr)

    def ask(self, prompt: str) -> str:
        """Raises `EOFError` at the end of the input."""
        print(prompt, end="", file=sys.stderr, flush=True)
        try:
            typed = input()
        except EOFError:
            self.say("")
            raise
        if not sys.stdin.isatty():
            self.say(typed)  # a terminal would have echoed it and ended the line
        return typed


class Human(Agent):
    """`asides` gives what else may be typed at a question, by its key."""

    def __init__(
        self,
        stand_word: str,
        prompter: Prompter | None = None,
        asides: Callable[[Question], Mapping[str, Aside]] = lambda _question: {},
    ) -> None:
        self._stand_word = stand_word
        self._prompter = prompter or Prompter()
        self._asides = asides
        self._unheard: list[Said] = []

    async def observe(self, message: Message) -> None:
        """Talk waits for the prompt, since the log may be off or shared with other people."""
        if isinstance(message, Said):
            self._unheard.append(message)
        elif isinstance(message, RoundStarted):
            self._unheard.clear()

    async def decide(self, turn: Turn) -> Option:
        if isinstance(turn.legal, tuple):
            options: dict[str, Option] = {key_of(option): option for option in turn.legal}
            if "stand" in options:
                options = dict.fromkeys(("stick", "stay"), options["stand"]) | options
            situation = f"{_situation(turn)}{_particulars(turn)}"
            return self._choose(turn, situation, options, menu_of(turn.legal))
        names = {action: word_for(action, self._stand_word) for action in turn.legal}
        words = action_words(self._stand_word) | {key: action for action, key in _KEYS.items()}
        answers = {word: action for word, action in words.items() if action in turn.legal}
        menu = ", ".join(f"{names[action]} ({_KEYS[action]})" for action in in_order(turn.legal))
        return self._choose(turn, _situation(turn), answers, menu)

    async def insure(self, request: InsuranceRequest) -> bool:
        situation = f"you hold {_shown(request.hand)}. The dealer shows an ace. Insure?"
        return self._choose(request, situation, _YES_OR_NO, "yes (y), no (n)")

    async def bet(self, request: BetRequest) -> int:
        least, most, usual = request.least, request.most, request.hold(1)
        answers = {str(bet): bet for bet in range(least, most + 1)} | {"": usual}
        menu = f"a whole number from {least} to {most} (Enter for {usual})"
        return self._choose(request, "place your bet.", answers, menu)

    async def speak(self, request: SpeechRequest) -> str:
        hearers = "everyone" if request.to is None else ", ".join(map(_name, request.to))
        self._address(request, f"you hold {_shown(request.hand)}.{_particulars(request)}")
        while True:
            try:
                text = self._prompter.ask(f"Say to {hearers} (Enter for nothing): ").strip()
            except UnicodeDecodeError:
                self._prompter.say("That could not be read as text.")
                continue
            except EOFError:
                raise PlayerLeft(f"{_name(request.seat)} left the table.") from None
            if len(text) <= MAX_TEXT:
                return text
            self._prompter.say(f"That is over {MAX_TEXT:,} characters.")

    def _address(self, question: Question, situation: str) -> None:
        for said in self._unheard:
            if said.seat != question.seat:
                self._prompter.say(f'{_name(said.seat)} said: "{one_line(said.text)}"')
        self._unheard.clear()
        self._prompter.say(f"{_name(question.seat)}, {situation}")

    def _choose(self, question: Question, situation: str, answers: Mapping[str, T], menu: str) -> T:
        asides = self._asides(question)
        menu += "".join(f", {aside.name} ({key})" for key, aside in asides.items())
        asides = {**asides, **{aside.name: aside for aside in asides.values()}}
        self._address(question, situation)
        leave = "Ctrl-D" if "q" in answers else "q"  # a game may have taken that letter
        while (typed := self._read(f"{menu} or quit ({leave})? ")) not in answers:
            if typed in ("q", "quit", _END_OF_INPUT):
                raise PlayerLeft(f"{_name(question.seat)} left the table.")
            if typed in asides:
                asides[typed].tell()
            else:
                self._prompter.say(f"{typed!r} is not one of the choices.")
        return answers[typed]

    def _read(self, prompt: str) -> str:
        try:
            return self._prompter.ask(prompt).strip().casefold()
        except UnicodeDecodeError:
            return "\N{REPLACEMENT CHARACTER}"
        except EOFError:
            return _END_OF_INPUT


def _name(seat: int | None) -> str:
    return "The table" if seat is None else seat_title(seat)


def _particulars(asked: Turn | SpeechRequest) -> str:
    text = particulars_of(asked)
    return f" {text}" if text else ""


def _shown(hand: Hand) -> str:
    if not hand.cards:
        return "no cards"
    return f"{hand} = {'soft ' if hand.soft else ''}{hand.total}"


def _total(hand: Hand) -> str:
    return f"{hand.total} (bust)" if hand.bust else str(hand.total)


def _situation(turn: Turn) -> str:
    text = f"you hold {_shown(turn.hand)}."
    if turn.upcard and turn.seat:
        text += f" The dealer shows {turn.upcard}."
    elif any(hand.cards for hand in turn.others):
        text += f" Against you: {', '.join(map(_total, turn.others))}."
    return text
