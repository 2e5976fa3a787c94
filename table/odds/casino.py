"""The exact odds of casino's first round, for a bet of 1 and with no insurance.

Values are kept as what comes back to the player minus what was put at risk. A bust hand brings
nothing back, so only hands that are not bust need to be listed. Where a dealer's natural takes only
the opening bet, as under PEEK and OBO, that loss is left out of a value and added at the end.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np

from pitboss.table.cards import ACE, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.money import CHIPS
from pitboss.table.odds.dealer import (
    DealerOdds,
    TooFewCards,
    Ways,
    after_one_card,
    chances_of,
    follow,
    grow,
    refuse_thin_shoe,
    spot_of,
    together,
)
from pitboss.table.odds.hands import (
    Counts,
    Floats,
    all_hands,
    chances,
    counts_in,
    counts_of,
    full_shoe,
    key_of,
    sizes_in,
)
from pitboss.table.odds.splits import split_terms
from pitboss.table.rules import Rules, legal_actions, refuse_unlisted
from pitboss.table.settlement import NATURAL, SURRENDERED, chips_won
from pitboss.table.shapes import SHAPES
from pitboss.table.spots import STAND, Action, Strategy, in_order

# Chooses among the legal actions for a hand, given by its number.
Policy = Callable[[int, frozenset[Action]], Action]

_RULES = (
    "1D 2D 3D 4D 5D 6D 7D 8D S17 H17 DAS NDAS DA2 D9 D10 NS LS ES10 ES SPL0 SPL1 SPL2 SPL3 "
    "NRSA RSA NHSA HSA PEEK ENHC NOBO OBO 3:2 6:5 1:1 7:5 2:1"
)


# A split's rough value settles whether it is best, unless another action is as close as this.
# With one deck and odd dealers, the widest gap that it was seen to get wrong is 0.063.
ROUGH = 0.15


@lru_cache(maxsize=64)
def _legal_by_shape(
    rules: Rules, upcard: int, splits: int = 0, split_aces: bool = False
) -> list[frozenset[Action]]:
    legal = partial(legal_actions, rules, upcard=upcard, splits=splits, split_aces=split_aces)
    return [legal(total, soft, pair, two_cards=cards == 2) for total, soft, pair, cards in SHAPES]


class CasinoOdds:
    def __init__(self, rules: Rules, dealer: Strategy, seen: Sequence[int] = ()) -> None:
        self._shoe = full_shoe(rules.decks) - counts_of(seen)
        self.against = cache(
            lambda upcard: UpcardOdds(rules, dealer, upcard, self._shoe - counts_of([upcard]))
        )

    def expectation(self, strategy: Strategy | None = None) -> float:
        """The value of a round under the strategy, or else under the best play of each hand."""
        return sum(self.share_of_expectation(upcard, strategy) for upcard in VALUES)

    def rough_expectation(self) -> float:
        """Under the best play, with rough splits. Two like shoes err alike."""
        return sum(self._chance_of(up) * self.against(up).rough_expectation() for up in VALUES)

    def share_of_expectation(self, upcard: int, strategy: Strategy | None) -> float:
        return self._chance_of(upcard) * self.against(upcard).expectation(strategy)

    def _chance_of(self, upcard: int) -> float:
        return float(self._shoe @ counts_of([upcard]) / self._shoe.sum())


class UpcardOdds:
    """The odds against one upcard. `shoe` is without that card, but still has the player's.

    With `holding`, which is quicker, only hands that have those cards are valued rightly.
    """

    def __init__(
        self, rules: Rules, dealer: Strategy, upcard: int, shoe: Counts, holding: Sequence[int] = ()
    ) -> None:
        refuse_unlisted(rules, _RULES, "The exact odds")
        self._rules = rules
        self._upcard = upcard
        self._shoe = shoe
        self._hands = all_hands()
        self._wanted = self._hands.holding(holding)
        self._legal = _legal_by_shape(rules, upcard)
        self._dealer = DealerOdds(dealer, upcard, shoe, naturals=False)
        # What a dealer's natural takes: only the opening bet or not, and how much of a surrender.
        self._takes_one_bet = rules.peek or chips_won(rules, BLACKJACK, 2, NATURAL) == -CHIPS
        self._surrender_saves = 1 + chips_won(rules, BLACKJACK, SURRENDERED, NATURAL) / CHIPS

    def chance_of_deal(self, cards: Sequence[int]) -> float:
        first, second = (int(self._shoe[card - VALUES[0]]) for card in cards)
        size = int(self._shoe.sum())
        ways = first * (first - 1) if cards[0] == cards[1] else 2 * first * second
        return ways / (size * (size - 1))

    def _chance_in_play(self, cards: Sequence[int]) -> float:
        """The chance that the way in which this hand is played matters."""
        return float(self._at_risk(np.array(key_of(cards))))

    def values_in_play(
        self, cards: Sequence[int], must_resplit: bool = True
    ) -> dict[Action, float]:
        """The value of each legal action, given that no peek found a natural."""
        may_split = Action.SPLIT in self._legal_for(self._hands.number(cards))
        refuse_thin_shoe(self._shoe, cards, self._upcard, 1 + may_split * self._rules.splits)
        in_play, values = self._chance_in_play(cards), self.action_values(cards)
        if may_split and not must_resplit:
            once = self._split_value(cards[0], self._best_unsplit)
            values[Action.SPLIT] = max(values[Action.SPLIT], once)
        if not self._rules.peek:
            lost = 0 if sorted(cards) == [10, ACE] else 1 - in_play
            return {action: value - lost for action, value in values.items()}
        if not in_play:
            raise TooFewCards("Every card left would give the dealer a natural.")
        return {action: value / in_play for action, value in values.items()}

    def action_values(self, cards: Sequence[int], resplit: bool = True) -> dict[Action, float]:
        """The value of each legal action on an unsplit hand, with the best play after it.

        Leaving out resplits makes a split's value rough, and five times quicker to get.
        """
        policy = self._best_after_split if resplit else self._best_unsplit
        return self._values(cards, partial(self._split_value, policy=policy))

    def rough_values(self, cards: Sequence[int], resplit: bool = False) -> dict[Action, float]:
        """The same at once, but split hands take no cards from each other.

        With `resplit` they are split again where that gains.
        """
        return self._values(cards, partial(self._rough_split_value, resplit=resplit))

    def _values(self, cards: Sequence[int], split: Callable[[int], float]) -> dict[Action, float]:
        hand = self._hands.number(cards)
        if len(cards) == 2 and self._hands.totals[hand] == BLACKJACK:
            return {Action.STAND: self._natural_value()}
        return {
            action: split(cards[0]) if action is Action.SPLIT else self._best_values[action][hand]
            for action in in_order(self._legal_for(hand))
        }

    def _rough_split_value(self, value: int, resplit: bool) -> float:
        legal = _legal_by_shape(self._rules, self._upcard, 1, value == ACE)
        hands = self._hands.children[self._hands.number([value])]
        best = [self._best_unsplit(hand, legal[self._hands.shapes[hand]]) for hand in hands]
        worths = [self._best_values[action][hand] for action, hand in zip(best, hands, strict=True)]
        left, place = self._shoe - counts_of([value, value]), value - VALUES[0]
        one = float(np.average(worths, weights=left))
        if not (resplit and Action.SPLIT in legal[self._hands.shapes[hands[place]]]):
            return 2 * one
        paired = left[place] / left.sum()
        unpaired, any_card = (
            np.polyval(terms[::-1], paired) for terms in split_terms(self._rules.splits - 1)
        )
        return max(2 * one, float(unpaired * (one - paired * worths[place]) + any_card * one))

    def rough_expectation(self) -> float:
        played = self._over_deals(lambda cards: max(self.rough_values(cards, True).values()))
        return played + self._value_of_naturals()

    def expectation(self, strategy: Strategy | None = None) -> float:
        played = (
            self._over_deals(self._best_value) if strategy is None else self._round_value(strategy)
        )
        return played + self._value_of_naturals()

    def _legal_for(self, hand: int) -> frozenset[Action]:
        return self._legal[self._hands.shapes[hand]]

    def _over_deals(self, worth: Callable[[Sequence[int]], float]) -> float:
        deals = combinations_with_replacement(VALUES, 2)
        return sum(self.chance_of_deal(cards) * worth(cards) for cards in deals)

    def _best_value(self, cards: Sequence[int]) -> float:
        values = self.rough_values(cards)
        split = values.pop(Action.SPLIT, -math.inf)
        best = max(values.values())
        return max(self.action_values(cards).values()) if split > best - ROUGH else best

    def _round_value(self, strategy: Strategy) -> float:
        @cache
        def ask(shape: int, legal: frozenset[Action]) -> Action:
            return strategy(spot_of(SHAPES[shape], self._upcard, legal))

        def policy(hand: int, legal: frozenset[Action]) -> Action:
            return ask(self._hands.shapes[hand], legal)

        deals = grow(grow({self._hands.number([]): 1}))
        del deals[self._hands.number([10, ACE])]
        stops = follow(deals, lambda hand: policy(hand, self._legal_for(hand)))
        value = self.chance_of_deal([10, ACE]) * self._natural_value()
        for hand in stops[Action.SPLIT]:
            cards = self._hands.cards[hand]
            value += self.chance_of_deal(cards) * self._split_value(cards[0], policy)
            del deals[hand]
        return value + float(self._value(deals, stops, counts_of([]), np.array([key_of([])]))[0])

    def _natural_value(self) -> float:
        no_natural = self._no_natural(np.array(key_of([10, ACE])))
        return chips_won(self._rules, NATURAL, 1, BLACKJACK) / CHIPS * float(no_natural)

    def _value_of_naturals(self) -> float:
        """The opening bets that the values leave out. Only another natural keeps its own."""
        pushed = self.chance_of_deal([10, ACE]) * (1 - self._chance_in_play([10, ACE]))
        return pushed - (1 - self._chance_in_play([]))

    def _split_value(self, value: int, policy: Policy) -> float:
        pair = self._hands.number([value, value])

        def play_after(splits: int) -> Callable[[int], Action]:
            choices = _legal_by_shape(self._rules, self._upcard, splits, value == ACE)

            def play(hand: int) -> Action:
                legal = choices[self._hands.shapes[hand]]
                return policy(hand, legal) if len(legal) > 1 else STAND

            return play

        resplits = self._rules.splits - 1 if play_after(1)(pair) is Action.SPLIT else 0
        unpaired_terms, any_terms = split_terms(resplits)
        card, more = counts_of([value]), np.arange(len(any_terms))
        runs = chances(np.outer(more, card), self._shoe - 2 * card[np.newaxis])[:, 0]
        gone = (1 + more) * key_of([value])  # the other split hand holds one pair card

        def weighted(start: Ways, terms: Floats) -> float:
            stops = follow(start, play_after(1 + resplits))
            wanted = np.flatnonzero(terms)
            return float((terms * runs)[wanted] @ self._value(start, stops, card, gone[wanted]))

        unpaired = grow({self._hands.number([value]): 1})
        del unpaired[pair]
        # A hand that takes any second card is unpaired, or else paired with chance p.
        return weighted(unpaired, unpaired_terms + any_terms) + weighted({pair: 1}, any_terms)

    def _value(self, start: Ways, stops: dict[Action, Ways], held: Counts, gone: Counts) -> Floats:
        """The value of reaching `start` from the cards held and playing on to `stops`.

        There is one value for each key in `gone`, the other cards that are out of the shoe.
        """
        shoes = self._shoe - held - counts_in(gone, VALUES)

        def expected(worth: Callable[[Counts, Counts], Floats], ways: Ways) -> Floats:
            if not ways:
                return np.zeros(len(gone))
            hands = np.array(list(ways))
            out = self._hands.keys[hands] + gone[:, np.newaxis]
            terms = chances_of(ways, held, shoes) * worth(out, self._hands.total_array[hands])
            return np.asarray(terms.sum(axis=1))

        doubled = stops[Action.DOUBLE]
        twice = grow(together(doubled, doubled))
        return (
            expected(self._returns, together(stops[Action.STAND], twice))
            + expected(self._surrender_returns, stops[Action.SURRENDER])
            - expected(self._at_risk, together(start, doubled))
        )

    @cached_property
    def _best_values(self) -> dict[Action, list[float]]:
        """For every hand, the value of each action but split, legal or not."""
        hands, wanted = self._hands, self._wanted
        stand = np.zeros(len(hands))
        stand[wanted] = self._returns(hands.keys[wanted], hands.total_array[wanted])
        one_card, hit = after_one_card(stand, self._shoe)
        stake = self._at_risk(hands.keys)
        return {
            Action.STAND: (stand - stake).tolist(),
            Action.HIT: (hit - stake).tolist(),
            Action.DOUBLE: (2 * (one_card - stake)).tolist(),
            Action.SURRENDER: (self._surrender_returns(hands.keys) - stake).tolist(),
        }

    def _best_after_split(self, hand: int, legal: frozenset[Action]) -> Action:
        """Split again if possible, and otherwise play as is best for the same cards unsplit."""
        return Action.SPLIT if Action.SPLIT in legal else self._best_unsplit(hand, legal)

    def _best_unsplit(self, hand: int, legal: frozenset[Action]) -> Action:
        values = self._best_values
        best = STAND
        for action in legal:
            if action in values and values[action][hand] > values[best][hand]:
                best = action
        return best

    def _returns(self, out: Counts, totals: Counts) -> Floats:
        """What standing on each total brings back with those cards out: 2 a win and 1 a push."""
        return 2 * self._no_natural(out) - self._dealer.taken(totals, out)

    def _at_risk(self, out: Counts, _totals: object = None) -> Floats:
        """The chance that a stake can be lost: under plain ENHC even to a natural."""
        return self._no_natural(out) if self._takes_one_bet else np.ones(out.shape)

    def _surrender_returns(self, out: Counts, _totals: object = None) -> Floats:
        no_natural = self._no_natural(out)
        return no_natural / 2 + (1 - no_natural) * self._surrender_saves

    def _no_natural(self, out: Counts) -> Floats:
        maker = BLACKJACK - self._upcard
        if maker not in VALUES:
            return np.ones(out.shape)
        makers = self._shoe[maker - VALUES[0]] - counts_in(out, [maker])[..., 0]
        chance: Floats = 1 - np.maximum(makers, 0) / np.maximum(self._shoe.sum() - sizes_in(out), 1)
        return chance
