"""A legend is not obeyed, so a chart is refused if its legend gives a code a new meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pitboss.agents.charts.chart import Preference
from pitboss.agents.charts.codes import actions_in, is_code
from pitboss.agents.charts.lines import Grid
from pitboss.agents.charts.words import Unreadable
from pitboss.table.spots import Action

_WORDS = {
    "hit": r"hits?|hitting|draws?|take (?:a|another) card",
    "stand": r"stands?|standing|stays?|sticks?",
    "double": r"doubl(?:es?|ing)",
    "split": r"splits?|splitting",
    "surrender": r"surr?ender(?:s|ing)?|give up|forfeit|fold",
}
_ACTION = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _WORDS.items()), re.I)
# A word that is short enough to be a code, such as "h", "Ds" or "D/H".
_SHORT = re.compile(r"(?<![\w'\u2019/])[A-Za-z]{1,2}(?:/[A-Za-z]{1,2})?(?![\w'\u2019/])")
_LONGEST_LINE = 2000  # characters that are looked at


def check_legend(grids: list[Grid], used: Iterable[tuple[str, Preference]]) -> None:
    """`used` has each cell's code as it is written, and the play that it was read as."""
    plays: dict[str, dict[str, set[Preference]]] = defaultdict(lambda: defaultdict(set))
    for code, play in used:
        plays[code.lower()][code].add(play)
    for place, cells in (line for grid in grids for line in grid):
        for code, meaning in _definitions(cells, {*plays}):
            spellings = plays.get(code.lower(), {})
            read_as = spellings.get(code) or set().union(*spellings.values())
            is_told_by_case = len(spellings) > 1 and not _actions(meaning)
            if is_told_by_case or not all(_agrees(meaning, play) for play in read_as):
                usual = ", or else ".join(min(read_as))
                raise Unreadable(
                    f"its legend says that {code!r} is {meaning[:60]!r}, but legends are not read, "
                    f"and that code means {usual}, in any letter case. Write the usual codes: "
                    "H, S, P, Dh, Ds, Rh or Rs",
                    place,
                )


def _definitions(cells: list[str], in_use: set[str]) -> Iterator[tuple[str, str]]:
    """Each code that has a sign after it or starts a group of cells, and the words that follow."""
    text = re.sub("[*`]", "", "\t".join(cells))[:_LONGEST_LINE]
    words = (word for word in _SHORT.finditer(text) if is_code(word[0]))
    codes = [word for word in words if word[0] in in_use or not word[0].islower()]  # and not "up"
    for code, end in zip(codes, [*(word.start() for word in codes[1:]), len(text)], strict=False):
        before, after = text[: code.start()], text[code.end() : end]
        starts_a_group = not before.strip() or before.endswith("\t\t")
        has_a_sign = re.match(r"\s*(?:[=:]|[-\u2013\u2014] |means\b)", after)
        meaning = " ".join(after.split()).strip("=:-\u2013\u2014,;| ")
        if (starts_a_group or has_a_sign) and actions_in(code[0]) and re.search(r"\w{3}", meaning):
            yield code[0], meaning


def _actions(words: str) -> list[Action]:
    return [Action(str(found.lastgroup)) for found in _ACTION.finditer(words)]


def _agrees(meaning: str, play: Preference) -> bool:
    """Words that name no action, as in another language, cannot disagree."""
    named = _actions(meaning)
    if not named:
        return True
    fallback = re.split(r"(?i)\b(?:otherwise|else)\b", meaning)[1:2]
    ends_alike = len(play) == 1 or _actions("".join(fallback))[:1] in ([], [play[-1]])
    return named[0] in play and play[0] in named and ends_alike
