"""The shuffle. What a seed deals is a promise to users: docs/statistics.md writes it down."""

from collections.abc import Iterable, Iterator

from pitboss.table.cards import Card

MAX_SEED = _MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15
FIRST_MIXER = 0xBF58476D1CE4E5B9
SECOND_MIXER = 0x94D049BB133111EB


def word(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator that was seeded with `key`."""
    z = (key + index * GAMMA) & _MASK
    z = ((z ^ (z >> 30)) * FIRST_MIXER) & _MASK
    z = ((z ^ (z >> 27)) * SECOND_MIXER) & _MASK
    return z ^ (z >> 31)


def shoe_key(seed: int, table: int, shoe: int) -> int:
    return word(word(word(seed, 1), table), shoe)


def discards_key(key: int) -> int:
    """The key for reshuffling a shoe's discards. The shoe's own shuffle starts at word 1."""
    return word(key, 0)


def shuffled(cards: Iterable[Card], key: int) -> Iterator[Card]:
    """A front-to-back Fisher-Yates shuffle, which works only as far as it is read."""
    pile = list(cards)
    size = len(pile)
    bits = 0
    for place in range(size):
        bits = bits >> 32 if place & 1 else word(key, place // 2 + 1)
        pick = place + ((bits & 0xFFFFFFFF) * (size - place) >> 32)
        card = pile[pick]
        pile[pick] = pile[place]
        yield card
