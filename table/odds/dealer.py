"""The chance of each final total of the dealer's, from many shoes at once."""

import numpy as np

from pitboss.table.cards import VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.odds.hands import Counts, Floats, all_hands, deals, orderings
from pitboss.table.odds.paths import follow, grow, spot_of
from pitboss.table.spots import Action, Strategy

# Few distinct sets of small cards occur, and few of large ones. Counting the ways for each set
# once leaves one product for each hand, where all ten card values would take ten.
_SMALL = [0, 1, 2, 9]
_LARGE = [3, 4, 5, 6, 7, 8]
_SHOES_AT_ONCE = 256  # keeps the arrays in the processor's cache
# One round's shoes differ by fewer than 64 cards of a value, so this packs each into a number.
_KEY_DIGITS = 64 ** np.arange(len(VALUES), dtype=np.int64)


class DealerOdds:
    """Lists the hands that the dealer stands on. The rest of the probability is a bust."""

    def __init__(
        self, dealer: Strategy, upcard: int, to_beat: int | None = None, naturals: bool = True
    ) -> None:
        hands = all_hands()
        shown = hands.number([upcard])
        start = grow({shown: 1})
        if not naturals:
            start = {hand: ways for hand, ways in start.items() if hands.totals[hand] < BLACKJACK}
        stops = follow(start, lambda hand: dealer(spot_of(hand, upcard, to_beat=to_beat)))
        ways = stops[Action.STAND]
        stood = sorted(ways, key=lambda hand: (hands.totals[hand], len(hands.cards[hand])))
        draws = hands.counts[stood] - hands.counts[shown]
        self._ways = np.array([ways[hand] for hand in stood], dtype=np.float64)[:, np.newaxis]
        self._small, self._small_of = np.unique(draws[:, _SMALL], axis=0, return_inverse=True)
        self._large, self._large_of = np.unique(draws[:, _LARGE], axis=0, return_inverse=True)
        groups = np.column_stack([hands.total_array[stood], draws.sum(axis=1)])
        groups, self._group_starts = np.unique(groups, axis=0, return_index=True)
        self._totals, self._sizes = groups.T
        self._known: dict[int, int] = {}  # each shoe's row in `_finals`
        self._finals = np.zeros((0, BLACKJACK + 1))

    def beat_and_tie(self, totals: Counts, shoes: Counts) -> tuple[Floats, Floats]:
        """For each total and its shoe, the chances that the dealer stands above it, and on it."""
        finals = self._recall(np.maximum(shoes, 0).reshape(-1, len(VALUES)))
        finals = finals.reshape(*shoes.shape[:-1], -1)
        margin = np.arange(BLACKJACK + 1) - totals[..., np.newaxis]
        return (finals * (margin > 0)).sum(axis=-1), (finals * (margin == 0)).sum(axis=-1)

    def _recall(self, shoes: Counts) -> Floats:
        """Split hands leave the same shoes again and again, so each is worked out once."""
        keys = (shoes % 64 @ _KEY_DIGITS).tolist()
        new = {key: place for place, key in enumerate(keys) if key not in self._known}
        if new:
            self._known.update({key: len(self._finals) + row for row, key in enumerate(new)})
            batches = np.array_split(shoes[list(new.values())], 1 + len(new) // _SHOES_AT_ONCE)
            self._finals = np.vstack([self._finals, *map(self._work_out, batches)])
        return self._finals[[self._known[key] for key in keys]]

    def _work_out(self, shoes: Counts) -> Floats:
        ways = orderings(self._small, shoes[:, _SMALL])[self._small_of.ravel()]
        ways *= orderings(self._large, shoes[:, _LARGE])[self._large_of.ravel()]
        ways *= self._ways
        groups = np.add.reduceat(ways, self._group_starts) / deals(self._sizes, shoes)
        finals = np.zeros((BLACKJACK + 1, len(shoes)))
        for total, chances in zip(self._totals, groups, strict=True):
            finals[total] += chances
        return finals.T
