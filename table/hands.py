"""A hand and its total."""

from __future__ import annotations

from dataclasses import dataclass

from pitboss.table.cards import ACE, MAX_DECKS, Card, parse_cards
from pitboss.table.errors import InputError
from pitboss.table.quick import quick

BLACKJACK = 21


def add_value(total: int, soft: bool, value: int, aces_drop: bool = True) -> tuple[int, bool]:
    """The total after one more card, and whether it has an ace at 11 that could drop to 1."""
    total += value
    if total <= BLACKJACK and value != ACE:  # the usual case, and worth a short cut
        return total, soft
    high_aces = soft + (aces_drop and value == ACE)
    while total > BLACKJACK and high_aces:
        total -= 10
        high_aces -= 1
    return total, high_aces > 0


@dataclass(frozen=True, slots=True)
class Hand:
    """Cards and their total. A hand is `soft` while an ace counts 11 and could count 1.

    `Hand(cards)` works out its own total, and `Hand.of("K Q")` reads the cards from text.
    """

    cards: tuple[Card, ...] = ()
    total: int = 0
    soft: bool = False

    def __post_init__(self) -> None:
        if self.total:
            return
        cards, total, soft = tuple(self.cards), 0, False
        for card in cards:
            if not isinstance(card, Card):
                raise InputError(f'A Hand holds Cards, not {card!r}. For text, use Hand.of("K Q").')
            total, soft = add_value(total, soft, card.value)
        for name, value in (("cards", cards), ("total", total), ("soft", soft)):
            object.__setattr__(self, name, value)

    @classmethod
    def of(cls, cards: str) -> Hand:
        """The hand of cards such as "K Q" or "AS 10h"."""
        return cls(parse_cards(cards, MAX_DECKS))

    def __str__(self) -> str:
        return ", ".join(map(str, self.cards))

    def with_card(self, card: Card, aces_drop: bool = True) -> Hand:
        total, soft = add_value(self.total, self.soft, card.value, aces_drop)
        return _hand((*self.cards, card), total, soft)

    def value_of(self, card: Card) -> int:
        """What the card counts in this hand's game."""
        return card.value

    @property
    def bust(self) -> bool:
        return self.total > BLACKJACK

    @property
    def pair(self) -> int | None:
        """The value of the cards, if there are just two and they have the same value."""
        cards = self.cards
        return cards[0].value if len(cards) == 2 and cards[0].value == cards[1].value else None


NO_CARDS = Hand()
_hand = quick(Hand)
