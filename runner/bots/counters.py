"""From a counter's SPEC, its file or a `Count` to what plays it."""

import re
import textwrap
from collections.abc import Iterable
from functools import partial

from pitboss.agents.charts.words import Unreadable
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.defaults import playbook_for, scale_for
from pitboss.agents.counting.files import read_counter_file
from pitboss.agents.counting.keys import read_bets
from pitboss.agents.counting.playbook import BookCounter
from pitboss.agents.counting.plays import MAX_INDEX
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.checks import whole_number
from pitboss.runner.output.results import counted
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.money import MAX_BET
from pitboss.table.rules import Rules


def with_bets(system: str, text: str) -> Count:
    """For the bets after a built-in's colon: "1,2,4" from a count of 1, or "-1=1,2=4" by count."""
    if re.search(r",0\d\d\b", text):
        raise InputError(
            f"In {system}:{text} each comma starts a new bet. Write a thousand as 1000."
        )
    if "=" not in text:
        name = f"Each bet of {system}'s ramp"
        ramp = [whole_number(bet, name, 0, MAX_BET) for bet in text.split(",")]
        if len(ramp) > MAX_INDEX:
            raise InputError(f"{system}'s ramp must list 1 to {MAX_INDEX} bets, not {len(ramp)}.")
        return Count(system, bets=dict(enumerate(ramp, start=1)))
    try:
        pairs = [step.partition("=") for step in text.strip(", ").split(",")]
        if lone := [count for count, sign, _ in pairs if not sign]:
            raise Unreadable(f"each bet needs its count, as in 2=4, but {lone[0]!r} has none")
        return Count(system, bets=read_bets((count, bet) for count, _, bet in pairs))
    except Unreadable as cause:
        raise InputError(f"In {system}:{text}, {cause}.") from None


def count_in(path: str, rules: Rules) -> Count:
    """The count of a file that is to be played under these rules."""
    file = read_counter_file(path)
    if file.decks:
        _check_start(path, file.count, file.decks, rules.decks)
    if file.rules not in (None, rules):
        leave_note(
            f"{path} was made for {file.rules}, but this game is {rules}. It is played as it "
            "stands, with the indices and bets that it has."
        )
    return file.count


def _check_start(name: str, count: Count, made_for: int, decks: int) -> None:
    """An unbalanced count drifts with each deck, so its start must change with their number."""
    then, now = scale_for(count, made_for), scale_for(count, decks)
    if made_for != decks and now.imbalance and then.start == now.start:
        raise InputError(
            f"{name} has the starting count for {counted(made_for, 'deck')}, but this game has "
            f"{decks}. Its tags are unbalanced, so every count would be wrong. Put {made_for}D in "
            "--rules, or make a counter for this game from a system's name."
        )


def saved_rules(paths: Iterable[str]) -> Rules | None:
    """The rules that these counter files were made for, if any of them says."""
    files = {rules: path for path in paths if (rules := read_counter_file(path).rules)}
    if len(files) > 1:
        each = ", and ".join(f"{path} is for {rules}" for rules, path in files.items())
        raise InputError(f"The counter files disagree: {each}. Choose the game with --rules.")
    return next(iter(files), None)


def counter_for(count: Count, spec: str | None, rules: Rules) -> AgentFactory:
    """Any plays are derived now, so that workers get them and no agent's clock runs meanwhile."""
    if count.found_for and count.found_for[1] == count.start:  # and no start was put in its place
        _check_start(spec or "This Count", count, count.found_for[0], rules.decks)
    book = playbook_for(count, rules)
    if count.tags and not count.count and book.scale.imbalance:
        leave_note(
            f"{spec or 'A Count'} has unbalanced tags, which sum to {book.scale.imbalance:+g} over "
            "a deck, so it is played as a running count. A card that is not named counts 0. If "
            'that is meant, add count = "running".'
        )
    name = spec or textwrap.shorten(repr(count), 60, placeholder=" ...)")
    reported = book.reported_counts
    return AgentFactory(name, spec, partial(BookCounter, book), BookCounter, reported=reported)
