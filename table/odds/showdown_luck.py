"""The luck of the cards in showdown, for every seat at once. docs/judging.md explains the method.

Each hand is taken to stand on 17, and to come to its *fate* apart from the others. A seat's worth
is its chance of a better fate than every other seat's, with ties halved. That is linear in each
hand's chances, so a card's luck needs only two worths: with the card, and with the mean card.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from pitboss.table.cards import IN_A_DECK, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import GRAINS
from pitboss.table.messages import CardShown, Message
from pitboss.table.odds.showdown import CHANCES, OUT, USUAL_TOTAL, Array

# The fates, from the worst: bust already and after 1, 2 or 3 hits; 17 to 20; and 21 after 3, 2 or
# 1 hits and already. The last player in wins, and so does the first to reach 21.
_HITS = 3
_FATES = 2 * (_HITS + 1) + BLACKJACK - USUAL_TOTAL
# A hand is its total, and its number of cards up to 2.
_HANDS = [(total, cards) for cards in range(3) for total in range(OUT + 1)]
_WITH_CARD = [
    [_HANDS.index((min(total + value, OUT), min(cards + 1, 2))) for value in VALUES]
    for total, cards in _HANDS
]


@cache
def _fates(total: int, hits: int) -> Array:
    """The chance of each. `hits` is below 0 while the hand is being dealt."""
    if total < USUAL_TOTAL:
        later = [_fates(min(total + value, OUT), min(hits + 1, _HITS)) for value in VALUES]
        return np.asarray(CHANCES @ later)
    hits = max(hits, 0)
    ends = {OUT: hits, BLACKJACK: _FATES - 1 - hits}
    fates: Array = np.eye(_FATES)[ends.get(total, _HITS + 1 + total - USUAL_TOTAL)]
    return fates


_CHANCES_OF = np.array([_fates(total, cards - 2) for total, cards in _HANDS])
_AFTER_EACH_CARD = _CHANCES_OF[np.array(_WITH_CARD)]
# From the chances of each fate to those of being beaten by it. Never quite 0, so as to divide.
_BEATEN = np.triu(np.ones((_FATES, _FATES))) - np.eye(_FATES) / 2 + 1e-9
_ONE_CARD, _A_DECK = np.eye(len(VALUES)), np.array(IN_A_DECK)


class ShowdownLuck:
    """`deck` has the number of cards of each value."""

    def __init__(self, players: int, deck: Array = _A_DECK) -> None:
        self._players, self._deck = players, deck

    def meter(self, _seats: Sequence[int]) -> "ShowdownLuck":
        return self  # each round has a deck of its own, so there is nothing to remember

    def follow(self, messages: Iterable[Message]) -> dict[int, int]:
        hands, after, seats, before, values = [0] * self._players, [], [], [], []
        for message in messages:
            if type(message) is CardShown and message.seat:
                seat, value = message.seat - 1, message.card.value - VALUES[0]
                seats.append(seat)
                values.append(value)
                before.append(hands[seat])
                hands[seat] = _WITH_CARD[hands[seat]][value]
                after += hands
        # By whether it is the card or the mean one, and then by card, seat and fate.
        chances = _CHANCES_OF.take(after * 2, 0).reshape(2, len(seats), self._players, _FATES)
        dealt = _ONE_CARD.take(values, 0)
        left = (self._deck + dealt - dealt.cumsum(0))[:, np.newaxis]
        means = left @ _AFTER_EACH_CARD.take(before, 0) / left.sum(2, keepdims=True)
        chances[1, np.arange(len(seats)), seats] = means[:, 0]
        beaten = chances @ _BEATEN
        worths = np.einsum("kcsf,kcf->ks", chances / beaten, beaten.prod(2))
        return {
            seat: round(GRAINS * luck)
            for seat, luck in enumerate((worths[0] - worths[1]).tolist(), 1)
        }
