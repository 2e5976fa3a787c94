"""The many ways that people write a play."""

import re
from functools import lru_cache

from pitboss.agents.charts.chart import HandRow, Preference
from pitboss.agents.charts.words import Unreadable, tidy
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

HIT, STAND, DOUBLE, SPLIT, SURRENDER = Action
COLOUR = "(colour)"  # stands for a cell that has a fill and no text
COLOURS_ARE_NOT_READ = "colours are not read: write a code such as H or S in each cell"

_ALLOWED = "H, S, P, Dh, Ds, Rh, Rs, Rp, Ph, Pd, Ps, Y, N"
_ACTION_WORDS = {
    HIT: "hit|h",
    STAND: "stand|stay|stick|st|s",
    DOUBLE: "double|dbl|dd|db|d",
    SPLIT: "split|spl|sp|p",
    SURRENDER: "surrender|surr|sur|sr|su|r|u",
}
_PLAYS: list[Preference] = [
    *((action,) for action in Action),
    *((first, then) for first in (DOUBLE, SURRENDER) for then in (HIT, STAND)),
    (SURRENDER, SPLIT),
]
_IDLE_WORDS = r"\b(?:down|if|allowed|possible|permitted|otherwise|else|or|not|then)\b"
_SPLITS_UNDER_DAS = f"y(?:es)?no?|(?:{_ACTION_WORDS[SPLIT]})(?:das)?(?:hit|h|no?|das)"
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_TICKS = {"true": True, "\u2713": True, "\u2714": True, "\u2705": True, "false": False}
_FLAGS = _ANSWERS | _TICKS | {"1": True, "t": True, "0": False, "f": False}
_COLOURS = (
    r"\(colour\)|(light|dark)? ?(red|green|blue|yellow|orange|purple|pink|white|black|gr[ae]y|cyan)"
    r"|[\da-f]{6}|rgb.*|[\U0001f7e0-\U0001f7eb\U0001f534\U0001f535\u2b1b\u2b1c\u26aa\u26ab]"
)


def is_blank(code: str) -> bool:
    return not tidy(code).strip("-.\u00b7")


def answer_in(code: str) -> bool | None:
    """The yes or no that a cell gives, if it gives one."""
    return (_ANSWERS | _TICKS).get(tidy(code))


def flag_in(cell: str) -> bool | None:
    """The yes or no in a column such as "soft", where programs also write 1 and 0."""
    return _FLAGS.get(tidy(cell))


def does_not_apply(cell: str) -> bool:
    """Whether a cell holds what R, pandas, SQL or Excel writes for no value."""
    return is_blank(cell) or tidy(cell) in ("na", "n/a", "nan", "none", "null")


@lru_cache(maxsize=1024)
def actions_in(code: str) -> Preference:
    """The actions that a code such as "Dh" names, and nothing for any other text."""
    letters = _letters(code)
    for play in _PLAYS:
        if re.fullmatch("".join(f"(?:{_ACTION_WORDS[action]})" for action in play), letters):
            return play
    return ()


@lru_cache(maxsize=1024)
def is_code(cell: str) -> bool:
    return bool(actions_in(cell)) or _is_about_splitting(cell)


def is_spelled_out(code: str) -> bool:
    return tidy(code) in ("hit", "stand", "double", "split", "surrender", "yes", "no")


def is_surrender(code: str) -> bool:
    return SURRENDER in actions_in(code)


def play_in(code: str, row: HandRow, rules: Rules | None) -> tuple[Preference, bool]:
    """The play that a code means in this row, and whether its fallback had to be assumed."""
    if not is_code(code):
        raise _refusal(code, f"is not a play. Allowed: {_ALLOWED}")
    play = actions_in(code)
    if row.kind != "pair" and (not play or SPLIT in play):
        raise Unreadable(f"{code!r} is about splitting, but this row is not a pair")
    if not play:
        has_das = rules is None or rules.double_after_split  # without rules, no pair row is played
        play = (SPLIT,) if _ANSWERS.get(_letters(code), has_das) else _without_das(code)
    if play not in ((DOUBLE,), (SURRENDER,)):
        return play, False
    total, soft = row.total
    stands = total >= (18 if soft else 17)
    return (*play, STAND if stands else HIT), stands


def surrenders(code: str) -> bool:
    """What a cell says among surrenders that are listed apart, where a blank means no."""
    if is_blank(code) or is_surrender(code):
        return is_surrender(code)
    if (answer := answer_in(code)) is None:
        raise _refusal(code, "is in a table of surrenders, which takes R, Y, N or nothing")
    return answer


def _letters(code: str) -> str:
    return re.sub(r"[ /,;()._|-]", "", re.sub(_IDLE_WORDS, "", tidy(code)))


def _is_about_splitting(code: str) -> bool:
    letters = _letters(code)
    return letters in _ANSWERS or bool(
        re.fullmatch(_SPLITS_UNDER_DAS, letters) or _without_das(code)
    )


def _without_das(code: str) -> Preference:
    """The double or stand in a code such as "Pd" or "Split/Stand", and otherwise nothing."""
    # A word needs a slash or "DAS" after it, since "Splits" and "split or stand" are no such codes.
    letters = _letters(code.replace("/", " das ", 1))
    match = re.fullmatch(f"(?:(?:{_ACTION_WORDS[SPLIT]})(?:das)+|p)(.+)", letters)
    play = actions_in(match[1]) if match else ()
    return play if play[:1] in ((DOUBLE,), (STAND,)) else ()


def _refusal(code: str, otherwise: str) -> Unreadable:
    text = tidy(code)
    if not text:
        return Unreadable("the cell is empty")
    if re.fullmatch(_COLOURS, text):
        cell = "the cell has only" if code == COLOUR else f"{code!r} is"
        return Unreadable(f"{cell} a colour, and {COLOURS_ARE_NOT_READ}")
    if re.fullmatch(r"[-+\d.,]+", text) and re.search(r"\d", text):
        return Unreadable(f"{code!r} is a number, and programs number their plays differently")
    return Unreadable(f"{code!r} {otherwise}")
