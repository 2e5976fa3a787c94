"""Casino's house rules, written as players write them, and what they let a hand do."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pitboss.table.cards import ACE, split_words
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.spots import Action

# Each rule's tokens and what they set it to. The first is the default.
_CHOICES: dict[str, dict[str, Any]] = {
    "decks": {f"{decks}D": decks for decks in (6, 1, 2, 3, 4, 5, 7, 8)},
    "hit_soft_17": {"S17": False, "H17": True},
    "double_after_split": {"DAS": True, "NDAS": False},
    "double_from": {"DA2": None, "D9": 9, "D10": 10},
    "surrender": {"NS": False, "LS": True},
    "splits": {f"SPL{splits}": splits for splits in (3, 0, 1, 2)},
    "resplit_aces": {"NRSA": False, "RSA": True},
    "hit_split_aces": {"NHSA": False, "HSA": True},
    "peek": {"PEEK": True, "ENHC": False},
    "natural_pays": {"3:2": Fraction(3, 2), "6:5": Fraction(6, 5), "1:1": Fraction(1)},
}
_RULE_OF = {token: rule for rule, tokens in _CHOICES.items() for token in tokens}
_ALWAYS_SHOWN = ("decks", "hit_soft_17", "double_after_split")


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A set of house rules, such as `Rules("6D H17 DAS LS")`. The rest keep their defaults."""

    decks: int
    hit_soft_17: bool
    double_after_split: bool
    double_from: int | None
    surrender: bool
    splits: int
    resplit_aces: bool
    hit_split_aces: bool
    peek: bool
    natural_pays: Fraction

    def __init__(self, text: str | Rules | None = None) -> None:
        chosen = read_tokens("" if text is None else str(text))
        for rule, tokens in _CHOICES.items():
            object.__setattr__(self, rule, tokens[chosen.get(rule, next(iter(tokens)))])

    def __str__(self) -> str:
        return " ".join(
            token
            for rule, tokens in _CHOICES.items()
            for place, token in enumerate(tokens)
            if self.has(token) and (place or rule in _ALWAYS_SHOWN)
        )

    def __hash__(self) -> int:
        # Rules key the caches on hot paths, and hashing a Fraction is slow.
        return hash((self.decks, self.hit_soft_17, self.surrender, self.splits))

    def __repr__(self) -> str:
        return f"Rules({str(self)!r})"

    def has(self, token: str) -> bool:
        """Whether a token such as "H17" is in force."""
        ((rule, token),) = read_tokens(token).items()
        return bool(getattr(self, rule) == _CHOICES[rule][token])


def read_tokens(text: str) -> dict[str, str]:
    """The token that the text gives for each rule that it mentions."""
    chosen: dict[str, str] = {}
    for word in split_words(text):
        token = word.upper()
        if token not in _RULE_OF:
            others = ", ".join("/".join(tokens) for tokens in list(_CHOICES.values())[1:])
            raise InputError(f"{word!r} is not a rule. Allowed: 1D to 8D, {others}.")
        rule = _RULE_OF[token]
        if chosen.setdefault(rule, token) != token:
            raise InputError(
                f"The rules {chosen[rule]} and {token} contradict each other. "
                f"Give one of {', '.join(sorted(_CHOICES[rule]))}."
            )
    return chosen


def legal_actions(
    rules: Rules,
    total: int,
    soft: bool,
    pair: int | None,
    *,
    two_cards: bool = True,
    splits: int = 0,
    split_aces: bool = False,
) -> frozenset[Action]:
    """What a hand may do once its seat has made `splits`. With only stand, it is not asked."""
    legal = {Action.STAND}
    if total >= BLACKJACK:
        return frozenset(legal)
    if pair and splits < rules.splits and (pair != ACE or not split_aces or rules.resplit_aces):
        legal.add(Action.SPLIT)
    if split_aces and not rules.hit_split_aces:
        return frozenset(legal)
    legal.add(Action.HIT)
    total_may_double = rules.double_from is None or (not soft and rules.double_from <= total <= 11)
    if two_cards and total_may_double and (not splits or rules.double_after_split):
        legal.add(Action.DOUBLE)
    if two_cards and rules.surrender and not splits:
        legal.add(Action.SURRENDER)
    return frozenset(legal)
