"""The luck of the cards in showdown, for every seat at once. docs/judging.md explains the method.

Each hand is taken to stand on some total, and to come to its *fate* apart from the others. A seat's
worth is its chance of a better fate than every other seat's, with ties halved. That is linear in
each hand's chances, so a card's luck needs only two worths: with it, and with the mean card.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np

from pitboss.table.cards import IN_A_DECK, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import GRAINS
from pitboss.table.messages import CardShown, Message
from pitboss.table.odds.hands import CHANCES
from pitboss.table.odds.showdown import OUT, USUAL_TOTAL, Array
from pitboss.table.questions import Answer, Turn
from pitboss.table.spots import HIT

_STANDS = range(11, BLACKJACK + 1)  # the totals on which a hand may be taken to stand
# The fates, from the worst: bust already and after 1, 2 or 3 hits; 11 to 20; and 21 after 3, 2 or
# 1 hits and already. The last player in wins, and so does the first to reach 21.
_HITS = 3
_FATES = 2 * (_HITS + 1) + BLACKJACK - _STANDS[0]
# Each hand's number, by the total on which it stands, its own total, and its cards up to 2.
_HANDS = {hand: number for number, hand in enumerate(product(_STANDS, range(OUT + 1), range(3)))}
_WITH_CARD = [
    [_HANDS[stand, min(total + value, OUT), min(cards + 1, 2)] for value in VALUES]
    for stand, total, cards in _HANDS
]


@cache
def _fates(stand: int, total: int, hits: int) -> Array:
    """The chance of each. `hits` is below 0 while the hand is being dealt."""
    if total < stand or (hits < 0 and total < BLACKJACK):
        later = [_fates(stand, min(total + value, OUT), min(hits + 1, _HITS)) for value in VALUES]
        return np.asarray(CHANCES @ later)
    hits = max(hits, 0)
    ends = {OUT: hits, BLACKJACK: _FATES - 1 - hits}
    return np.eye(1, _FATES, ends.get(total, _HITS + 1 + total - _STANDS[0])).ravel()


_CHANCES_OF = np.array([_fates(stand, total, cards - 2) for stand, total, cards in _HANDS])
_AFTER_EACH_CARD = _CHANCES_OF[np.array(_WITH_CARD)]
# From the chances of each fate to those of being beaten by it. Never quite 0, so as to divide.
_BEATEN = np.triu(np.ones((_FATES, _FATES))) - np.eye(_FATES) / 2 + 1e-9
_ONE_CARD, _A_DECK = np.eye(len(VALUES)), np.array(IN_A_DECK)


def likeliest_stand(decisions: Iterable[tuple[Turn, Answer]]) -> int:
    """The total that best fits where a bot has stood."""
    hits = [(turn.hand.total, answer.value is HIT) for turn, answer in decisions]
    nearest_first = sorted(_STANDS, key=lambda stand: abs(stand - USUAL_TOTAL))
    return max(nearest_first, key=lambda stand: sum((total < stand) == hit for total, hit in hits))


class ShowdownLuck:
    """Any `stands` are fair, if they owe nothing to the cards to come. Fitting ones are sharp.

    `deck` has the number of cards of each value.
    """

    def __init__(self, stands: Sequence[int], deck: Array = _A_DECK) -> None:
        self._no_cards = [_HANDS[stand, 0, 0] for stand in stands]
        self._players, self._deck = len(stands), deck

    def meter(self, _seats: Sequence[int]) -> "ShowdownLuck":
        return self  # each round has a deck of its own, so there is nothing to remember

    def follow(self, messages: Iterable[Message]) -> dict[int, int]:
        hands, after, seats, before, values = self._no_cards.copy(), [], [], [], []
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
