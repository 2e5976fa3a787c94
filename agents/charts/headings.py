"""The words that say what kind of hands follow: hard, soft, pairs or surrenders."""

import re
from functools import lru_cache

from pitboss.agents.charts.chart import Kind
from pitboss.agents.charts.words import tidy

_KIND_WORDS: dict[Kind, str] = {"hard": "hard", "soft": "soft", "pair": "pairs?|split(?:s|ting)?"}
KIND_LETTERS = {kind[0]: kind for kind in _KIND_WORDS}
_FILLER = r"(?<![a-z])(?:totals?|hands?|of|players?|your|you)(?![a-z])"
_SURRENDER = (
    r"(?<![a-z])(?:(?:late|early)[ _-]?)?(?:surr?ender(?:s|ing)?|surr?|ls|give up)(?![a-z])"
)


def kind_in(text: str) -> Kind | None:
    """The one kind of hand that the text mentions."""
    text = tidy(text)
    kinds = [k for k, word in _KIND_WORDS.items() if re.search(rf"(?<![a-z])(?:{word})", text)]
    return kinds[0] if len(kinds) == 1 else None


def heading_in(text: str) -> Kind | None:
    """The kind that a heading such as "SOFT TOTALS" names. "Always split aces" is no heading."""
    text = re.sub(r"\(.*?\)", "", tidy(text))
    is_title = "hard" in text and "soft" in text.replace("soft 17", "")
    if not is_title and (kind := bare_kind(re.split(r" - |[:,;]", text)[0])):
        return kind
    is_advice = re.search(r"\b(always|never|after|stands?|hits?|double|allowed|aces|17)\b", text)
    return None if is_advice else kind_in(text)


def mentions_surrender(text: str) -> bool:
    return re.search(_SURRENDER, tidy(text)) is not None


def take_kind(text: str) -> tuple[Kind | None, str]:
    """The kind in a label such as "soft 18" or "S18", and the rest of the label."""
    kind = kind_in(text)
    text = re.sub(f"{_FILLER}|{'|'.join(_KIND_WORDS.values())}", " ", text)
    text = " ".join(re.sub(r"[_()\[\]]|(?<!\w):|:(?!\w)", " ", text).split())
    letter = re.fullmatch(r"([hsp])[ :-]?([\dat<>≤≥].*)", text)
    if letter and not kind:
        return KIND_LETTERS[letter[1]], letter[2]
    return kind, text.lstrip(" -")


def take_surrender(label: str) -> tuple[bool, str]:
    """Whether a label is like "Surrender 16", "16 (sur)" or "R16", and the rest of it."""
    marks = rf"[ _:,(-]*{_SURRENDER}[ _:.,)?-]*|^s?r[ _:-]?(?=[\da])"
    rest, found = re.subn(marks, " ", tidy(label))
    return bool(found), rest.strip()


def bare_kind(text: str) -> Kind | None:
    """The kind, if the text names one and nothing else."""
    kind, rest = take_kind(tidy(text))
    return None if rest else kind


@lru_cache(maxsize=1024)
def is_type(cell: str) -> bool:
    """Whether a cell belongs in a column of types: "soft", "surrender" or "surrender pairs"."""
    marked, rest = take_surrender(cell)
    return bool(bare_kind(rest)) or (marked and not rest)
