"""Duel's judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pitboss.agents.strategies import HitsIn
from pitboss.runner.judges.judge import DealersJudge, Player
from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import PLAYING, STANDING
from pitboss.table.odds.duel import DuelHands
from pitboss.table.odds.endless import endless_worth
from pitboss.table.odds.hands import Counts
from pitboss.table.shapes import EMPTY, SHAPES, WITH_CARD
from pitboss.table.spots import Action, Spot, Strategy

_LOWEST_TOTAL = 4


class DuelJudge(DealersJudge):
    needs_players = True

    def odds(self, players: Sequence[Player]) -> dict[str, Any]:
        push, wins = 0.0, Counter[int]()
        for upcard, chance in zip(VALUES, self.full_shoe / self.full_shoe.sum(), strict=True):
            ties, totals = self._fresh_odds(upcard).outcomes(players[0])
            push += float(chance) * ties
            wins.update({total: float(chance) * won for total, won in totals.items()})
        # A win is what the other outcomes leave, so a total that cannot win is left with rounding.
        totals = {total: wins[total] for total in sorted(wins, reverse=True) if wins[total] > 1e-14}
        win = sum(totals.values())
        loss = 1 - win - push
        return {"win": win, "push": push, "loss": loss, "winning_totals": totals, "ev": win - loss}

    def best(self) -> Strategy:
        """From an endless shoe, since a spot does not say which cards have left the real one."""
        worth = endless_worth(None, self._dealer_on_any_total)
        return HitsIn(
            frozenset(
                (shape.total, shape.soft, upcard)
                for hand, shape in enumerate(SHAPES)
                for upcard in VALUES
                if shape.cards > 1 and shape.total < BLACKJACK
                if worth[PLAYING][upcard][hand]
                > worth[STANDING + shape.total][upcard][WITH_CARD[EMPTY][upcard]]
            )
        )

    def _dealer_on_any_total(self, spot: Spot) -> Action:
        """A user's dealer is not asked about a total that no player can stand on."""
        return self.dealer(
            replace(spot, to_beat=min(max(spot.to_beat or 0, _LOWEST_TOTAL), BLACKJACK))
        )

    def _odds(self, upcard: int, shoe: Counts, holding: Sequence[int] = ()) -> DuelHands:
        return DuelHands(self.dealer, upcard, shoe, holding)


JUDGE = DuelJudge
