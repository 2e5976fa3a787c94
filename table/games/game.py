"""What all games share. A game yields messages, and is sent the answer to each question."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from itertools import count
from typing import Any, ClassVar, TypeVar

from pitboss.table.cards import DECK, Card
from pitboss.table.games.rules import Rules
from pitboss.table.hands import BLACKJACK, Hand
from pitboss.table.messages import (
    ActionTaken,
    CardShown,
    Ending,
    Message,
    Outcome,
    RoundAbandoned,
    RoundEnded,
    RoundStarted,
    ShoeStarted,
    Turn,
    WentBust,
)
from pitboss.table.shoe import OutOfCards, Shoe
from pitboss.table.spots import HIT_OR_STAND, Action

T = TypeVar("T")
Play = Generator[Message, Any, T]


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def outcome_of(winnings: int) -> Outcome:
    return "win" if winnings > 0 else "loss" if winnings < 0 else "push"


def against_dealer(player: int, dealer: int) -> int:
    """1, 0 or -1 as the player's total wins, ties or loses. A bust player always loses."""
    if player > BLACKJACK:
        return -1
    return 1 if dealer > BLACKJACK else sign(player - dealer)


class Game(ABC):
    name: ClassVar[str]
    player_counts: ClassVar[range]
    default_players: ClassVar[int]
    has_dealer: ClassVar[bool] = True
    aces_drop: ClassVar[bool] = True

    decks: int
    cut: int  # no round after the first starts once this many cards are dealt
    rules: Rules | None = None
    shoe: Shoe

    def __init__(self, players: int) -> None:
        self.seats = range(1, players + 1)
        self.round = 0
        self.upcard: Card | None = None
        self.question_numbers = count(1)

    def start_shoe(self, shoe: Shoe) -> ShoeStarted:
        self.shoe = shoe
        self.round = 0
        size = self.decks * len(DECK)
        return ShoeStarted(size, self.rules, shoe.number, "stacked" if shoe.stacked else "shuffled")

    @property
    def shoe_is_over(self) -> bool:
        cut = self.shoe.size if self.shoe.stacked else self.cut
        return self.round > 0 and (self.shoe.ran_dry or len(self.shoe.dealt) >= cut)

    def play_round(self) -> Play[Ending]:
        """Play a round. The caller announces its ending, which a rival's table may yet void."""
        self.round += 1
        self.shoe.clear_table()
        yield RoundStarted(self.round)
        try:
            return (yield from self.deal_and_settle())
        except OutOfCards:
            return RoundAbandoned(self.round)

    def skip_to(self, dealt: int) -> Play[None]:
        """Turn cards face up until the shoe has dealt this many."""
        while len(self.shoe.dealt) < dealt:
            yield CardShown(self.shoe.draw(), None)

    @abstractmethod
    def deal_and_settle(self) -> Play[RoundEnded]: ...

    @abstractmethod
    def hands_of(self, seat: int) -> list[Hand]:
        """A player's hands: more than one after a split."""

    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        return tuple([hand for s in self.seats if s != seat for hand in self.hands_of(s)])

    def deal(self, seat: int, hand: Hand) -> Play[Hand]:
        card = self.shoe.draw()
        yield CardShown(card, seat)
        return hand.with_card(card, self.aces_drop)

    def hit(self, seat: int, hand: Hand) -> Play[Hand]:
        hand = yield from self.deal(seat, hand)
        if hand.bust:
            yield WentBust(seat, hand.total)
        return hand

    def ask(
        self,
        seat: int,
        hand: Hand,
        legal: frozenset[Action] = HIT_OR_STAND,
        to_beat: int | None = None,
    ) -> Play[Action]:
        others = self.hands_beside(seat)
        number = next(self.question_numbers)
        action: Action = yield Turn(
            hand, legal, self.upcard, others, to_beat, seat=seat, number=number
        )
        yield ActionTaken(seat, action)
        return action

    def hit_until_done(self, seat: int, hand: Hand, to_beat: int | None = None) -> Play[Hand]:
        while hand.total < BLACKJACK:
            if (yield from self.ask(seat, hand, to_beat=to_beat)) is Action.STAND:
                break
            hand = yield from self.hit(seat, hand)
        return hand
