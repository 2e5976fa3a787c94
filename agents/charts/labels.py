"""The many ways that people write a chart's upcards, hands and plays."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from pitboss.agents.charts.chart import HandRow, Kind, Preference, two_card_total
from pitboss.table.cards import ACE, VALUES
from pitboss.table.hands import BLACKJACK
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

HIT, STAND, DOUBLE, SPLIT, SURRENDER = Action
NUMBERS: dict[Kind, range] = {
    "hard": range(4, BLACKJACK + 1),
    "soft": range(12, BLACKJACK + 1),
    "pair": VALUES,
}
_LONGEST_TEXT = 200


class Unreadable(Exception):
    """Why a label or a code cannot be taken for anything."""


def tidy(text: str) -> str:
    """Lower case, with plain spaces, dashes and digits, and without decoration."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    text = re.sub("[\u200b-\u200f\ufeff\"'`*\u2018\u2019\u201c\u201d]", "", text)
    text = re.sub(r"(?<![\d.,])(\d+)[.,]00?(?!\d)", r"\1", text)  # a spreadsheet's 16.0
    return " ".join(text.split()).strip(" =:")


_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CARD_WORDS = {
    **dict(zip((*_NUMBER_WORDS, "ace"), VALUES, strict=True)),
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king", "face"), 10),
    **{str(value): value for value in VALUES},
    **{"a": ACE, "1": ACE, "deuce": 2},
}
_CARD = f"({'|'.join(sorted(_CARD_WORDS, key=len, reverse=True))})(?:e?s)?"


def _card(text: str) -> int | None:
    match = re.fullmatch(_CARD, text)
    return _CARD_WORDS[match[1]] if match else None


@lru_cache(maxsize=1024)
def upcard_in(cell: str) -> int | None:
    """The upcard that heads a column: "7", "Ace", "vs 10" or "10/J/Q/K"."""
    text = re.sub(r"^(dealers?|upcard|up|versus|vs?|against|shows?|[ ._])+", "", tidy(cell))
    values = {_card(part) for part in re.split(r"[ /,()-]+", text) if part}
    return values.pop() if len(values) == 1 else None


_KIND_WORDS: dict[Kind, str] = {"hard": "hard", "soft": "soft", "pair": "pairs?|split(?:s|ting)?"}
_FILLER = r"(?<![a-z])(?:totals?|hands?|of|players?|your|you)(?![a-z])"


def kind_in(text: str) -> Kind | None:
    """The one kind of hand that a heading names."""
    text = tidy(text)
    kinds = [k for k, word in _KIND_WORDS.items() if re.search(rf"(?<![a-z])(?:{word})", text)]
    return kinds[0] if len(kinds) == 1 else None


def heading_in(text: str) -> Kind | None:
    """The kind that a heading such as "SOFT TOTALS" names. "Always split aces" is no heading."""
    text = re.sub(r"\(.*?\)", "", tidy(text[:_LONGEST_TEXT]))
    is_title = "hard" in text and "soft" in text.replace("soft 17", "")
    if not is_title and is_bare_kind(opening := re.split(r" - |[:,;]", text)[0]):
        return kind_in(opening)
    is_advice = re.search(r"\b(always|never|after|stands?|hits?|double|allowed|aces|17)\b", text)
    return None if is_advice else kind_in(text)


def is_surrender_heading(text: str) -> bool:
    return re.fullmatch(r"(late )?surrenders?( \(.*\))?", tidy(text)) is not None


def surrenders(code: str) -> bool:
    """A cell of a separate table of surrenders, where a blank means no."""
    text = tidy(code)
    if not re.fullmatch(f"{_ACTION_WORDS[SURRENDER]}|y|yes|n|no|-|", text):
        raise Unreadable(f"{code!r} is in a table of surrenders, which takes R, Y, N or nothing")
    return text not in ("n", "no", "-", "")


def is_bare_kind(text: str) -> bool:
    """Whether a cell names a kind of hand and nothing else, as in a column of types."""
    kind, rest = _take_kind(tidy(text))
    return kind is not None and not rest


def names_a_hand(label: str) -> bool:
    for section in NUMBERS:
        with suppress(Unreadable):
            return bool(rows_in(label, section))
    return False


def rows_in(label: str, section: Kind | None) -> list[HandRow]:
    """The rows that a label such as "13", "Soft18", "A,7", "TT" or "17+" stands for."""
    text = re.sub(r"^(\d+ )+(?=(hard|soft|pair) ?\w)", "", tidy(label[:_LONGEST_TEXT]))  # an index
    if both := re.fullmatch(r"(.+?) ?\((\d+)\)", text):  # cards, and then their total
        row = _two_cards(both[1], None)
        if row and row.total[0] == int(both[2]):
            return [row]
    kind, text = _take_kind(text)
    if not kind and text.endswith("s") and (card := _card(text)):
        return [HandRow("pair", card)]
    if not kind and text in ("bj", "blackjack", "natural"):
        return [HandRow("soft", BLACKJACK)]
    if row := _two_cards(text, kind or section):
        if kind not in (None, row.kind) and (kind, row) != ("soft", HandRow("pair", ACE)):
            raise Unreadable(f"it says {kind}, but these cards are {row}")
        return [row]
    if rows := _span_of_hands(text):
        return rows
    kind = kind or section or "hard"
    return [HandRow(kind, number) for number in _numbers(text, kind)]


