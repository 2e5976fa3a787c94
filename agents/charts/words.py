"""The many ways that people name a card, a kind of hand and a hand."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from pitboss.agents.charts.chart import HandRow, Kind, two_card_total
from pitboss.table.cards import ACE, VALUES
from pitboss.table.hands import BLACKJACK

_LONGEST_TEXT = 200  # characters that are looked at in one cell
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CARD_WORDS = {
    **dict(zip((*_NUMBER_WORDS, "ace"), VALUES, strict=True)),
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king", "face"), 10),
    **{str(value): value for value in VALUES},
    **{"a": ACE, "1": ACE, "deuce": 2},
}
CARD = f"({'|'.join(sorted(CARD_WORDS, key=len, reverse=True))})(?:e?s)?"
_KIND_WORDS: dict[Kind, str] = {"hard": "hard", "soft": "soft", "pair": "pairs?|split(?:s|ting)?"}
KIND_LETTERS = {kind[0]: kind for kind in _KIND_WORDS}
_FILLER = r"(?<![a-z])(?:totals?|hands?|of|players?|your|you)(?![a-z])"
_SURRENDER = (
    r"(?<![a-z])(?:(?:late|early)[ _-]?)?(?:surr?ender(?:s|ing)?|surr?|ls|give up)(?![a-z])"
)
_TOTALS = range(32)  # programs print every total that they can count, bust or not
_ASKED: dict[Kind, range] = {
    "hard": range(4, BLACKJACK),
    "soft": range(12, BLACKJACK),
    "pair": VALUES,
}
# Aces may count 1 or 11 each. A label "11" or "A" is one of them, since no pair totals 11.
_PAIRS_BY_TOTAL = {2 * value: value for value in VALUES} | {2: ACE, ACE: ACE}
_DATE = r"\d+[-/.]\d+[-/.]\d+.*|.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b.*"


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


def letter_first(label: str) -> str:
    """A label such as "18S" or "13-16H" as "s18" or "h13-16", and any other as it is."""
    text = tidy(label)
    match = re.fullmatch(r"(?:\d+[hsp]? ?- ?)?(?:\d+\+?|[at](?=p))([hsp])\+?", text)
    # No soft total is below 12, and "8s" is a pair of eights.
    if not match or (match[1] == "s" and int(re.findall(r"\d+", text)[0]) <= ACE):
        return label
    return match[1] + text.replace(match[1], "")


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


def is_asked(row: HandRow) -> bool:
    """Whether a player is ever asked what to do with this hand."""
    return row.number in _ASKED[row.kind]


@lru_cache(maxsize=1024)
def names_a_hand(label: str) -> bool:
    for section in _ASKED:
        with suppress(Unreadable):
            return bool(rows_in(letter_first(take_surrender(label)[1]), section))
    return False


def rows_in(label: str, section: Kind | None, *, pairs_by_total: bool = False) -> list[HandRow]:
    """The rows that a label such as "13", "Soft18", "A,7", "TT" or "17+" stands for."""
    text = re.sub(r"^(\d+ )+(?=(hard|soft|pair) ?\w)", "", tidy(label))  # an index
    if row := _named_twice(text):
        return [row]
    said, text = take_kind(text)
    kind = said or section or "hard"
    if said != "hard" and kind != "pair" and (row := _both_totals(text)):
        return [row]
    if kind == "pair" and pairs_by_total and text == "22":
        return [HandRow("pair", ACE)]
    is_bust = text == "22+" or (text == "22" and said in ("hard", "soft"))
    if not is_bust and (rows := _named_by_cards(text, said, kind)):
        return rows
    if kind == "pair" and pairs_by_total and text not in ("t", "ten"):
        totals = _numbers(text, "pair that totals", sorted(_PAIRS_BY_TOTAL))
        return [HandRow(kind, _PAIRS_BY_TOTAL[n]) for n in totals if n != ACE or totals == [ACE]]
    return [HandRow(kind, n) for n in _numbers(text, kind, VALUES if kind == "pair" else _TOTALS)]


def _named_twice(text: str) -> HandRow | None:
    """A hand given by its cards and its total, as "A,2 (13)" or as "13 (A,2)"."""
    both = re.fullmatch(r"(.+?) ?\((.+)\)", text)
    for cards, total in (both.groups(), both.groups()[::-1]) if both else ():
        row = _two_cards(cards, None)
        if row and total in (str(row.total[0]), f"{row.kind} {row.total[0]}"):
            return row
    return None


def _both_totals(text: str) -> HandRow | None:
    """A soft hand as a dealer calls it, such as "7/17" or "7 or 17"."""
    both = re.fullmatch(r"(\d\d?) ?(?:/|or) ?(\d\d?)", text)
    low, high = sorted(map(int, both.groups())) if both else (0, 0)
    return HandRow("soft", high) if high - low == 10 and 12 <= high <= BLACKJACK else None


def _named_by_cards(text: str, said: Kind | None, kind: Kind) -> list[HandRow]:
    if text.endswith("s") and said in (None, "pair") and (card := card_in(text)):
        return [HandRow("pair", card)]
    if text in ("bj", "blackjack", "natural", "bust"):
        return [HandRow("soft", BLACKJACK)]
    if row := _two_cards(text, kind):
        if said not in (None, row.kind) and (said, row) != ("soft", HandRow("pair", ACE)):
            raise Unreadable(f"it says {said}, but these cards are {row}")
        return [row]
    return _span_of_hands(text)


def _two_cards(text: str, kind: Kind | None) -> HandRow | None:
    """A soft hand or a pair, written as its cards."""
    match = re.fullmatch(f"{CARD}( ?[,/+&:-] ?| and | |){CARD}", text)
    if not match or "1" in (match[1], match[3]) or (text.isdigit() and int(text) <= BLACKJACK):
        return None
    first, second = CARD_WORDS[match[1]], CARD_WORDS[match[3]]
    if first == second:
        return HandRow("pair", first)
    is_range = kind == "pair" and match[2].strip() == "-" and second == ACE
    if ACE in (first, second) and "11" not in (match[1], match[3]) and not is_range:
        return HandRow("soft", two_card_total(first, second)[0])
    return None


def _span_of_hands(text: str) -> list[HandRow]:
    """Hands written as cards, from one to another or onward: "A2-A5", "A2-5", "A,8+", "22,33"."""
    text = re.sub(r"^(a|ace)( ?[,/+] ?| |)([2-9]) ?(-|to) ?([2-9]|10|t)$", r"a\3-a\5", text)
    if text.endswith("+") and (row := _two_cards(text[:-1].strip(), None)):
        return [row, *(HandRow(row.kind, n) for n in _ASKED[row.kind] if n > row.number)]
    for joint in re.finditer(r" ?(-|to|\.\.|,|/|&|and|or) ?| ", text):
        first, last = _two_cards(text[: joint.start()], None), _two_cards(text[joint.end() :], None)
        if first and last and first.kind == last.kind:
            low, high = sorted((first.number, last.number))
            is_range = joint[1] in ("-", "to", "..")
            return [
                HandRow(first.kind, n) for n in (range(low, high + 1) if is_range else (low, high))
            ]
    return []


def _numbers(text: str, what: str, allowed: Sequence[int]) -> list[int]:
    """One number, a list of them, or a range that may be open at one end."""

    def number(word: str) -> int:
        value = card_in(word) if what.startswith("pair") else None
        if value is None and not word.isdecimal():
            raise Unreadable("it is not a hand such as 16, hard 16, soft 18, A7, pair 8 or 8,8")
        if (value := value or int(word)) not in allowed:
            raise Unreadable(f"there is no {what} {word}")
        return value

    if re.fullmatch(_DATE, text) and re.search(r"\d{4}|[a-z]{3}|^0", text):
        raise Unreadable("a spreadsheet has made a date of it, so format the cell as text")
    if match := re.fullmatch(r"(\w{1,6}) ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up))", text):
        return [n for n in allowed if n >= number(match[1])]
    if match := re.fullmatch(
        r"(\w{1,6}) ?(?:-|(?:or|and|&) (?:less|fewer|lower|below|under))", text
    ):
        return [n for n in allowed if n <= number(match[1])]
    text = text.replace("up to", "<=")
    if match := re.fullmatch(r"(<=|≤|>=|≥|<|>) ?(\w{1,6})", text):
        edge, strict = number(match[2]), match[1] in "<>"
        side = -1 if match[1][0] in "<≤" else 1
        return [n for n in allowed if side * (n - edge) >= strict]
    if match := re.fullmatch(r"(\w{1,6}?) ?(?:-|to|\.\.) ?(\w{1,6})", text):
        low, high = sorted(map(number, match.groups()))
        return [n for n in allowed if low <= n <= high]
    numbers = [number(word) for word in re.split(r" ?(?:[,/&]| or | and ) ?", text)]
    # "10,6" is two cards, and a chart has no row for those. "13,14" is two totals.
    if len(numbers) == 2 and what in ("hard", "soft") and max(numbers) <= 10:
        raise Unreadable("write a hard hand as its total, or a range of totals with a dash")
    return numbers
