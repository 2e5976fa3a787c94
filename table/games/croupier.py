"""A croupier holds a table's shoe, and deals its rounds. It does no I/O.

It announces each event to a callback, and yields each question.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import Any, TypeVar

from pitboss.table.cards import DECK, Card
from pitboss.table.games.game import MAX_SEATS, GameConfig, Steps
from pitboss.table.hands import Hand
from pitboss.table.messages import (
    ActionTaken,
    CardHidden,
    CardShown,
    Ending,
    Message,
    Outcome,
    RoundAbandoned,
    RoundEnded,
    RoundStarted,
    ShoeStarted,
    WentBust,
)
from pitboss.table.questions import Question
from pitboss.table.shoe import OutOfCards, Shoe

T = TypeVar("T")
Announce = Callable[[Message], None]

# These messages take few values, and finding one is several times quicker than making it.
action_taken, card_hidden, went_bust = map(cache, (ActionTaken, CardHidden, WentBust))
_round_started = cache(RoundStarted)
CARDS_SHOWN = [{card.code: CardShown(card, seat) for card in DECK} for seat in range(MAX_SEATS + 1)]


@cache
def card_turned_over(code: str, seat: int) -> CardShown:
    return CardShown(CARDS_SHOWN[seat][code].card, seat, was_face_down=True)


def outcome_of(winnings: int) -> Outcome:
    return "win" if winnings > 0 else "loss" if winnings < 0 else "push"


class Round:
    """A round in play. It has a `question` to be answered, or else its `ending`.

    The caller announces the ending, which a rival's table may yet void.
    """

    __slots__ = ("_number", "_send", "_settle", "ending", "question")
    question: Question | None
    ending: Ending

    def __init__(self, number: int, steps: Steps[T], settle: Callable[[T], RoundEnded]) -> None:
        self._number, self._send, self._settle = number, steps.send, settle
        self.answer(None)

    def answer(self, value: object) -> None:
        try:
            self.question = self._send(value)
        except StopIteration as finish:
            self.question, self.ending = None, self._settle(finish.value)
        except OutOfCards:
            self.question, self.ending = None, RoundAbandoned(self._number)


class Croupier(ABC):
    shoe: Shoe

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        self.config = config
        self.announce = announce
        self.seats = range(1, config.players + 1)
        self.round = 0
        self.upcard: Card | None = None
        self.question_numbers = count(1)
        # Questions that may be put at the same time. They are yielded one after another, and
        # nothing is announced in between, so whoever cannot ask them at once need not know.
        self.asked_together: Sequence[Question] = ()

    def start_shoe(self, shoe: Shoe) -> None:
        config = self.config
        self.shoe, self.round = shoe, 0
        self._cut = shoe.size if shoe.stacked and config.kind.whole_shoe else config.cut
        size, rules = len(config.cards), config.house_rules
        self.announce(
            ShoeStarted(size, rules, shoe.number, "stacked" if shoe.stacked else "shuffled")
        )

    @property
    def shoe_is_over(self) -> bool:
        return self.round > 0 and (self.shoe.ran_dry or len(self.shoe.dealt) >= self._cut)

    def start_round(self) -> Round:
        self.round += 1
        self.shoe.clear_table()
        self.announce(_round_started(self.round))
        return Round(self.round, self.play(), self.ending_of)

    def skip_to(self, dealt: int) -> None:
        """Turn cards face up until the shoe has dealt this many."""
        while len(self.shoe.dealt) < dealt:
            self.announce(CardShown(self.shoe.draw(), None))

    @abstractmethod
    def play(self) -> Steps[Any]: ...

    def ending_of(self, result: Any) -> RoundEnded:
        """From what `play` returned, which is the ending unless this is overridden."""
        ending: RoundEnded = result
        return ending

    @abstractmethod
    def hand_of(self, seat: int) -> Hand:
        """As the seat itself sees it. After a split, its first."""

    @abstractmethod
    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        """The other players' hands, as far as they are face up."""
