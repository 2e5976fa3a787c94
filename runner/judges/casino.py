"""Casino's judge."""

from collections.abc import Sequence
from typing import Any

from pitboss.agents.basic import basic_strategy
from pitboss.agents.strategies import DECLINE, INSURE
from pitboss.runner.judges.judge import Choice, DealersJudge, Player, Values
from pitboss.table.cards import ACE
from pitboss.table.hands import BLACKJACK
from pitboss.table.money import CHIPS
from pitboss.table.odds.casino import UpcardOdds
from pitboss.table.odds.hands import Counts, counts_of
from pitboss.table.questions import Turn
from pitboss.table.settlement import NATURAL, insurance_won
from pitboss.table.spots import Action, Strategy


class CasinoJudge(DealersJudge):
    def values(self, choice: Choice, unseen: Counts | None = None) -> Values:
        if isinstance(choice, Turn):
            return super().values(choice, unseen)
        if unseen is None:
            unseen = self.full_shoe - counts_of([*(card.value for card in choice.hand.cards), ACE])
        if not unseen.any():
            return {}
        ten = float(unseen @ counts_of([10]) / unseen.sum())
        chips = ten * insurance_won(NATURAL) + (1 - ten) * insurance_won(BLACKJACK)
        return {DECLINE: 0.0, INSURE: chips / CHIPS}

    def odds(self, players: Sequence[Player]) -> dict[str, Any]:
        return {"ev": self.expectation(players[0] if players else None)}

    def best(self) -> Strategy:
        return basic_strategy(self.game.rules)

    def basic(self) -> Strategy:
        return self.best()

    def _odds(self, upcard: int, shoe: Counts, holding: Sequence[int] = ()) -> UpcardOdds:
        return UpcardOdds(self.game.rules, self.dealer, upcard, shoe, holding)

    def _values(self, odds: UpcardOdds, cards: Sequence[int]) -> dict[Action, float]:
        return odds.values_in_play(cards, must_resplit=False)


JUDGE = CasinoJudge
