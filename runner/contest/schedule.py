"""Who meets whom, in a contest where the entrants meet each other."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

from pitboss.runner.contest.terms import BLOCKS_FOR_A_MATCH, Terms
from pitboss.runner.simulation.seating import Stint
from pitboss.runner.simulation.table_config import TableConfig

HEAT = 10
# Each new cut into heats starts the process of every class and program again.
_FEWEST_CUTS, _ROUNDS_A_CUT = 10, 500
FIRST_TABLE = 2  # the one before is for qualifying


class Fixture(NamedTuple):
    """One table. `seats` holds entrants by their places in the field."""

    table: int
    block: int
    seats: tuple[int, ...]
    stint: Stint


def heat_size(players: int) -> int:
    """At the most."""
    return max(HEAT, 2 * players - 1)


def heats(entrants: int, config: TableConfig, terms: Terms) -> Iterator[list[Fixture]]:
    chance, players = random.Random(f"{config.seed}/schedule"), config.game.players
    stints = terms.stints(config)  # one for each circle
    groups = math.ceil(entrants / heat_size(players))
    fewest = BLOCKS_FOR_A_MATCH if terms.match else _FEWEST_CUTS
    cuts = 1 if groups == 1 else min(len(stints), max(fewest, terms.rounds // _ROUNDS_A_CUT))
    table = FIRST_TABLE
    for cut in range(cuts):
        field = chance.sample(range(entrants), entrants)
        for group in range(groups):
            members, heat = field[group::groups], []
            for circle in range(cut, len(stints), cuts):
                # Circles that share a cut share their opponents, and so make one block.
                block = cut if groups > 1 else circle
                for seats in _tables(chance.sample(members, len(members)), players):
                    heat.append(Fixture(table, block, seats, stints[circle]))
                    table += 1
            yield heat


def _tables(circle: list[int], players: int) -> Iterator[tuple[int, ...]]:
    """In an order that lets tables with no entrant in common play at the same time."""
    twice = circle * 2
    for first in sorted(range(len(circle)), key=lambda first: first % players):
        yield tuple(twice[first : first + players])
