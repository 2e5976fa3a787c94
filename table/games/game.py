"""The class that games extend, and a game with its options."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from pitboss.table.cards import Card
from pitboss.table.choices import Option
from pitboss.table.errors import Foul
from pitboss.table.hands import BLACKJACK, Hand
from pitboss.table.messages import GameEnded
from pitboss.table.money import Limits
from pitboss.table.questions import Question, Turn
from pitboss.table.rules import Rules
from pitboss.table.scoring import Scoring
from pitboss.table.shoe import Shoe
from pitboss.table.spots import Action

if TYPE_CHECKING:
    from pitboss.table.games.own_moves import OwnCroupier

MAX_SEATS = 7
DEFAULT_PENETRATION = 0.75

T = TypeVar("T")
# Part of a round. It yields each question, is sent the answer, and returns a T.
Steps = Generator[Question, Any, T]
# The units that each seat won, or with no dealer and no stakes the seats that share the win.
Result = Mapping[int, float | Fraction] | Iterable[int]
ScoredBy = Literal["shared wins", "success rate", "money"]
# No user's game may take one of these names, so a name is enough to tell a built-in game by.
_BUILT_IN: dict[str, ScoredBy] = {
    "showdown": "shared wins",
    "duel": "success rate",
    "casino": "money",
}


class _Default(Generic[T]):
    """A class attribute that follows from the others, until a game sets it."""

    def __init__(self, rule: Callable[[type[Game]], T]) -> None:
        self._rule = rule

    def __get__(self, _game: object, kind: type[Game]) -> T:
        return self._rule(kind)


def _default(rule: Callable[[type[Game]], T]) -> Any:
    return _Default(rule)


class Game:
    """A game for a table. Set the facts that differ from these, and write `play`.

    Each table has an instance of its own, and the table makes it with no arguments.
    """

    name: ClassVar[str]  # by default the class's
    player_counts: ClassVar[range] = _default(
        lambda game: range(1, 2) if game.default_dealer else range(2, 7)
    )
    default_players: ClassVar[int] = _default(lambda game: game.player_counts[0])
    default_player: ClassVar[str] = "stand-on:17"  # a SPEC
    default_dealer: ClassVar[str | None] = None  # a SPEC, or None if there is no dealer's hand
    deck: ClassVar[str | None] = None  # such as "JS QS KS", or None for the 52 cards
    decks: ClassVar[int] = 1
    endless: ClassVar[bool] = False  # whether each card is drawn from the whole deck anew
    whole_shoe: ClassVar[bool] = False  # whether rounds go on until the shoe is empty
    values: ClassVar[Mapping[str, int] | None] = None  # by rank or by card
    target: ClassVar[int | None] = BLACKJACK  # above which a hand is bust
    aces_drop: ClassVar[bool] = True  # whether an ace counts 1 where 11 would bust
    stakes: ClassVar[bool] = False  # whether `play` returns units won, though there is no dealer
    actions: ClassVar[Sequence[Option] | None] = None  # every option, for `aec_env` to number
    stand_word: ClassVar[str] = "stand"

    seats: range  # the players'
    hands: Mapping[int, Hand]  # each seat's whole hand, with any cards that are face down
    _croupier: OwnCroupier

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def play(self) -> Steps[Result]:
        """Play one round, and return who won.

        With a dealer or `stakes` that is `{seat: units won}`, and otherwise a list of the winners.
        """
        raise NotImplementedError

    def deal(self, seat: int, face_down: bool = False) -> None:
        """Deal a card and announce it. A bust is announced after the last card of a deal."""
        self._croupier.deal(seat, face_down)

    def reveal(self, seat: int) -> None:
        """Turn the seat's cards face up."""
        self._croupier.reveal(seat)

    def ask(self, seat: int, to_beat: int | None = None) -> Steps[Action]:
        """Use with `yield from`. Ask hit or stand, and deal nothing. The target stands unasked."""
        return self._croupier.ask(seat, to_beat)

    def hit_until_done(self, seat: int, to_beat: int | None = None) -> Steps[None]:
        """Use with `yield from`. Ask and deal until the seat stands or reaches the target."""
        return self._croupier.hit_until_done(seat, to_beat)

    def announce(self, message: GameEnded) -> None:
        """Tell every seat why the round is over."""
        self._croupier.announce_end(message)

    def choose(
        self,
        seat: int,
        options: Iterable[Option],
        question: str = "",
        info: Mapping[str, Any] | None = None,
        secret: bool = False,
    ) -> Steps[Any]:
        """Use with `yield from`. Ask for one of the options, announce it and return it.

        Only that seat gets the `info`. Of a `secret` choice, all hear only that it was made.
        """
        return self._croupier.choose(seat, options, question, info, secret)

    def choose_all(
        self,
        options: Mapping[int, Iterable[Option]],
        question: str = "",
        info: Mapping[int, Mapping[str, Any]] | None = None,
        secret: bool = False,
    ) -> Steps[dict[int, Any]]:
        """Use with `yield from`. Ask these seats at the same time, and return their answers."""
        return self._croupier.choose_all(options, question, info, secret)

    def say(
        self,
        seat: int,
        to: Iterable[int] | None = None,
        question: str = "",
        info: Mapping[str, Any] | None = None,
    ) -> Steps[str]:
        """Use with `yield from`. Ask for text, pass it to the seats `to` or all, and return it."""
        return self._croupier.say(seat, to, question, info)

    def tell(self, text: str, to: Iterable[int] | None = None) -> None:
        """Say this from the table, to the seats `to` or to all."""
        self._croupier.tell(text, to)

    def discard(self, seat: int, card: Card) -> None:
        """Take a card out of a hand, and out of play until the shuffle."""
        self._croupier.discard(seat, card)

    def peek(self) -> Card | None:
        """The card that would be dealt next, if there is one. No seat is told."""
        return self._croupier.shoe.peek()

    @cached_property
    def rng(self) -> random.Random:
        """Seeded anew for each round. It never changes the cards."""
        return self._croupier.rng


