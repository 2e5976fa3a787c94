"""The questions that the table puts to one seat, and that seat's answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import chain, islice
from numbers import Real
from typing import Any

from pitboss.table.cards import Card, parse_cards, split_words, upcard_word
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand
from pitboss.table.messages import (
    DEALER,
    Message,
)
from pitboss.table.money import MAX_BET
from pitboss.table.quick import quick
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.spots import HIT_OR_STAND, Action, Rivals, Spot, bad_answer, legal_action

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
    legal: frozenset[Action] = HIT_OR_STAND
    upcard: Card | None = None
    others: tuple[Hand, ...] = ()
    to_beat: int | None = None
    rivals: Rivals | None = None  # in a game with no dealer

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
    ) -> Turn:
        """The question that this hand would get, for a test.

        `rules` make it casino's. `others`, the other seats' cards in order, make it showdown's, and
        `to_beat` makes it that of duel's dealer.
        """
        if others is not None:
            if (upcard, rules, to_beat) != (None, None, None):
                raise InputError("`others` are for showdown, with no upcard, rules or to_beat.")
            return _showdown_turn(cards, others, 1 if seat is None else seat, have_hit)
        if seat is not None or have_hit:
            raise InputError("`seat` and `have_hit` are for showdown, so give the `others` too.")
        house, shown = Rules(rules), [] if upcard is None else [upcard_word(upcard)]
        held = split_words(cards)
        dealt = parse_cards(" ".join([*held, *shown]), house.decks)
        hand, up = _to_be_asked(Hand(dealt[: len(held)]), cards), dealt[-1] if shown else None
        if to_beat is not None:
            if rules is not None or type(to_beat) is not int or not 4 <= to_beat <= BLACKJACK:
                raise InputError(
                    "`to_beat` is for duel's dealer: a total from 4 to 21, with no rules."
                )
            return cls(hand, upcard=up or hand.cards[0], to_beat=to_beat, seat=DEALER)
        if rules is None:
            return cls(hand, upcard=up)
        if up is None:
            raise InputError("A turn under casino's rules needs the dealer's upcard.")
        facts = (hand.total, hand.soft, hand.pair, up.value)
        return cls(hand, legal_actions(house, *facts, two_cards=len(held) == 2), up)

    @property
    def spot(self) -> Spot:
        hand = self.hand
        upcard = self.upcard.value if self.upcard else None
        return _spot(hand.total, hand.soft, hand.pair, upcard, self.legal, self.to_beat)

    def accept(self, answer: object) -> Action:
        if type(answer) is Action and answer in self.legal:
            return answer
        return legal_action(answer, self.legal, self.hand)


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


def rivals_among(others: tuple[Hand, ...], seat: int, have_hit: bool) -> Rivals:
    """`others` are the hands of all the other seats, in order."""
    later = [hand.total for hand in others[seat - 1 :] if hand.total <= BLACKJACK]
    earlier = [hand.total for hand in others[: seat - 1] if hand.total <= BLACKJACK]
    return _new_rivals((*later, *earlier), len(later), have_hit)


def _showdown_turn(cards: str, others: Sequence[str], seat: int, have_hit: bool) -> Turn:
    if isinstance(others, str) or not 1 <= len(others) <= 5:
        raise InputError('`others` must list 1 to 5 hands, as in ["10 8", "9 5"].')
    if type(seat) is not int or not 1 <= seat <= len(others) + 1:
        raise InputError(f"`seat` must be from 1 to {len(others) + 1}, not {seat!r}.")
    written = [split_words(text) for text in (cards, *others)]
    dealt = iter(parse_cards(" ".join(chain(*written)), 1))
    hand, *hands = (
        reduce(partial(Hand.with_card, aces_drop=False), islice(dealt, len(words)), NO_CARDS)
        for words in written
    )
    rivals = rivals_among(tuple(hands), seat, bool(have_hit))
    if not rivals.totals or BLACKJACK in rivals.totals or min(map(len, written)) < 2:
        raise InputError("The `others` need two cards each, with one of them still in and no 21.")
    if have_hit and rivals.to_act == len(rivals.totals):
        raise InputError("`have_hit` needs a rival who is still in, in a seat before this one.")
    return Turn(_to_be_asked(hand, cards), others=tuple(hands), rivals=rivals, seat=seat)


def _to_be_asked(hand: Hand, cards: str) -> Hand:
    if len(hand.cards) < 2 or hand.total >= BLACKJACK:
        raise InputError(f"Nobody is asked about {cards!r}: give two cards or more, under 21.")
    return hand


def default_answer(question: Question) -> object:
    """To stand, to bet 1 and not to insure."""
    if isinstance(question, Turn):
        return Action.STAND
    return question.hold(1) if isinstance(question, BetRequest) else False


def is_bet(amount: Any) -> bool:
    is_number = type(amount) is int or (isinstance(amount, Real) and not isinstance(amount, bool))
    return is_number and 0 <= amount <= MAX_BET and amount == int(amount)


# For the paths that every round takes.
new_turn, new_bet_request, new_answer = quick(Turn), quick(BetRequest), quick(Answer)
_new_rivals = quick(Rivals)
