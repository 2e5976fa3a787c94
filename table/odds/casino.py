"""The exact odds of casino's first round, for a bet of 1 and with no insurance.

Values are kept as what comes back to the player minus what was put at risk. A bust hand brings
nothing back, so only hands that are not bust need to be listed. Where a dealer's natural takes only
the opening bet, as under PEEK and OBO, that loss is left out of a value and added at the end.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial import Polynomial

from pitboss.table.cards import ACE, VALUES
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.money import CHIPS
from pitboss.table.odds.dealer import DealerOdds
from pitboss.table.odds.hands import (
    Counts,
    Floats,
    all_hands,
    chances,
    counts_of,
    full_shoe,
    low_total,
)
from pitboss.table.odds.paths import Ways, chances_of, follow, grow, spot_of
from pitboss.table.odds.splits import split_terms
from pitboss.table.rules import Rules, legal_actions, refuse_unlisted
from pitboss.table.settlement import NATURAL, SURRENDERED, chips_won
from pitboss.table.spots import Action, Strategy, in_order

# Chooses among the legal actions for a hand, given by its number.
Policy = Callable[[int, frozenset[Action]], Action]

_RULES = (
    "1D 2D 3D 4D 5D 6D 7D 8D S17 H17 DAS NDAS DA2 D9 D10 NS LS ES10 ES SPL0 SPL1 SPL2 SPL3 "
    "NRSA RSA NHSA HSA PEEK ENHC NOBO OBO 3:2 6:5 1:1 7:5 2:1"
)


@lru_cache(maxsize=32)
def _legal_by_hand(
    rules: Rules, upcard: int, splits: int = 0, split_aces: bool = False
) -> list[frozenset[Action]]:
    hands = all_hands()
    legal = cache(
        partial(legal_actions, rules, upcard=upcard, splits=splits, split_aces=split_aces)
    )
    facts = zip(hands.totals, hands.soft, hands.pairs, hands.cards, strict=True)
    return [legal(total, soft, pair, two_cards=len(c) == 2) for total, soft, pair, c in facts]


class CasinoOdds:
    def __init__(self, rules: Rules, dealer: Strategy, seen: Sequence[int] = ()) -> None:
        refuse_unlisted(rules, _RULES, "The exact odds")
        self._shoe = full_shoe(rules.decks) - counts_of(seen)
        self.against = cache(
            lambda upcard: UpcardOdds(rules, dealer, upcard, self._shoe - counts_of([upcard]))
        )

    def expectation(self, strategy: Strategy | None = None) -> float:
        """The value of a round under the strategy, or else under the best play of each hand."""
        return sum(self.share_of_expectation(upcard, strategy) for upcard in VALUES)

    def share_of_expectation(self, upcard: int, strategy: Strategy | None) -> float:
        chance = float(self._shoe @ counts_of([upcard]) / self._shoe.sum())
        return chance * self.against(upcard).expectation(strategy)


class UpcardOdds:
    """The odds against one upcard. `shoe` is without that card, but still has the player's."""

    def __init__(self, rules: Rules, dealer: Strategy, upcard: int, shoe: Counts) -> None:
        self._rules = rules
        self._upcard = upcard
        self._shoe = shoe
        self._hands = all_hands()
        self._legal = _legal_by_hand(rules, upcard)
        self._dealer = DealerOdds(dealer, upcard, naturals=False)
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
        return float(self._at_risk(self._shoe - counts_of(cards)))

    def values_in_play(self, cards: Sequence[int]) -> dict[Action, float]:
        """The value of each legal action, given that no peek found a natural."""
        self._refuse_thin_shoe(cards)
        in_play, values = self._chance_in_play(cards), self.action_values(cards)
        if not self._rules.peek:
            lost = 0 if sorted(cards) == [10, ACE] else 1 - in_play
            return {action: value - lost for action, value in values.items()}
        if not in_play:
            raise InputError("Every card left would give the dealer a natural.")
        return {action: value / in_play for action, value in values.items()}

    def action_values(self, cards: Sequence[int], resplit: bool = True) -> dict[Action, float]:
        """The value of each legal action on an unsplit hand, with the best play after it.

        Leaving out resplits makes a split's value rough, and five times quicker to get.
        """
        hand = self._hands.number(cards)
        if len(cards) == 2 and self._hands.totals[hand] == BLACKJACK:
            return {Action.STAND: self._natural_value()}
        legal = self._legal[hand]
        values = {action: best[hand] for action, best in self._best_values.items()}
        if Action.SPLIT in legal:
            policy = self._best_after_split if resplit else self._best_unsplit
            values[Action.SPLIT] = self._split_value(cards[0], policy)
        return {action: values[action] for action in in_order(legal) if action in values}

    def expectation(self, strategy: Strategy | None) -> float:
        played = self._best_round_value() if strategy is None else self._round_value(strategy)
        return played + self._value_of_naturals()

    def _refuse_thin_shoe(self, cards: Sequence[int]) -> None:
        """The sums take it that the shoe cannot run dry, however the hands are played."""
        left = np.repeat(VALUES, self._shoe - counts_of(cards)).tolist()
        splits = Action.SPLIT in self._legal[self._hands.number(cards)]
        most_in_a_hand = BLACKJACK - 1 + max(low_total([card]) for card in (*left, 2))
        most_drawn = most_in_a_hand * (1 + splits * self._rules.splits) - low_total(cards)
        if low_total(left) <= most_drawn + BLACKJACK - 1 - low_total([self._upcard]):
            raise InputError(
                f"Only {len(left)} cards are left, too few to be sure of a whole round."
            )

    def _best_round_value(self) -> float:
        deals = combinations_with_replacement(VALUES, 2)
        return sum(self.chance_of_deal(c) * max(self.action_values(c).values()) for c in deals)

    def _round_value(self, strategy: Strategy) -> float:
        def policy(hand: int, legal: frozenset[Action]) -> Action:
            return strategy(spot_of(hand, self._upcard, legal))

        deals = grow(grow({self._hands.number([]): 1}))
        del deals[self._hands.number([10, ACE])]
        stops = follow(deals, lambda hand: policy(hand, self._legal[hand]))
        value = self.chance_of_deal([10, ACE]) * self._natural_value()
        for hand in stops[Action.SPLIT]:
            cards = self._hands.cards[hand]
            value += self.chance_of_deal(cards) * self._split_value(cards[0], policy)
            del deals[hand]
        nothing = counts_of([])
        return value + float(self._value(deals, stops, nothing, nothing[np.newaxis])[0])

    def _natural_value(self) -> float:
        no_natural = self._no_natural(self._shoe - counts_of([10, ACE]))
        return chips_won(self._rules, NATURAL, 1, BLACKJACK) / CHIPS * float(no_natural)

    def _value_of_naturals(self) -> float:
        """The opening bets that the values leave out. Only another natural keeps its own."""
        pushed = self.chance_of_deal([10, ACE]) * (1 - self._chance_in_play([10, ACE]))
        return pushed - (1 - self._chance_in_play([]))

    def _split_value(self, value: int, policy: Policy) -> float:
        card, pair = counts_of([value]), self._hands.number([value, value])

        def play_after(splits: int) -> Callable[[int], Action]:
            legal = _legal_by_hand(self._rules, self._upcard, splits, value == ACE)
            return lambda hand: policy(hand, legal[hand]) if len(legal[hand]) > 1 else Action.STAND

        resplits = self._rules.splits - 1 if play_after(1)(pair) is Action.SPLIT else 0
        unpaired_terms, any_terms = split_terms(resplits)
        runs_of_cards = np.outer(range(max(len(unpaired_terms), len(any_terms))), card)
        runs = chances(runs_of_cards, self._shoe - 2 * card[np.newaxis])[:, 0]
        gone = card + runs_of_cards  # the other split hand holds one pair card

        def weighted(start: Ways, terms: Polynomial) -> float:
            weights = terms.coef.astype(np.float64)
            stops = follow(start, play_after(1 + resplits))
            values = self._value(start, stops, card, gone[: len(weights)])
            return float((weights * runs[: len(weights)]) @ values)

        unpaired = grow({self._hands.number([value]): 1})
        del unpaired[pair]
        # A hand that takes any second card is unpaired, or else paired with chance p.
        return weighted(unpaired, unpaired_terms + any_terms) + weighted({pair: 1}, any_terms)

    def _value(self, start: Ways, stops: dict[Action, Ways], held: Counts, gone: Counts) -> Floats:
        """The value of reaching `start` from the cards held and playing on to `stops`.

        There is one value for each row of `gone`, the other cards that are out of the shoe.
        """

        def expected(ways: Ways, worth: Callable[[Counts, Counts], Floats]) -> Floats:
            if not ways:
                return np.zeros(len(gone))
            hands = list(ways)
            out = self._hands.counts[hands] + gone[:, np.newaxis]
            worths = worth(out, self._hands.total_array[hands])
            terms = chances_of(ways, held, self._shoe - gone - held) * worths
            return np.asarray(terms.sum(axis=1))

        def stake(out: Counts, _totals: Counts) -> Floats:
            return self._at_risk(self._shoe - out)

        def half_back(out: Counts, _totals: Counts) -> Floats:
            return self._surrender_returns(self._shoe - out)

        doubled = stops[Action.DOUBLE]
        return (
            expected(stops[Action.STAND], self._returns)
            + 2 * expected(grow(doubled), self._returns)
            + expected(stops[Action.SURRENDER], half_back)
            - expected(start, stake)
            - expected(doubled, stake)
        )

    @cached_property
    def _best_values(self) -> dict[Action, list[float]]:
        """For every hand, the value of each action but split, legal or not."""
        hands = self._hands
        left = np.maximum(self._shoe - hands.counts, 0)
        next_card = left / np.maximum(left.sum(axis=1, keepdims=True), 1)
        stand = np.append(self._returns(hands.counts, hands.total_array), 0.0)  # 0 for BUST
        best, hit = stand.copy(), np.zeros(len(hands))
        sizes = hands.counts.sum(axis=1)
        for size in range(sizes.max(), 1, -1):
            level = np.flatnonzero((sizes == size) & (hands.total_array < BLACKJACK))
            hit[level] = (next_card[level] * best[hands.child_array[level]]).sum(axis=1)
            best[level] = np.maximum(stand[level], hit[level])
        one_card = (next_card * stand[hands.child_array]).sum(axis=1)
        stake = self._at_risk(left)
        return {
            Action.STAND: (stand[:-1] - stake).tolist(),
            Action.HIT: (hit - stake).tolist(),
            Action.DOUBLE: (2 * (one_card - stake)).tolist(),
            Action.SURRENDER: (self._surrender_returns(left) - stake).tolist(),
        }

    def _best_after_split(self, hand: int, legal: frozenset[Action]) -> Action:
        """Split again if possible, and otherwise play as is best for the same cards unsplit."""
        return Action.SPLIT if Action.SPLIT in legal else self._best_unsplit(hand, legal)

    def _best_unsplit(self, hand: int, legal: frozenset[Action]) -> Action:
        values = self._best_values
        best = Action.STAND
        for action in legal:
            if action in values and values[action][hand] > values[best][hand]:
                best = action
        return best

    def _returns(self, out: Counts, totals: Counts) -> Floats:
        """What standing on each total brings back with those cards out: 2 a win and 1 a push."""
        left = self._shoe - out
        beat, tie = self._dealer.beat_and_tie(totals, left)
        return 2 * (self._no_natural(left) - beat) - tie

    def _at_risk(self, shoes: Counts) -> Floats:
        """The chance that a stake can be lost: under plain ENHC even to a natural."""
        return self._no_natural(shoes) if self._takes_one_bet else np.ones(shoes.shape[:-1])

    def _surrender_returns(self, shoes: Counts) -> Floats:
        no_natural = self._no_natural(shoes)
        return no_natural / 2 + (1 - no_natural) * self._surrender_saves

    def _no_natural(self, shoes: Counts) -> Floats:
        left = np.maximum(shoes, 0)
        makers = left @ counts_of([BLACKJACK - self._upcard])
        chance: Floats = 1 - makers / np.maximum(left.sum(axis=-1), 1)
        return chance
