"""What all games share. A game announces events, yields each question, and is sent the answer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count
from typing import Any, ClassVar, Literal, TypeVar

from pitboss.table.cards import DECK, Card
from pitboss.table.hands import BLACKJACK, Hand
from pitboss.table.messages import (
    DEALER,
    ActionTaken,
    CardHidden,
    CardShown,
    Ending,
    Message,
    Outcome,
    Question,
    RoundAbandoned,
    RoundEnded,
    RoundStarted,
    ShoeStarted,
    Turn,
    WentBust,
    new_turn,
)
from pitboss.table.money import Limits
from pitboss.table.rules import Rules
from pitboss.table.shoe import OutOfCards, Shoe
from pitboss.table.spots import HIT_OR_STAND, STAND, Action

MAX_SEATS = 7
DEFAULT_PENETRATION = 0.75
T = TypeVar("T")
Steps = Generator[Question, Any, T]
Announce = Callable[[Message], None]

# These messages take few values, and finding one is several times quicker than making it.
_action_taken, _round_started, _went_bust = map(cache, (ActionTaken, RoundStarted, WentBust))
HOLE_CARD_DEALT = CardHidden(DEALER)
_CARDS_SHOWN = [
    {card.code: CardShown(card, seat) for card in DECK} for seat in range(MAX_SEATS + 1)
]


def outcome_of(winnings: int) -> Outcome:
    return "win" if winnings > 0 else "loss" if winnings < 0 else "push"


@dataclass(frozen=True)
class GameConfig:
    """A game with its options. All but `players` matter only if it `has_bets`."""

    kind: type[Game]
    players: int
    rules: Rules = field(default_factory=Rules)
    penetration: float = DEFAULT_PENETRATION
    limits: Limits = field(default_factory=Limits)

    @property
    def house_rules(self) -> Rules | None:
        return self.rules if self.kind.has_bets else None

    def new_game(self, announce: Announce = lambda _message: None) -> Game:
        return self.kind(self, announce)


class Round:
    """A round in play. It has a `question` to be answered, or else its `ending`.

    The caller announces the ending, which a rival's table may yet void.
    """

    __slots__ = ("_number", "_send", "ending", "question")
    question: Question | None
    ending: Ending

    def __init__(self, number: int, steps: Steps[RoundEnded]) -> None:
        self._number, self._send = number, steps.send
        self.answer(None)

    def answer(self, value: object) -> None:
        try:
            self.question = self._send(value)
        except StopIteration as finish:
            self.question, self.ending = None, finish.value
        except OutOfCards:
            self.question, self.ending = None, RoundAbandoned(self._number)


class Game(ABC):
    """A game declares its facts here, so that nothing else need know it by name."""

    name: ClassVar[str]
    player_counts: ClassVar[range]
    default_players: ClassVar[int]
    default_player: ClassVar[str]  # a SPEC
    default_dealer: ClassVar[str | None]  # None if there is no dealer's hand
    scored_by: ClassVar[Literal["shared wins", "success rate", "money"]]
    stand_word: ClassVar[str] = "stand"
    has_bets: ClassVar[bool] = False  # and with them insurance, house rules and a cut card
    aces_drop: ClassVar[bool] = True

    decks: int
    shoe: Shoe

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        self.config = config
        self.announce = announce
        self.seats = range(1, config.players + 1)
        self._lone_player = 1 if config.players == 1 else None
        self.round = 0
        self.upcard: Card | None = None
        self.question_numbers = count(1)

    @cached_property
    def cut(self) -> int:
        """No round after the first starts once this many cards are dealt."""
        return self.decks * len(DECK)

    def start_shoe(self, shoe: Shoe) -> None:
        self.shoe = shoe
        self.round = 0
        size, rules = self.decks * len(DECK), self.config.house_rules
        self.announce(
            ShoeStarted(size, rules, shoe.number, "stacked" if shoe.stacked else "shuffled")
        )

    @property
    def shoe_is_over(self) -> bool:
        cut = self.shoe.size if self.shoe.stacked else self.cut
        return self.round > 0 and (self.shoe.ran_dry or len(self.shoe.dealt) >= cut)

    def start_round(self) -> Round:
        self.round += 1
        self.shoe.clear_table()
        self.announce(_round_started(self.round))
        return Round(self.round, self.deal_and_settle())

    def skip_to(self, dealt: int) -> None:
        """Turn cards face up until the shoe has dealt this many."""
        while len(self.shoe.dealt) < dealt:
            self.announce(CardShown(self.shoe.draw(), None))

    @abstractmethod
    def deal_and_settle(self) -> Steps[RoundEnded]: ...

    @abstractmethod
    def hands_of(self, seat: int) -> list[Hand]:
        """A player's hands: more than one after a split."""

    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        hands: list[Hand] = []
        for other in self.seats:
            if other != seat:
                hands += self.hands_of(other)
        return tuple(hands)

    def draw(self) -> Card:
        return self.shoe.draw()

    def deal(self, seat: int, hand: Hand, card: Card | None = None) -> Hand:
        """Show the next card, or one that lay face down, and return the hand with it."""
        card = card or self.draw()
        self.announce(_CARDS_SHOWN[seat][card.code])
        return hand.with_card(card, self.aces_drop)

    def hit(self, seat: int, hand: Hand) -> Hand:
        hand = self.deal(seat, hand)
        if hand.total > BLACKJACK:
            self.announce(_went_bust(seat, hand.total))
        return hand

    def turn(
        self,
        seat: int,
        hand: Hand,
        legal: frozenset[Action] = HIT_OR_STAND,
        to_beat: int | None = None,
    ) -> Turn:
        others = () if seat == self._lone_player else self.hands_beside(seat)
        number = next(self.question_numbers)
        return new_turn(hand, legal, self.upcard, others, to_beat, seat=seat, number=number)

    def ask(self, seat: int, hand: Hand, legal: frozenset[Action] = HIT_OR_STAND) -> Steps[Action]:
        action: Action = yield self.turn(seat, hand, legal)
        self.announce(_action_taken(seat, action))
        return action

    def hit_until_done(self, seat: int, hand: Hand, to_beat: int | None = None) -> Steps[Hand]:
        while hand.total < BLACKJACK:
            action = yield self.turn(seat, hand, HIT_OR_STAND, to_beat)  # `ask`, a step quicker
            self.announce(_action_taken(seat, action))
            if action is STAND:
                break
            hand = self.hit(seat, hand)
        return hand
