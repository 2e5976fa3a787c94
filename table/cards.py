"""Cards, and the short way that people write them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pitboss.table.errors import InputError

ACE = 11
MAX_DECKS = 8
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("Hearts", "Spades", "Diamonds", "Clubs")
VALUES = range(2, ACE + 1)

_RANK_VALUES = dict(zip(RANKS, (ACE, *range(2, 11), 10, 10, 10), strict=True))
_SUIT_MARKS = {
    mark: suit
    for suit, marks in zip(SUITS, ("H♥♡", "S♠♤", "D♦♢", "C♣♧"), strict=True)
    for mark in marks
}
# Phones add an invisible variation selector after a suit symbol.
_WRITTEN_CARD = re.compile(f"(10|[2-9ATJQK])([{''.join(_SUIT_MARKS)}])?[\ufe0e\ufe0f]?")


@dataclass(frozen=True, slots=True)
class Card:
    """A playing card, such as `Card("10", "Clubs")`. An ace's `value` is 11."""

    rank: str
    suit: str
    value: int = field(init=False, repr=False, compare=False)
    code: str = field(init=False, repr=False, compare=False)  # the short form, such as 10C

    def __post_init__(self) -> None:
        if self.rank not in RANKS or self.suit not in SUITS:
            raise InputError(f"There is no {self.rank!r} of {self.suit!r}: try Card('A', 'Clubs').")
        object.__setattr__(self, "value", _RANK_VALUES[self.rank])
        object.__setattr__(self, "code", self.rank + self.suit[0])

    def __str__(self) -> str:
        return f"{self.rank} {self.suit}"


# Every shuffle starts from this order, so changing it would change what each seed deals.
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
BY_CODE = {card.code: card for card in DECK}
IN_A_DECK = tuple(sum(card.value == value for card in DECK) for value in VALUES)


def value_name(value: int) -> str:
    return "A" if value == ACE else str(value)


def parse_cards(text: str, decks: int, deck: Sequence[Card] = DECK) -> tuple[Card, ...]:
    """Read cards such as "AS 10h Td K♠ 7". A bare rank gets a suit that the decks have left."""
    written = [read_card(word) for word in split_words(text)]
    if not written:
        raise InputError('No cards were given. Write them like "AS 10h K 7".')
    in_deck, of_rank = Counter(deck), Counter(card.rank for card in deck)
    used = Counter(Card(rank, suit) for rank, suit in written if suit)
    for card, copies in used.items():
        check_copies(str(card), copies, in_deck[card] * decks, decks)
    for rank, copies in Counter(rank for rank, _ in written).items():
        check_copies(rank, copies, of_rank[rank] * decks, decks)

    def most_left(rank: str) -> Card:
        card = max(_suits_of(rank), key=lambda card: in_deck[card] * decks - used[card])
        used[card] += 1
        return card

    return tuple(Card(rank, suit) if suit else most_left(rank) for rank, suit in written)


def parse_deck(text: str) -> tuple[Card, ...]:
    """Here a bare rank stands for all four suits, and a card may come any number of times."""
    return tuple(card for word in split_words(text) for card in cards_named(word))


def cards_named(word: str) -> list[Card]:
    rank, suit = read_card(word)
    return [Card(rank, suit)] if suit else _suits_of(rank)


def _suits_of(rank: str) -> list[Card]:
    return [Card(rank, suit) for suit in SUITS]


def split_words(text: str) -> list[str]:
    if not isinstance(text, str):
        raise InputError(f'Write cards as one string, such as "AS 10h K 7", not as {text!r}.')
    return text.replace(",", " ").split()


def read_card(word: str) -> tuple[str, str | None]:
    """The rank of a written card, and its suit if it has one."""
    match = _WRITTEN_CARD.fullmatch(word.upper())
    if not match:
        raise InputError(
            f"{word!r} is not a card. Write a rank (A, 2 to 10, T, J, Q, K) and, if you like, "
            "a suit (H, S, D, C), as in AS, 10h or 7."
        )
    return match[1].replace("T", "10"), _SUIT_MARKS.get(match[2])


def upcard_word(upcard: str | int) -> str:
    """An upcard as card text. It may also be given as its value, which for an ace is 11."""
    words = split_words(str(upcard))
    if len(words) != 1:
        raise InputError(f"--upcard must be one card, such as 10 or A, not {upcard!r}.")
    return "A" if words[0] == str(ACE) else words[0]


def check_copies(name: str, copies: int, most: int, decks: int) -> None:
    if not most:
        raise InputError(f"The cards have {name}, but this game's deck has none.")
    if copies > most:
        shoe = "one deck holds" if decks == 1 else f"{decks} decks hold"
        raise InputError(f"The cards have {copies} copies of {name}, but {shoe} only {most}.")
