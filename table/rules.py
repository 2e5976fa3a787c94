"""Casino's house rules, written as players write them, and what they let a hand do."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pitboss.table.cards import ACE, split_words
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.spots import Action

# Each rule's tokens and what they set its field to. The first is the default.
CHOICES: dict[str, dict[str, Any]] = {
    "decks": {f"{decks}D": decks for decks in (6, 1, 2, 3, 4, 5, 7, 8)},
    "hit_soft_17": {"S17": False, "H17": True},
    "double_after_split": {"DAS": True, "NDAS": False},
    "double_from": {"DA2": None, "D9": 9, "D10": 10},
    "surrender": {"NS": None, "LS": "late", "ES10": "early but for aces", "ES": "early"},
    "splits": {f"SPL{splits}": splits for splits in (3, 0, 1, 2)},
    "resplit_aces": {"NRSA": False, "RSA": True},
    "hit_split_aces": {"NHSA": False, "HSA": True},
    "peek": {"PEEK": True, "ENHC": False},
    "original_bet_only": {"NOBO": False, "OBO": True},
    "natural_pays": {p: Fraction(p.replace(":", "/")) for p in ("3:2", "6:5", "1:1", "7:5", "2:1")},
}
_ALWAYS_SHOWN = ("decks", "hit_soft_17", "double_after_split")


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A set of house rules, such as `Rules("6D H17 DAS LS")`. The rest keep their defaults."""

    decks: int
    hit_soft_17: bool
    double_after_split: bool
    double_from: int | None
    surrender: str | None
    splits: int
    resplit_aces: bool
    hit_split_aces: bool
    peek: bool
    original_bet_only: bool
    natural_pays: Fraction
    tokens: frozenset[str]  # all that are in force, one for each rule

    def __init__(self, text: str | Rules | None = None) -> None:
        given, chosen = read_tokens("" if text is None else str(text)), []
        for rule, values in CHOICES.items():
            token, *others = [token for token in given if token in values] or [next(iter(values))]
            if others:
                raise InputError(
                    f"The rules {token} and {others[0]} contradict each other. "
                    f"Give one of {', '.join(sorted(values))}."
                )
            object.__setattr__(self, rule, values[token])
            chosen.append(token)
        object.__setattr__(self, "tokens", frozenset(chosen))
        if self.peek and (european := sorted(self.tokens & {"ES10", "ES", "OBO"})):
            raise InputError(
                f"{european[0]} needs ENHC. A hole-card game with early surrender is the same "
                'game as "ENHC OBO ES".'
            )

    def __str__(self) -> str:
        return " ".join(
            token
            for rule, values in CHOICES.items()
            for place, token in enumerate(values)
            if token in self.tokens and (place or rule in _ALWAYS_SHOWN)
        )

    def __hash__(self) -> int:
        return hash(self.tokens)  # rules key the caches on hot paths, and a Fraction hashes slowly

    def __repr__(self) -> str:
        return f"Rules({str(self)!r})"

    def has(self, token: str) -> bool:
        """Whether a token such as "H17" is in force."""
        (token,) = read_tokens(token)
        return token in self.tokens


def read_tokens(text: str) -> list[str]:
    """The distinct tokens in the text, in capitals."""
    for word in split_words(text):
        if not any(word.upper() in values for values in CHOICES.values()):
            others = ", ".join("/".join(values) for values in list(CHOICES.values())[1:])
            raise InputError(f"{word!r} is not a rule. Allowed: 1D to 8D, {others}.")
    return list(dict.fromkeys(split_words(text.upper())))


def refuse_unlisted(rules: Rules, listed: str, who: str) -> None:
    """Whatever works a game out apart from the table lists its rules, so that it ignores none."""
    if unlisted := sorted(rules.tokens.difference(listed.split())):
        raise InputError(f"{who} cannot play {' '.join(unlisted)}. Only the agent table can.")


def legal_actions(
    rules: Rules,
    total: int,
    soft: bool,
    pair: int | None,
    upcard: int,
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
    may_surrender = rules.surrender and not (
        upcard == ACE and rules.surrender == "early but for aces"
    )
    if two_cards and may_surrender and not splits:
        legal.add(Action.SURRENDER)
    return frozenset(legal)
