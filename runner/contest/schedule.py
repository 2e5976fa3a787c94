"""Who meets whom, where entrants play each other.

Entrants stand in a *circle* in random order, and each run of neighbours takes a table, so each has
each seat once. Circles are drawn anew until the rounds are spent. A large field is first cut at
random into *heats*, so that only one heat's processes need run at a time. Every table has cards of
its own: a program would remember a deal that it saw twice.
"""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

HEAT = 10
_FEWEST_CIRCLES, _MOST_CIRCLES, _GAMES_A_TABLE = 30, 200, 10
# Each new cut into heats starts every entrant's process again.
_FEWEST_CUTS, _ROUNDS_A_CUT = 10, 500
FIRST_TABLE = 2  # the one before is for qualifying


class Fixture(NamedTuple):
    """One table. `seats` holds entrants by their places in the field."""

    table: int
    block: int
    seats: tuple[int, ...]
    rounds: int


def heat_size(players: int) -> int:
    """At the most."""
    return max(HEAT, 2 * players - 1)


def heats(entrants: int, players: int, rounds: int, seed: int) -> Iterator[list[Fixture]]:
    chance = random.Random(f"{seed}/schedule")
    games = math.ceil(rounds / players)  # for each entrant in each seat
    circles = min(games, max(_FEWEST_CIRCLES, min(games // _GAMES_A_TABLE, _MOST_CIRCLES)))
    groups = math.ceil(entrants / heat_size(players))
    cuts = 1 if groups == 1 else min(circles, max(_FEWEST_CUTS, rounds // _ROUNDS_A_CUT))
    table = FIRST_TABLE
    for cut in range(cuts):
        field = chance.sample(range(entrants), entrants)
        for group in range(groups):
            members, heat = field[group::groups], []
            for circle in range(cut, circles, cuts):
                # Circles that share a cut share their opponents, and so make one block.
                block, share = cut if groups > 1 else circle, len(range(circle, games, circles))
                for seats in _tables(chance.sample(members, len(members)), players):
                    heat.append(Fixture(table, block, seats, share))
                    table += 1
            yield heat


def _tables(circle: list[int], players: int) -> Iterator[tuple[int, ...]]:
    """In an order that lets tables with no entrant in common play at the same time."""
    twice = circle * 2
    for first in sorted(range(len(circle)), key=lambda first: first % players):
        yield tuple(twice[first : first + players])
