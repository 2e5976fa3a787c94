"""Plays shoe after shoe and table after table, with any rivals in step as in `live_table.py`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np

from pitboss.runner.engines.compiled.kernels.automaton import Automaton, play_shoe_by_automaton
from pitboss.runner.engines.compiled.kernels.casino import casino_round
from pitboss.runner.engines.compiled.kernels.dealing import deal, start_shoe, word
from pitboss.runner.engines.compiled.kernels.memory import (
    CASINO,
    DUEL,
    JIT_OPTIONS,
    Plays,
    inlined,
    kernel,
)
from pitboss.runner.engines.compiled.kernels.rounds import duel_round, showdown_round
from pitboss.runner.engines.compiled.kernels.scores import score_round, score_shoe
from pitboss.runner.results.tally import NET, ROUNDS
from pitboss.table.build import source_digest

# Where a job stands. `shoe` is the next to play at `table`, which has had `rounds` rounds.
CURSOR = np.dtype(
    [
        ("seed", np.uint64),
        *((name, np.int64) for name in ("table", "table_step", "table_end", "shoe", "rounds")),
        *((name, np.int64) for name in ("least_shoes", "least_rounds")),
    ]
)


@inlined
def play_round(t: Any, plays: Plays) -> None:
    if t.game == CASINO:
        casino_round(t, plays)
    elif t.game == DUEL:
        duel_round(t, plays)
    else:
        showdown_round(t, plays)


@kernel
def play_shoe(rivals: Any, plays: Plays) -> None:
    over = False
    while not over:
        furthest = abandoned = ran_dry = 0
        for t in rivals:
            play_round(t, plays)
            furthest = max(furthest, t.dealt)
            abandoned |= t.out_of_cards
            ran_dry |= t.ran_dry
        over = ran_dry != 0 or furthest >= rivals[0].cut
        for t in rivals:
            if abandoned:
                t.abandoned += 1
            else:
                score_round(t)
            while t.dealt < furthest and not over:
                deal(t)


@kernel
def play_shoes(rivals: Any, plays: Plays, automaton: Automaton, cursor: Any, most: int) -> int:
    for played in range(most):
        if cursor.table >= cursor.table_end:
            return played
        key = word(word(word(cursor.seed, 1), cursor.table), cursor.shoe)
        for t in rivals:
            start_shoe(t, key)
        if len(automaton.chips):
            play_shoe_by_automaton(rivals[0], plays, automaton)
        else:
            play_shoe(rivals, plays)
        for t in rivals:
            if t.faulted:
                return played
        advance(cursor, rivals[0].score[1, ROUNDS])
        first_net, has_room = rivals[0].score[1, NET], True
        for t in rivals:
            has_room &= score_shoe(t, first_net)
        if not has_room:
            return played + 1
    return most


@inlined
def advance(cursor: Any, rounds: int) -> None:
    cursor.rounds += rounds
    if cursor.shoe >= cursor.least_shoes and cursor.rounds >= cursor.least_rounds:
        cursor.table += cursor.table_step
        cursor.shoe = cursor.rounds = 0
    cursor.shoe += 1


@cache
def entry_point() -> Callable[..., int]:
    """`play_shoes`, for Python to call. It returns early at a fault, or when the sums are full."""
    # numba's cache on disk notices a change in this file alone, or in a closed-over value.
    build = int(source_digest(), 16)

    def play(rivals: Any, plays: Plays, automaton: Automaton, cursors: Any, most: int) -> int:
        return play_shoes(rivals, plays, automaton, cursors[0], most) if build >= 0 else 0

    try:
        return numba.njit(cache=True, **JIT_OPTIONS)(play)  # type: ignore
    except RuntimeError:  # nowhere to write a cache
        return numba.njit(**JIT_OPTIONS)(play)  # type: ignore
