"""What each position is worth under the best play in an endless shoe. Luck is measured by this."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from pitboss.table import luck
from pitboss.table.cards import ACE, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.money import CHIPS
from pitboss.table.odds.hands import CHANCES
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.settlement import NATURAL, SURRENDERED, against_dealer, chips_won
from pitboss.table.shapes import EMPTY, FINISH, SHAPES, WITH_CARD
from pitboss.table.spots import HIT_OR_STAND, Action, Spot, Strategy

_CHILDREN = np.array(WITH_CARD)[:, VALUES]
_HANDS, _FINISHES = range(len(SHAPES)), range(NATURAL + 1)
# Each hand comes after all that it can grow into.
_HIGHEST_FIRST = sorted(_HANDS, key=lambda hand: 10 * SHAPES[hand].soft - SHAPES[hand].total)


@lru_cache(maxsize=8)
def endless_worth(rules: Rules | None, dealer: Strategy) -> luck.Worth:
    """For casino under these rules, or with none for duel."""
    worth = np.zeros((luck.STAGES, ACE + 1, len(SHAPES)))
    standing = _standing(rules, dealer)
    worth[luck.STANDING :, VALUES] = standing
    for place, upcard in enumerate(VALUES):
        player = _Player(rules, upcard, standing[:, place, WITH_CARD[EMPTY][upcard]])
        for stage, value_of in player.stages().items():
            worth[stage, upcard] = [value_of(hand) for hand in _HANDS]
    singles = _CHILDREN[EMPTY]
    by_upcard_and_card = worth[luck.OPENING, VALUES][:, _CHILDREN[singles]] @ CHANCES
    worth[luck.UPCARD, VALUES[0] :][:, singles] = by_upcard_and_card.T
    worth[luck.OPENING, 0, singles] = CHANCES @ by_upcard_and_card
    grains: luck.Worth = np.rint(worth * luck.GRAINS).astype(np.int64).tolist()
    return grains


def _standing(rules: Rules | None, dealer: Strategy) -> NDArray[np.float64]:
    """By the seat's finish, the upcard and the dealer's hand, given that it is no natural."""
    won = np.array([[_won(rules, own, 1, other) for other in _FINISHES] for own in _FINISHES])
    values = np.repeat(won[:, np.newaxis, FINISH[False]], len(VALUES), axis=1)
    to_beat = [None] if rules else _FINISHES
    for hand in _HIGHEST_FIRST:
        total, soft, pair, cards = SHAPES[hand]
        if total >= BLACKJACK:
            continue
        chances = CHANCES * [not rules or cards > 1 or total + v != BLACKJACK for v in VALUES]
        spots = [[Spot(total, soft, pair, up, to_beat=own) for up in VALUES] for own in to_beat]
        hits = [[cards < 2 or dealer(spot) is Action.HIT for spot in row] for row in spots]
        drawn = values[:, :, _CHILDREN[hand]] @ chances / chances.sum()
        values[:, :, hand] = np.where(hits, drawn, values[:, :, hand])
    return values


def _won(rules: Rules | None, finish: int, stake: int, dealer: int) -> float:
    if rules is None:
        return float(against_dealer(finish, dealer))
    return chips_won(rules, finish, stake, dealer) / CHIPS


class _Player:
    """The values of a seat's hands against one upcard."""

    def __init__(self, rules: Rules | None, upcard: int, standing: NDArray[np.float64]) -> None:
        self._rules = rules
        self._upcard = upcard
        self._standing = standing.tolist()
        natural = float(CHANCES[BLACKJACK - upcard - VALUES[0]]) if rules and upcard >= 10 else 0.0
        # The dealer's natural comes either before the hand is played or after it.
        self._before, self._after = (natural, 0.0) if rules and rules.peek else (0.0, natural)
        self._best = cache(self._work_out_best)

    def stages(self) -> dict[int, Callable[[int], float]]:
        return {
            luck.OPENING: self._opening,
            luck.PLAYING: lambda hand: self._best(hand, 0, False),
            luck.DOUBLED: lambda hand: self._ended(FINISH[False][hand], 2),
            luck.SPLIT_HAND: lambda hand: self._best(hand, 1, False),
            luck.SPLIT_ACE: lambda hand: self._best(hand, 1, True),
        }

    def _opening(self, hand: int) -> float:
        peeked = _won(self._rules, FINISH[True][hand], 1, NATURAL)
        return self._before * peeked + (1 - self._before) * self._best(hand, 0, False)

    def _ended(self, finish: int, stake: int) -> float:
        no_natural: float = stake * self._standing[finish] if stake else -0.5
        natural = _won(self._rules, finish, stake, NATURAL)
        return (1 - self._after) * no_natural + self._after * natural

    def _work_out_best(self, hand: int, splits: int, split_aces: bool) -> float:
        total, soft, pair, cards = SHAPES[hand]
        finish = FINISH[self._rules is not None and not splits][hand]
        legal = HIT_OR_STAND if total < BLACKJACK else frozenset()
        if self._rules:
            facts = {"two_cards": cards == 2, "split_aces": split_aces}
            legal = legal_actions(
                self._rules, total, soft, pair, self._upcard, splits=splits, **facts
            )
        values = [self._ended(finish, 1)]
        if Action.HIT in legal:
            values.append(_mean(hand, lambda new: self._best(new, splits, split_aces)))
        if Action.DOUBLE in legal:
            values.append(_mean(hand, lambda new: self._ended(FINISH[False][new], 2)))
        if Action.SURRENDER in legal:
            values.append(self._ended(finish, SURRENDERED))
        if pair and Action.SPLIT in legal:
            single = WITH_CARD[EMPTY][pair]
            values.append(2 * _mean(single, lambda new: self._best(new, splits + 1, pair == ACE)))
        return max(values)


def _mean(hand: int, value_of: Callable[[int], float]) -> float:
    """Over the hands that one more card can make."""
    return (
        sum(value_of(WITH_CARD[hand][value]) * (4 if value == 10 else 1) for value in VALUES) / 13
    )
