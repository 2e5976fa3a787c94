"""What every judge offers, and what those of the games with a dealer share."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from pitboss.table.cards import VALUES
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.luck import Worths, Yardstick
from pitboss.table.odds.dealer import TooFewCards
from pitboss.table.odds.endless import endless_worth
from pitboss.table.odds.hands import Counts, counts_of, full_shoe
from pitboss.table.questions import Answer, InsuranceRequest, Turn
from pitboss.table.spots import Action, Strategy, in_order

Choice = Turn | InsuranceRequest
Values = dict[str, float]  # of each answer, for a bet of 1


@dataclass(frozen=True)
class SeatOdds:
    """`ev` is the seat's share of the win."""

    seat: int
    agent: str
    ev: float


class Player(Hashable, Protocol):
    """A checked strategy: a function of a spot, or of a spot and its rivals."""

    name: str
    strategy: Any
    sees_rivals: bool

    def __call__(self, *question: Any) -> Action: ...


class Judge(ABC):
    basis: str  # what its values assume, worded to follow "valued"
    unvalued: str  # why some decisions may have no values
    has_costs = True  # if not, it can tell only a `blunder`
    can_count = False  # whether its values can rest on the cards seen
    needs_players = False  # whether `odds` must have a strategy, or can play each hand at its best

    def __init__(self, game: GameConfig, dealer: Any) -> None:
        """`dealer` is the dealer's strategy, if the game has one."""
        self.game = game
        self.dealer: Strategy = dealer
        self.full_shoe = full_shoe(game.decks)

    @abstractmethod
    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        """From the `unseen` cards, if they are given. It is empty if they are not known."""

    @abstractmethod
    def best_ev(self, seat: int) -> float | None:
        """The value of a fresh shoe's first round, played as well as it can be."""

    @abstractmethod
    def odds(self, players: Sequence[Player]) -> dict[str, Any]:
        """The figures of `Odds`, for these seats."""

    @abstractmethod
    def yardstick(self, styles: Sequence[Any] = ()) -> Yardstick:
        """What luck is measured by. It may be sharper for knowing each seat's `style`."""

    @abstractmethod
    def best(self) -> Any:
        """The strategy of that name."""

    def blunder(self, choice: Choice) -> str | None:
        """An answer that is surely wrong, for a judge that has no values."""
        return None

    def against(self, seat: int, rivals: Mapping[int, Player]) -> "Judge":
        """The judge of this seat's decisions, where the other seats play these strategies."""
        return self

    def against_unknown(self, cause: str) -> "Judge":
        """The same where they play nothing that is known, for this cause."""
        return self

    def hand_values(
        self, held: Sequence[int], upcard: int, seen: Sequence[int]
    ) -> dict[Action, float]:
        """Of each action, against a dealer."""
        raise NotImplementedError

    def style(self, decisions: Sequence[tuple[Turn, Answer]]) -> object:
        """How a bot plays, going by these turns and answers from earlier rounds."""
        return None

    def nash(self) -> Any:
        raise InputError("nash can only be a player in showdown. Against a dealer, use best.")

    def basic(self) -> Strategy | None:
        """A published strategy, whose small costs are no mistakes."""
        return None

    def basic_ev(self) -> float | None:
        return None

    def habit(self, choice: Choice, played: str) -> str:
        """The words for a mistake, which are the same for all that are alike."""
        return str(choice.spot) if isinstance(choice, Turn) else "insurance"


class DealersJudge(Judge):
    """For a player who meets the dealer, and whom the other seats do not concern."""

    basis = "on a fresh shoe"
    unvalued = "Too few cards were left to value"
    can_count = True

    def __init__(self, game: GameConfig, dealer: Any) -> None:
        super().__init__(game, dealer)
        self._fresh_odds = cache(lambda up: self._odds(up, self.full_shoe - counts_of([up])))
        self._fresh_values = cache(lambda up, cards: self._values(self._fresh_odds(up), cards))

    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        assert isinstance(choice, Turn)
        assert choice.upcard
        cards, upcard = tuple(sorted(card.value for card in choice.hand.cards)), choice.upcard.value
        holding = cards[:1] if choice.hand.pair else cards  # a split keeps only one of them
        try:
            if unseen is None:
                values = self._fresh_values(upcard, cards)
            else:
                values = self._values(self._odds(upcard, unseen + counts_of(cards), holding), cards)
        except TooFewCards:
            return {}
        return {action.value: values[action] for action in in_order(choice.legal)}

    def best_ev(self, seat: int) -> float:
        return self.expectation(None)

    def basic_ev(self) -> float | None:
        return self.expectation(basic) if (basic := self.basic()) else None

    def expectation(self, strategy: Strategy | None) -> float:
        """Under the strategy, or else under the best play of each exact hand."""
        return sum(self.share_of_expectation(upcard, strategy) for upcard in VALUES)

    def share_of_expectation(self, upcard: int, strategy: Strategy | None) -> float:
        chance = float(self.full_shoe @ counts_of([upcard]) / self.full_shoe.sum())
        worth: float = self._fresh_odds(upcard).expectation(strategy)
        return chance * worth

    def hand_values(
        self, held: Sequence[int], upcard: int, seen: Sequence[int]
    ) -> dict[Action, float]:
        odds = self._odds(upcard, self.full_shoe - counts_of([upcard, *seen]))
        values: dict[Action, float] = odds.values_in_play(held)
        return values

    def yardstick(self, styles: Sequence[Any] = ()) -> Worths:
        return Worths(endless_worth(self.game.house_rules, self.dealer))

    @abstractmethod
    def _odds(self, upcard: int, shoe: Counts, holding: Sequence[int] = ()) -> Any:
        """`shoe` is without the upcard, but still has the player's cards."""

    def _values(self, odds: Any, cards: Sequence[int]) -> dict[Action, float]:
        values: dict[Action, float] = odds.values_in_play(cards)
        return values
