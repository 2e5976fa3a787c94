"""The exact value of each answer to a question, for a bet of 1."""

from collections.abc import Sequence
from functools import cache, cached_property

from pitboss.agents.basic import basic_strategy
from pitboss.authorship import is_built_in
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.hooks import GiveUp
from pitboss.table.cards import ACE, VALUES
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import DEALER, InsuranceRequest, Turn
from pitboss.table.money import CHIPS
from pitboss.table.odds.casino import UpcardOdds
from pitboss.table.odds.duel import DuelHands
from pitboss.table.odds.hands import Counts, counts_of, full_shoe
from pitboss.table.odds.paths import TooFewCards
from pitboss.table.settlement import NATURAL, insurance_won
from pitboss.table.spots import Action, Strategy, in_order

INSURE, DECLINE = "insure", "decline"
Choice = Turn | InsuranceRequest
Values = dict[str, float]


class Valuer:
    def __init__(self, game: GameConfig, dealer: AgentFactory, give_up: GiveUp | None) -> None:
        if dealer.strategy is None:
            raise InputError(
                f"Nothing can be valued exactly against the dealer {dealer.name}, which may keep "
                "state. Give a strategy: a function of a Spot, or one such as stand-on:17."
            )
        self.game, self.dealer = game, dealer
        self.full_shoe = full_shoe(game.decks)
        self.dealing = CheckedStrategy(dealer, DEALER)
        self._fresh_odds = cache(lambda up: self._odds(up, self.full_shoe - counts_of([up])))
        self._fresh_values = cache(lambda up, cards: _values_of(self._fresh_odds(up), cards))
        if not is_built_in(dealer.strategy):
            with self.dealing.checked(give_up):
                self._round_value()  # which asks the dealer all that will be asked later
        self.basic = basic_strategy(game.rules) if game.house_rules else None

    @cached_property
    def best_ev(self) -> float:
        """The value of a fresh shoe's first round, played as well as it can be."""
        return self._round_value()

    @cached_property
    def basic_ev(self) -> float | None:
        return self._round_value(self.basic) if self.basic else None

    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        """From the `unseen` cards, or else from a fresh shoe. Raises `TooFewCards`."""
        cards = tuple(sorted(card.value for card in choice.hand.cards))
        if isinstance(choice, InsuranceRequest):
            fresh = self.full_shoe - counts_of([*cards, ACE])
            return _insurance(fresh if unseen is None else unseen)
        assert choice.upcard
        upcard = choice.upcard.value
        if unseen is None:
            values = self._fresh_values(upcard, cards)
        else:
            holding = cards[:1] if choice.hand.pair else cards  # a split keeps only one of them
            values = _values_of(self._odds(upcard, unseen + counts_of(cards), holding), cards)
        return {action.value: values[action] for action in in_order(choice.legal)}

    def _round_value(self, *strategy: Strategy) -> float:
        worths = [self._fresh_odds(upcard).expectation(*strategy) for upcard in VALUES]
        return float(worths @ self.full_shoe / self.full_shoe.sum())

    def _odds(
        self, upcard: int, shoe: Counts, holding: Sequence[int] = ()
    ) -> UpcardOdds | DuelHands:
        if rules := self.game.house_rules:
            return UpcardOdds(rules, self.dealing, upcard, shoe, holding)
        return DuelHands(self.dealing, upcard, shoe, holding)


def _values_of(odds: UpcardOdds | DuelHands, cards: Sequence[int]) -> dict[Action, float]:
    if isinstance(odds, UpcardOdds):
        return odds.values_in_play(cards, must_resplit=False)
    return odds.values_in_play(cards)


def _insurance(unseen: Counts) -> Values:
    if not unseen.any():
        raise TooFewCards("No card is left for the dealer.")
    ten = float(unseen @ counts_of([10]) / unseen.sum())
    chips = ten * insurance_won(NATURAL) + (1 - ten) * insurance_won(BLACKJACK)
    return {DECLINE: 0.0, INSURE: chips / CHIPS}
