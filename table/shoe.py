"""A shoe of cards, shuffled or stacked.

What a seed deals is a promise to users, and docs/statistics.md writes the shuffle down.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import tee
from struct import Struct

from pitboss.table.cards import Card
from pitboss.table.scoring import MAX_DRAWS


class OutOfCards(BaseException):
    """A card was needed and none was left. A game's `except Exception` must not catch it."""


class Shoe:
    """`key` is what it is shuffled by. It also seeds a game's own chance, even if `stacked`."""

    def __init__(
        self, number: int, cards: Iterator[Card], size: int, key: int, stacked: bool = False
    ) -> None:
        self.number = number
        self.size = size
        self.dealt: list[Card] = []
        self.ran_dry = False
        self._cards = cards
        self.key = key
        self.stacked = stacked
        self._discards = 0

    @classmethod
    def shuffle(cls, cards: Sequence[Card], seed: int, table: int, number: int) -> Shoe:
        key = shoe_key(seed, table, number)
        return cls(number, shuffled(cards, key), len(cards), key)

    @classmethod
    def endless(cls, cards: Sequence[Card], seed: int, table: int, number: int) -> Shoe:
        """Each card is drawn from all of them anew."""
        key = shoe_key(seed, table, number)
        draws = (cards[word(key, n) * len(cards) >> 64] for n in range(1, MAX_DRAWS + 1))
        return cls(number, draws, len(cards), key)

    @classmethod
    def stack(cls, cards: Sequence[Card], seed: int = 0) -> Shoe:
        return cls(1, iter(cards), len(cards), shoe_key(seed, 1, 1), stacked=True)

    def draw(self) -> Card:
        for card in self._cards:
            self.dealt.append(card)
            return card
        self.ran_dry = True
        raise OutOfCards

    def peek(self) -> Card | None:
        self._cards, ahead = tee(self._cards)
        return next(ahead, None)

    def clear_table(self) -> None:
        """Count every card dealt so far as a discard."""
        self._discards = len(self.dealt)

    def reshuffle_discards(self) -> int:
        """Go on with the discards of earlier rounds, and return how many there are."""
        if self.stacked or not self._discards:
            raise OutOfCards
        count, self._discards = self._discards, 0
        self._cards = shuffled(self.dealt[:count], discards_key(self.key))
        return count


MAX_SEED = _MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15
FIRST_MIXER = 0xBF58476D1CE4E5B9
SECOND_MIXER = 0x94D049BB133111EB


def word(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator that was seeded with `key`."""
    return _mixed(key + index * GAMMA, _MASK)


def _mixed(z: int, mask: int) -> int:
    z &= mask
    z = ((z ^ (z >> 30)) & mask) * FIRST_MIXER & mask
    z = ((z ^ (z >> 27)) & mask) * SECOND_MIXER & mask
    return (z ^ (z >> 31)) & mask


def shoe_key(seed: int, table: int, shoe: int) -> int:
    return word(word(word(seed, 1), table), shoe)


def discards_key(key: int) -> int:
    """The key for reshuffling a shoe's discards. The shoe's own shuffle starts at word 1."""
    return word(key, 0)


def shuffled(cards: Iterable[Card], key: int) -> Iterator[Card]:
    """A front-to-back Fisher-Yates shuffle, which works only as far as it is read."""
    pile = list(cards)
    size = len(pile)
    for place, bits in enumerate(_half_words(key, size)):
        pick = place + (bits * (size - place) >> 32)
        card = pile[pick]
        pile[pick] = pile[place]
        yield card


def _half_words(key: int, count: int) -> tuple[int, ...]:
    """The low and high halves of words 1, 2 and so on. One long number holds them all at once."""
    ones, indices, halves = _lanes(count)
    z = _mixed(key * ones + indices * GAMMA, _MASK * ones)
    return halves.unpack(z.to_bytes(halves.size, "little"))[:count]


@lru_cache(maxsize=16)
def _lanes(count: int) -> tuple[int, int, Struct]:
    """Each word has a lane of 128 bits, which is room enough for its products."""
    lanes = range((count + 1) // 2)
    ones, indices = sum(1 << 128 * i for i in lanes), sum(i + 1 << 128 * i for i in lanes)
    return ones, indices, Struct("<" + "II8x" * len(lanes))
