"""A shoe of cards, shuffled or stacked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pitboss.table.cards import DECK, Card
from pitboss.table.shuffle import discards_key, shoe_key, shuffled


class OutOfCards(BaseException):
    """A card was needed and none was left. A game's `except Exception` must not catch it."""


class Shoe:
    def __init__(self, number: int, cards: Iterator[Card], size: int, key: int | None) -> None:
        self.number = number
        self.size = size
        self.dealt: list[Card] = []
        self.ran_dry = False
        self._cards = cards
        self._key = key
        self._discards = 0

    @classmethod
    def shuffle(cls, decks: int, seed: int, table: int, number: int) -> Shoe:
        key = shoe_key(seed, table, number)
        return cls(number, shuffled(DECK * decks, key), len(DECK) * decks, key)

    @classmethod
    def stack(cls, cards: Sequence[Card]) -> Shoe:
        return cls(1, iter(cards), len(cards), None)

    @property
    def stacked(self) -> bool:
        return self._key is None

    def draw(self) -> Card:
        for card in self._cards:
            self.dealt.append(card)
            return card
        self.ran_dry = True
        raise OutOfCards

    def clear_table(self) -> None:
        """Count every card dealt so far as a discard."""
        self._discards = len(self.dealt)

    def reshuffle_discards(self) -> int:
        """Go on with the discards of earlier rounds, and return how many there are."""
        if self._key is None or not self._discards:
            raise OutOfCards
        count, self._discards = self._discards, 0
        self._cards = shuffled(self.dealt[:count], discards_key(self._key))
        return count