def _take_kind(text: str) -> tuple[Kind | None, str]:
    kind = kind_in(text)
    text = re.sub(f"{_FILLER}|{'|'.join(_KIND_WORDS.values())}", " ", text)
    text = " ".join(re.sub(r"[_:()\[\]]", " ", text).split())
    letter = re.fullmatch(r"([hsp])[ -]?([\dat<>≤≥].*)", text)
    if letter and not kind:
        return next(k for k in NUMBERS if k[0] == letter[1]), letter[2]
    return kind, text.lstrip(" -")


def _two_cards(text: str, kind: Kind | None) -> HandRow | None:
    """A soft hand or a pair, written as its cards."""
    match = re.fullmatch(f"{_CARD}( ?[,/+&-] ?| and | |){_CARD}", text)
    if not match or "1" in (match[1], match[3]) or (text.isdigit() and int(text) <= BLACKJACK):
        return None
    first, second = _CARD_WORDS[match[1]], _CARD_WORDS[match[3]]
    if first == second:
        return HandRow("pair", first)
    is_range = kind == "pair" and match[2].strip() == "-" and second == ACE
    if ACE in (first, second) and "11" not in (match[1], match[3]) and not is_range:
        return HandRow("soft", two_card_total(first, second)[0])
    return None


def _span_of_hands(text: str) -> list[HandRow]:
    """Hands written as cards, from one to another or onward: "A2-A5", "A,8+" or "22,33"."""
    if text.endswith("+") and (row := _two_cards(text[:-1].strip(), None)):
        return [HandRow(row.kind, n) for n in NUMBERS[row.kind] if n >= row.number]
    for joint in re.finditer(r" ?(-|to|\.\.|,|/|&|and|or) ?| ", text):
        first, last = _two_cards(text[: joint.start()], None), _two_cards(text[joint.end() :], None)
        if first and last and first.kind == last.kind:
            low, high = sorted((first.number, last.number))
            is_range = joint[1] in ("-", "to", "..")
            return [
                HandRow(first.kind, n) for n in (range(low, high + 1) if is_range else (low, high))
            ]
    return []


def _numbers(text: str, kind: Kind) -> list[int]:
    allowed = NUMBERS[kind]

    def number(word: str) -> int:
        value = _card(word) if kind == "pair" else int(word) if word.isdecimal() else None
        if value is None and not word.isdecimal():
            raise Unreadable("it is not a hand such as 16, hard 16, soft 18, A7, pair 8 or 8,8")
        if value is None or value not in allowed:
            raise Unreadable(f"there is no {kind} {word}")
        return value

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
        return list(range(low, high + 1))
    words = re.split(r" ?(?:[,/&]| or | and ) ?", text)
    numbers = [number(word) for word in words]
    # "10,6" is two cards, and a chart has no row for those. "13,14" is two totals.
    if len(numbers) == 2 and kind == "hard" and max(numbers) <= 10:
        raise Unreadable("write a hard hand as its total, or a range of totals with a dash")
    return numbers


_ACTION_WORDS = {
    HIT: "hit|h",
    STAND: "stand|stay|stick|st|s",
    DOUBLE: "double|dbl|dd|db|d",
    SPLIT: "split|spl|sp|p",
    SURRENDER: "surrender|surr|sur|sr|su|r|u",
}
_IDLE_WORDS = r"\b(?:down|if|allowed|possible|permitted|otherwise|else|or|not|then)\b"
_SPLITS_UNDER_DAS = f"y(?:es)?no?|(?:{_ACTION_WORDS[SPLIT]})(?:das)?(?:hit|h|no?|das)"


def play_in(code: str, row: HandRow, rules: Rules) -> tuple[Preference, bool]:
    """The play that a code means in this row, and whether its fallback had to be assumed."""
    text = tidy(code)
    if not text:
        raise Unreadable("the cell is empty")
    if re.fullmatch(r"[-+\d.,]+", text) and re.search(r"\d", text):
        raise Unreadable(f"{code!r} is a number, and programs number their plays differently")
    letters = re.sub(r"[ /,;()._|-]", "", re.sub(_IDLE_WORDS, "", text))
    play = _split_answer(letters, rules)
    is_about_splitting = play is not None
    if play is None:
        play = _actions(letters, code)
    if row.kind != "pair" and (is_about_splitting or SPLIT in play):
        raise Unreadable(f"{code!r} is about splitting, but this row is not a pair")
    if play not in ((DOUBLE,), (SURRENDER,)):
        return play, False
    total, soft = row.total
    stands = total >= (18 if soft else 17)
    return (*play, STAND if stands else HIT), stands


def _split_answer(letters: str, rules: Rules) -> Preference | None:
    if re.fullmatch(_SPLITS_UNDER_DAS, letters):
        return (SPLIT,) if rules.double_after_split else ()
    return {"y": (SPLIT,), "yes": (SPLIT,), "n": (), "no": ()}.get(letters)


def _actions(letters: str, code: str) -> Preference:
    plays: list[Preference] = [(action,) for action in Action]
    plays += [(first, then) for first in (DOUBLE, SURRENDER) for then in (HIT, STAND)]
    for play in (*plays, (SURRENDER, SPLIT)):
        if re.fullmatch("".join(f"(?:{_ACTION_WORDS[action]})" for action in play), letters):
            return play
    raise Unreadable(f"{code!r} is not a play. Allowed: H, S, P, Dh, Ds, Rh, Rs, Rp, Ph, Y, N")


@lru_cache(maxsize=1024)
def is_code(cell: str) -> bool:
    try:
        play_in(cell, HandRow("pair", 2), Rules())
    except Unreadable:
        return False
    return True
