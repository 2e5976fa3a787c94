"""A game's own deck, card values and target, and the hands that are added up by them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from pitboss.table.cards import DECK, Card, cards_named, parse_cards, parse_deck
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand

MAX_VALUE = 1_000  # of a card, either way from 0
MAX_SHOE = 1_000  # cards
MAX_DRAWS = 10_000  # from an endless deck, in one round
_ACES_DROP = 10


@dataclass(frozen=True)
class Scoring:
    """`values` has only the cards that the game values itself. With no target, it is infinite."""

    deck: tuple[Card, ...]
    values: Mapping[Card, int]
    target: float
    aces_drop: bool

    @classmethod
    def of(cls, game: Any) -> Scoring:
        """From the facts of a `Game` class. A card's own value goes before that of its rank."""
        named = [(cards_named(str(name)), value) for name, value in (game.values or {}).items()]
        named.sort(key=lambda it: -len(it[0]))
        values = {card: int(value) for cards, value in named for card in cards}
        deck = DECK if game.deck is None else parse_deck(game.deck)
        return cls(deck, values, math.inf if game.target is None else game.target, game.aces_drop)

    @property
    def is_usual(self) -> bool:
        """Whether hands add up as in blackjack."""
        return not self.values and self.target == BLACKJACK

    def value_of(self, card: Card) -> int:
        return self.values.get(card, card.value)

    def can_drop(self, card: Card) -> bool:
        return self.aces_drop and card.rank == "A" and card not in self.values

    def least_value_of(self, card: Card) -> int:
        return self.value_of(card) - _ACES_DROP if self.can_drop(card) else self.value_of(card)

    def hand(self, cards: Iterable[Card] = ()) -> Hand:
        empty = NO_CARDS if self.is_usual else OwnHand(scoring=self)
        return reduce(lambda hand, card: hand.with_card(card, self.aces_drop), cards, empty)


def read_stack(text: str, game: Any, decks: int) -> tuple[Card, ...]:
    """Cards that this `Game` class could deal from one shoe."""
    return parse_cards(text, MAX_DRAWS if game.endless else decks, Scoring.of(game).deck)


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnHand(Hand):
    """A hand in a game that has its own values or target."""

    scoring: Scoring = field(repr=False, compare=False)
    # The total with every ace high, and how many of them could drop.
    highest: int = field(default=0, repr=False, compare=False)
    aces: int = field(default=0, repr=False, compare=False)

    def __post_init__(self) -> None:
        """Here a total of 0 may be a real one, so it is not worked out again."""

    def with_card(self, card: Card, aces_drop: bool = True) -> Hand:
        scoring = self.scoring
        highest, aces = self.highest + scoring.value_of(card), self.aces + scoring.can_drop(card)
        total, still_high = highest, aces
        while still_high and total > scoring.target:
            total, still_high = total - _ACES_DROP, still_high - 1
        soft = still_high > 0 and scoring.target < math.inf
        cards = (*self.cards, card)
        return OwnHand(cards, total, soft, scoring=scoring, highest=highest, aces=aces)

    def value_of(self, card: Card) -> int:
        return self.scoring.value_of(card)

    @property
    def bust(self) -> bool:
        return self.total > self.scoring.target

    @property
    def pair(self) -> int | None:
        values = [self.value_of(card) for card in self.cards[:3]]
        return values[0] if len(values) == 2 and values[0] == values[1] else None
