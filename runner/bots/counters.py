"""From a counter's SPEC, or a `Count`, to what plays it."""

import re
import textwrap
from functools import partial

from pitboss.agents.charts.words import Unreadable
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import RampedCounter, check_tables
from pitboss.agents.counting.defaults import playbook_for
from pitboss.agents.counting.keys import read_bets
from pitboss.agents.counting.playbook import BookCounter
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.checks import whole_number
from pitboss.table.errors import InputError
from pitboss.table.money import MAX_BET
from pitboss.table.rules import Rules


def with_bets(system: str, text: str) -> object:
    """For the bets after a built-in's colon: "1,2,4" from a count of 1, or "-1=1,2=4" by count."""
    if re.search(r",0\d\d\b", text):
        raise InputError(
            f"In {system}:{text} each comma starts a new bet. Write a thousand as 1000."
        )
    if "=" not in text:
        name = f"Each bet of {system}'s ramp"
        ramp = [whole_number(bet, name, 0, MAX_BET) for bet in text.split(",")]
        check_tables(RampedCounter(ramp), system)
        if system == "hilo":
            return partial(RampedCounter, ramp)
        return Count(system, bets=dict(enumerate(ramp, start=1)))
    try:
        pairs = [step.partition("=") for step in text.strip(", ").split(",")]
        if lone := [count for count, sign, _ in pairs if not sign]:
            raise Unreadable(f"each bet needs its count, as in 2=4, but {lone[0]!r} has none")
        return Count(system, bets=read_bets((count, bet) for count, _, bet in pairs))
    except Unreadable as cause:
        raise InputError(f"In {system}:{text}, {cause}.") from None


def counter_for(count: Count, spec: str | None, rules: Rules) -> AgentFactory:
    """Any plays are derived now, so that workers get them and no agent's clock runs meanwhile."""
    book = playbook_for(count, rules)
    name = spec or textwrap.shorten(repr(count), 60, placeholder=" ...)")
    reported = book.reported_counts
    return AgentFactory(name, spec, partial(BookCounter, book), BookCounter, reported=reported)
