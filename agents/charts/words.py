"""What every cell of a chart has in common: decoration to strip, and the names of cards."""

import re
import unicodedata
from functools import lru_cache

from pitboss.table.cards import ACE, VALUES

_LONGEST_TEXT = 200  # characters that are looked at in one cell
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CARD_WORDS = {
    **dict(zip((*_NUMBER_WORDS, "ace"), VALUES, strict=True)),
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king", "face"), 10),
    **{str(value): value for value in VALUES},
    **{"a": ACE, "1": ACE, "deuce": 2},
}
CARD = f"({'|'.join(sorted(CARD_WORDS, key=len, reverse=True))})(?:e?s)?"


class Unreadable(Exception):
    """Why a chart cannot be read, and where in its file if the cause has a place."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Lower case, with plain spaces, dashes and digits, and without decoration."""
    text = unicodedata.normalize("NFKC", text.strip()[:_LONGEST_TEXT]).lower()
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    text = re.sub("[\u200b-\u200f\ufe0f\ufeff\"'`*\u2018\u2019\u201c\u201d]", "", text)
    text = re.sub(r"</?[a-z][^<>]*>|&nbsp;|\\(?=\W)", " ", text)  # Markdown's tags and escapes
    text = re.sub(r"(?<![\d.,])(\d+)[.,]00?(?!\d)", r"\1", text)  # a spreadsheet's 16.0
    return " ".join(text.split()).strip(" =:#_")


def card_in(text: str) -> int | None:
    match = re.fullmatch(CARD, text)
    return CARD_WORDS[match[1]] if match else None


@lru_cache(maxsize=1024)
def upcard_in(cell: str) -> int | None:
    """The upcard that a cell names: "7", "Ace", "vs 10" or "10/J/Q/K"."""
    text = re.sub(r"^(dealers?|upcard|up|versus|vs?|against|shows?|[ ._])+", "", tidy(cell))
    values = {card_in(part) for part in re.split(r"[ /,()-]+", text) if part}
    return values.pop() if len(values) == 1 else None
