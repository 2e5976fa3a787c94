"""A legend is not obeyed, so a chart is refused if its legend gives a code a new meaning.

There are two signs of that. A definition, such as "S = split", starts with an action that the code
was not read as. Or the chart spells a code in two ways, and a remark names the rarer spelling.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pitboss.agents.charts.chart import Preference
from pitboss.agents.charts.codes import is_code
from pitboss.agents.charts.lines import Grid, Remark
from pitboss.agents.charts.words import Unreadable

_WORDS = {
    "hit": r"hits?|draw|take a card",
    "stand": r"stands?(?! for)|stay|stick|hold|pass",
    "double": r"double(?: down)?",
    "split": r"split",
    "surrender": r"(?:late )?surr?ender|give up|forfeit|fold",
}
_ACTION = "(?i:" + "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _WORDS.items()) + ")"
_CODE = r"(?<![\w'\u2019/.])(?P<code>[A-Za-z]{1,2}(?:/[A-Za-z]{1,2})?)(?![\w'\u2019/.])"
_SIGN = r"(?:[=:(\u2013\u2014\u2192]|->?|means|stands for)"
_START = r"(?:^|[,;:]|\t\t)\s*"  # of a line, a clause or a group of cells
_DEFINITIONS = [
    re.compile(rf"{_CODE}\s*{_SIGN}\s*{_ACTION}"),
    re.compile(rf"{_START}{_CODE}\s+{_ACTION}(?! *[=:])"),
    re.compile(rf"(?:^|[,;:\t]) *{_ACTION} *{_SIGN} *{_CODE}\)?(?= *(?:[,;\t]|$))"),
]
_OTHERWISE = r"(?i:\b(?:otherwise|else|or|if not(?: \w+)?)[,\s]+(?:then )?)"
_FALLBACK = re.compile(rf"{_OTHERWISE}{_ACTION}(?=\s*(?:[,;.)\t]|$|(?:if|when|instead)\b))")
_LONGEST_LINE = 2000  # characters that are looked at


def check_legend(
    grids: list[Grid], remarks: list[Remark], used: Sequence[tuple[str, Preference]]
) -> None:
    """`used` has each cell's code as it is written, and the play that it was read as."""
    actions: dict[str, set[str]] = defaultdict(set)
    for code, play in used:
        actions[code.lower()].update(play)
    confirmed = set()
    for place, cells in (line for grid in grids for line in grid):
        for code, action in _definitions(_undecorated("\t".join(cells))):
            if code.lower() in actions and action not in actions[code.lower()]:
                raise _refusal(f"its legend says that {code!r} means {action}", place)
            confirmed.add(code)
    spellings = [code for code, _ in Counter(code for code, _ in used).most_common()]
    commonest = {code.lower(): code for code in reversed(spellings)}
    rarer = set(spellings) - set(commonest.values()) - confirmed
    for place, text in remarks:
        for code in rarer.intersection(re.findall(_CODE, _undecorated(text))):
            raise _refusal(f"its legend tells {code!r} from {commonest[code.lower()]!r}", place)


def _undecorated(text: str) -> str:
    return re.sub(r"""[*`]|['"(\[](\w{1,2})['")\]](?=\s+\S)""", r"\1", text[:_LONGEST_LINE])


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each code that the text defines, with the action that comes first or after "otherwise"."""
    for form in _DEFINITIONS:
        for found in form.finditer(text):
            yield found["code"], _action_in(found)
            fallback = _FALLBACK.search(text, found.end())
            between = re.findall(_CODE, text[found.end() : fallback.start() if fallback else 0])
            has_two_parts = len(found["code"]) > 1
            if fallback and has_two_parts and not any(map(_is_next_code, between)):
                yield found["code"], _action_in(fallback)


def _is_next_code(word: str) -> bool:
    return is_code(word) and not word.islower()


def _action_in(found: re.Match[str]) -> str:
    return next(name for name in _WORDS if found[name])


def _refusal(cause: str, place: str) -> Unreadable:
    return Unreadable(
        f"{cause}. Legends are not read, and neither is letter case, so write the usual codes: "
        "H, S, P, Dh, Ds, Rh or Rs",
        place,
    )
