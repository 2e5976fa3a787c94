"""The exact odds of duel's first round."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, partial

import numpy as np

from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.dealer import (
    DealerOdds,
    Ways,
    after_one_card,
    by_shape,
    chances_of,
    follow,
    grow,
    refuse_thin_shoe,
    spot_of,
)
from pitboss.table.odds.hands import Counts, Floats, all_hands, counts_of
from pitboss.table.spots import HIT_OR_STAND, Action, Strategy


def _stands_by_total(player: Strategy, upcard: int) -> dict[int, Ways]:
    hands = all_hands()
    stops = follow(
        grow(grow({hands.number([]): 1})), by_shape(lambda shape: player(spot_of(shape, upcard)))
    )
    by_total: dict[int, Ways] = defaultdict(dict)
    for hand, ways in stops[Action.STAND].items():
        by_total[hands.totals[hand]][hand] = ways
    return by_total


class DuelHands:
    """The values of hands against one upcard. The arguments are as for casino's `UpcardOdds`."""

    def __init__(
        self, dealer: Strategy, upcard: int, shoe: Counts, holding: Sequence[int] = ()
    ) -> None:
        self._house = cache(partial(DealerOdds, dealer, upcard, shoe))  # by the total to beat
        self._upcard = upcard
        self._shoe = shoe
        self._hands = all_hands()
        self._wanted = self._hands.holding(holding)

    def values_in_play(self, cards: Sequence[int]) -> dict[Action, float]:
        refuse_thin_shoe(self._shoe, cards, self._upcard)
        hand = self._hands.number(cards)
        legal = HIT_OR_STAND if self._hands.totals[hand] < BLACKJACK else {Action.STAND}
        return {action: float(it[hand]) for action, it in self._values.items() if action in legal}

    def outcomes(self, player: Strategy) -> tuple[float, dict[int, float]]:
        """The chance of a push, and of a win with each total."""
        push, wins = 0.0, {}
        for total, stops in _stands_by_total(player, self._upcard).items():
            chances = chances_of(stops, counts_of([]), self._shoe[np.newaxis])[0]
            house, out = self._house(total), self._hands.keys[list(stops)]
            tie = house.ties(total, out)
            push += float(chances @ tie)
            wins[total] = float(chances @ (1 - (house.taken(np.array(total), out) + tie) / 2))
        return push, wins

    def expectation(self, player: Strategy | None = None) -> float:
        """Under the strategy, or else under the best play of each exact hand."""
        if player:
            push, wins = self.outcomes(player)
            return 2 * sum(wins.values()) + push - 1
        deals = grow(grow({self._hands.number([]): 1}))
        best = np.maximum(*self._values.values())[list(deals)]
        return float(chances_of(deals, counts_of([]), self._shoe[np.newaxis])[0] @ best)

    @cached_property
    def _values(self) -> dict[Action, Floats]:
        hands = self._hands
        wanted = self._wanted[hands.counts[self._wanted].sum(axis=1) > 1]
        stand = np.zeros(len(hands))  # what comes back: 2 for a win and 1 for a push
        for total in set(hands.total_array[wanted].tolist()):
            level = wanted[hands.total_array[wanted] == total]
            house = self._house(total)
            stand[level] = 2 - house.taken(np.array(total), hands.keys[level])
        return {Action.HIT: after_one_card(stand, self._shoe)[1] - 1, Action.STAND: stand - 1}
