"""Fills in what a count leaves out, for the rules that it is to play under."""

from dataclasses import astuple, replace
from typing import Any

from pitboss.agents.cache import kept
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.counting.playbook import HI_LO_SCALE, Bets, Playbook
from pitboss.agents.counting.plays import INDEX_PLAYS, MAX_INDEX, Deviation, in_force
from pitboss.agents.counting.scale import DECK_STEPS, ROUNDINGS, RUNNING, Scale
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.table.games.game import DEFAULT_PENETRATION
from pitboss.table.rules import Rules

_SHARE_LEFT = 0.55  # of the shoe, when a raised bet is typically made


def playbook_for(count: Count, rules: Rules) -> Playbook:
    scale = scale_for(count, rules.decks)
    bets = tuple(count.bets.items()) if count.bets else _usual_bets(scale, rules.decks)
    book = Playbook(scale, bets, None, (), rules)
    insure: Any = count.insure
    plays: Any = count.plays
    if insure is None or plays is None:
        is_hi_lo = scale.tags == HI_LO_SCALE.tags and not scale.is_running
        usual = (CardCounter.insure_at, INDEX_PLAYS) if is_hi_lo else _derived(book)
        insure, plays = usual[0] if insure is None else insure, usual[1] if plays is None else plays
    return replace(book, insure=None if insure is False else insure, plays=in_force(plays, rules))


def scale_for(count: Count, decks: int) -> Scale:
    system = SYSTEMS[count.system]
    tags = count.tags.values() if count.tags else system.tags
    start = system.start + system.start_a_deck * decks if count.start is None else count.start
    side = system.ace_side_count if count.ace_side_count is None else count.ace_side_count
    scale = Scale(
        tuple(int(2 * tag) for tag in tags),
        int(2 * start),
        DECK_STEPS[count.decks or "exact"],
        ROUNDINGS.index(count.rounding or "floor"),
        int(2 * side),
    )
    is_running = count.count == "running" if count.count else scale.imbalance != 0
    return replace(scale, step=RUNNING) if is_running else scale


def _usual_bets(scale: Scale, decks: int) -> Bets:
    """Hi-Lo's ramp, with each step at the count that is as far above the average on this scale."""
    size = scale.deviation / HI_LO_SCALE.deviation
    counts: list[int] = []
    for true_count in range(2, len(CardCounter.ramp) + 1):
        alike = round(scale.usual(decks, _SHARE_LEFT * decks, size * true_count))
        highest = MAX_INDEX - len(CardCounter.ramp) + true_count
        counts.append(min(max(alike, 1 + max(counts, default=-MAX_INDEX)), highest))
    return tuple(zip([counts[0] - 1, *counts], CardCounter.ramp, strict=True))


def _derived(book: Playbook) -> tuple[int | None, list[Deviation]]:
    def derive() -> object:
        from pitboss.agents.counting.effects import effects_of_removal  # these load NumPy
        from pitboss.agents.counting.indices import index_plays, insurance_index
        from pitboss.agents.counting.outlook import outlook

        view = outlook(usual, DEFAULT_PENETRATION, effects_of_removal(rules))
        return insurance_index(view)[0], [astuple(play) for play, _ in index_plays(view, rules)]

    scale, rules = book.scale, book.rules
    usual = replace(book, bets=_usual_bets(scale, rules.decks))  # which only order the plays
    insure, plays = kept("indices", [astuple(scale), sorted(rules.tokens)], derive)
    return insure, [Deviation(*play) for play in plays]
