"""The questions that the table puts to one seat, and that seat's answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from numbers import Real
from typing import Any

from pitboss.table.cards import Card
from pitboss.table.choices import MAX_TEXT, NO_INFO, Option
from pitboss.table.errors import InputError
from pitboss.table.hands import Hand
from pitboss.table.messages import (
    NOT_IN_JSON,
    Message,
)
from pitboss.table.money import MAX_BET
from pitboss.table.quick import quick
from pitboss.table.rules import Rules
from pitboss.table.sample_turns import choice, showdown_turn, turn_against_a_dealer, turn_in
from pitboss.table.spots import (
    HIT_OR_STAND,
    Action,
    ChoiceSpot,
    Legal,
    Rivals,
    Spot,
    bad_answer,
    in_order,
    legal_action,
)

# There are few spots, and finding one is several times quicker than making it.
_spot = cache(Spot)


@dataclass(frozen=True, slots=True, kw_only=True)
class Question(Message):
    """A message that one seat alone gets, and must answer under the same number."""

    seat: int = 1
    number: int = 1

    def accept(self, answer: object) -> Any:
        """The answer in its proper type. Raises `Foul` if it is not legal."""
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Turn(Question):
    """A hand to decide on. `others` holds the other players' face-up cards, in seat order."""

    hand: Hand
    legal: Legal = HIT_OR_STAND
    upcard: Card | None = None
    others: tuple[Hand, ...] = ()
    to_beat: int | None = None
    rivals: Rivals | None = None  # in a game with no dealer
    # These two come with a game's own choice, and only then are they in its JSON.
    question: str = field(default="", metadata=NOT_IN_JSON)
    info: Mapping[str, Any] = field(default_factory=lambda: NO_INFO, metadata=NOT_IN_JSON)

    @classmethod
    def of(
        cls,
        cards: str,
        upcard: str | int | None = None,
        rules: str | Rules | None = None,
        *,
        others: Sequence[str] | None = None,
        seat: int | None = None,
        have_hit: bool = False,
        to_beat: int | None = None,
        game: type | None = None,
        legal: Iterable[Option] | None = None,
        question: str = "",
        info: Mapping[str, Any] | None = None,
    ) -> Turn:
        """The question that this hand would get, for a test.

        `rules` make it casino's. `others`, the other seats' cards in order, make it showdown's, and
        `to_beat` makes it that of duel's dealer. `game` makes it that `Game` class's, and `legal`
        makes it a choice, which may have a `question` and `info`.
        """
        if game is not None:
            if rules is not None:
                raise InputError("`rules` are casino's, and cannot go with a `game`.")
            facts = turn_in(game, cards, upcard, others, seat, have_hit)
            facts["to_beat"] = to_beat
        elif others is not None:
            if (upcard, rules, to_beat) != (None, None, None):
                raise InputError("`others` are for showdown, with no upcard, rules or to_beat.")
            facts = showdown_turn(cards, others, 1 if seat is None else seat, have_hit)
        elif seat is not None or have_hit:
            raise InputError("`seat` and `have_hit` are for showdown, so give the `others` too.")
        else:
            facts = turn_against_a_dealer(cards, upcard, rules, to_beat)
        return cls(**facts | choice(legal, question, info))

    @property
    def is_choice(self) -> bool:
        """Whether its options are a game's own."""
        return type(self.legal) is tuple

    @property
    def spot(self) -> Spot:
        hand, legal, card = self.hand, self.legal, self.upcard
        if type(hand) is Hand and type(legal) is frozenset:  # the usual case, with few spots
            return _spot(hand.total, hand.soft, hand.pair, card and card.value, legal, self.to_beat)
        facts = hand.total, hand.soft, hand.pair, hand.value_of(card) if card else None
        if self.is_choice:
            return ChoiceSpot(*facts, legal, self.to_beat, self.question, self.info)
        return Spot(*facts, legal, self.to_beat)

    def accept(self, answer: object) -> Any:
        if type(answer) is Action and type(self.legal) is frozenset and answer in self.legal:
            return answer
        return legal_action(answer, self.legal, self.hand)


@dataclass(frozen=True, slots=True)
class SpeechRequest(Question):
    """Asks for text, which goes to the seats `to`, or with None to all."""

    hand: Hand
    to: tuple[int, ...] | None = None
    question: str = ""
    info: Mapping[str, Any] = field(default_factory=lambda: NO_INFO)

    def accept(self, answer: object) -> str:
        if isinstance(answer, str) and len(answer) <= MAX_TEXT:
            return "".join(answer)  # a subclass of `str` could carry anything to another seat
        legal = f"Legal: text of up to {MAX_TEXT:,} characters."
        raise bad_answer(answer, "when asked to speak", legal)


@dataclass(frozen=True, slots=True, kw_only=True)
class BetRequest(Question):
    """Asks for a bet from `least` to `most`, before any card of the round is dealt."""

    least: int = 0
    most: int = MAX_BET

    def hold(self, bet: int) -> int:
        """The nearest bet within the table's limits."""
        return max(self.least, min(bet, self.most))

    def accept(self, answer: Any) -> int:
        if is_bet(answer) and self.least <= answer <= self.most:
            return int(answer)
        legal = f"Legal: a whole number from {self.least:,} to {self.most:,}."
        raise bad_answer(answer, "as its bet", legal)


@dataclass(frozen=True, slots=True)
class InsuranceRequest(Question):
    """Offers insurance, for half of `bet`."""

    hand: Hand
    bet: int

    def accept(self, answer: object) -> bool:
        # By name, to take NumPy's booleans without importing NumPy.
        if type(answer).__name__ in ("bool", "bool_"):
            return bool(answer)
        raise bad_answer(answer, "to the offer of insurance", "Legal: True, False.")


@dataclass(frozen=True, slots=True)
class Answer(Message):
    """A seat's reply."""

    seat: int
    number: int
    value: object

    def with_value(self, value: object) -> Answer:
        if type(self) is Answer:  # the usual case, for which `replace` is too slow
            return new_answer(self.seat, self.number, value)
        return replace(self, value=value)


def default_answer(question: Question) -> object:
    """To stand or take the first option, to bet 1, not to insure, and to say nothing."""
    if isinstance(question, Turn):
        return in_order(question.legal)[0] if question.is_choice else Action.STAND
    if isinstance(question, SpeechRequest):
        return ""
    return question.hold(1) if isinstance(question, BetRequest) else False


def is_bet(amount: Any) -> bool:
    is_number = type(amount) is int or (isinstance(amount, Real) and not isinstance(amount, bool))
    return is_number and 0 <= amount <= MAX_BET and amount == int(amount)


# For the paths that every round takes.
new_turn, new_bet_request, new_answer = quick(Turn), quick(BetRequest), quick(Answer)