@dataclass(frozen=True)
class GameConfig:
    """A game with its options, of which `rules`, `penetration` and `limits` are casino's."""

    kind: type[Game]
    players: int
    rules: Rules = field(default_factory=Rules)
    penetration: float = DEFAULT_PENETRATION
    limits: Limits = field(default_factory=Limits)
    spec: str | None = None  # how the command line would name a user's game, if it can
    origin: Any = None  # where that SPEC found it, for another process to import it again
    dealer_chases: bool = False  # and so must be told a total to beat
    has_learners: bool = False  # who sit in an environment, and can answer only with its `actions`
    # Whether seat 1 moves to a fresh shoe, between rounds, once these cards are dealt.
    leaves: Callable[[Sequence[Card]], bool] | None = None

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def has_dealer(self) -> bool:
        return self.kind.default_dealer is not None

    @property
    def has_stakes(self) -> bool:
        return self.has_dealer or self.kind.stakes

    @property
    def is_built_in(self) -> bool:
        """Only then are its odds known."""
        return self.name in _BUILT_IN

    @property
    def has_bets(self) -> bool:
        return self.name == "casino"

    @property
    def house_rules(self) -> Rules | None:
        return self.rules if self.has_bets else None

    @property
    def scored_by(self) -> ScoredBy:
        return _BUILT_IN.get(self.name, "money" if self.has_stakes else "shared wins")

    @property
    def decks(self) -> int:
        return self.rules.decks if self.has_bets else self.kind.decks

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring.of(self.kind)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """Those of a full shoe, in the order from which each shuffle starts."""
        return self.scoring.deck * self.decks

    def new_shoe(self, seed: int, table: int, number: int) -> Shoe:
        make = Shoe.endless if self.kind.endless else Shoe.shuffle
        return make(self.cards, seed, table, number)

    @property
    def cut(self) -> int:
        """No round after a shuffled shoe's first starts once this many cards are dealt."""
        share = self.penetration if self.has_bets else self.kind.whole_shoe
        # Rounded first, so that a share such as 30 / 52 is not pushed up by floating point.
        return math.ceil(round(share * len(self.cards), 9))

    def accept(self, question: Question, answer: object) -> Any:
        """The answer in its proper type. Raises `Foul` if it is not legal in this game."""
        try:
            return question.accept(answer)
        except Foul:
            is_own_word = isinstance(answer, str) and answer.lower() == self.kind.stand_word.lower()
            if is_own_word and isinstance(question, Turn):
                with suppress(Foul):
                    return question.accept(Action.STAND)
            raise
