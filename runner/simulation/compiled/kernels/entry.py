"""Plays shoe after shoe and table after table, with any rivals in step as in `live_table.py`.

Each game has loops of its own, so that a first run compiles no other game.
"""

from typing import Any

import numpy as np

from pitboss.runner.simulation.compiled.kernels.automaton import Automaton, play_by_automaton
from pitboss.runner.simulation.compiled.kernels.casino import casino_round
from pitboss.runner.simulation.compiled.kernels.dealing import deal, start_shoe, word
from pitboss.runner.simulation.compiled.kernels.memory import Plays, inlined, pasted
from pitboss.runner.simulation.compiled.kernels.rounds import duel_round, showdown_round
from pitboss.runner.simulation.compiled.kernels.scores import score_round, score_shoe
from pitboss.runner.simulation.tally import ROUNDS

# Where a job stands. `shoe` is the next to play at `table`, which has had `rounds` rounds.
CURSOR = np.dtype(
    [
        ("seed", np.uint64),
        *((name, np.int64) for name in ("table", "table_step", "table_end", "shoe", "rounds")),
        *((name, np.int64) for name in ("least_shoes", "least_rounds")),
    ]
)


def _loops(play_round: Any) -> Any:
    has_automaton = play_round is casino_round

    def play_shoes(rivals: Any, plays: Plays, automaton: Automaton, cursor: Any, most: int) -> int:
        """Returns how many shoes were played. That is fewer at the job's end, or at a fault."""
        for played in range(most):
            if cursor.table >= cursor.table_end:
                return played
            key = word(word(word(cursor.seed, 1), cursor.table), cursor.shoe)
            for t in rivals:
                start_shoe(t, key)
            over = False
            while not over:
                if has_automaton:  # noqa: SIM102  (the compiler drops this branch for other games)
                    if len(automaton.chips) and play_by_automaton(rivals[0], automaton):
                        break
                for t in rivals:
                    play_round(t, plays)
                over = end_round(rivals)
            if not end_shoe(rivals, cursor):
                return played
        return most

    return pasted(play_shoes)


@inlined
def end_round(rivals: Any) -> Any:
    """Score it, bring the rivals into step, and return whether the shoe is over."""
    furthest = abandoned = ran_dry = 0
    for t in rivals:
        furthest = max(furthest, t.dealt)
        abandoned |= t.out_of_cards
        ran_dry |= t.ran_dry
    over = ran_dry != 0 or furthest >= rivals[0].cut
    for t in rivals:
        score_round(t, rivals[0], not abandoned)
        while t.dealt < furthest and not over:
            deal(t)
    return over


@inlined
def end_shoe(rivals: Any, cursor: Any) -> bool:
    """Score it and move on, unless a strategy failed in it."""
    for t in rivals:
        if t.faulted:
            return False
    cursor.rounds += rivals[0].outcomes[1, ROUNDS]
    if cursor.shoe >= cursor.least_shoes and cursor.rounds >= cursor.least_rounds:
        cursor.table += cursor.table_step
        cursor.shoe = cursor.rounds = 0
    cursor.shoe += 1
    for t in rivals:
        score_shoe(t)
    return True


# numba can cache only a function that reaches other kernels by their global names.
_showdown, _duel, _casino = map(_loops, (showdown_round, duel_round, casino_round))


def showdown(rivals: Any, plays: Plays, automaton: Automaton, cursors: Any, most: int) -> Any:
    return _showdown(rivals, plays, automaton, cursors[0], most)


def duel(rivals: Any, plays: Plays, automaton: Automaton, cursors: Any, most: int) -> Any:
    return _duel(rivals, plays, automaton, cursors[0], most)


def casino(rivals: Any, plays: Plays, automaton: Automaton, cursors: Any, most: int) -> Any:
    return _casino(rivals, plays, automaton, cursors[0], most)
