"""Adds rounds to the shoe's score, and shoes to the sums, as `results/scores.py` does."""

from typing import Any

from pitboss.runner.engines.compiled.kernels.dealing import U
from pitboss.runner.engines.compiled.kernels.hands import TOTAL
from pitboss.runner.engines.compiled.kernels.memory import (
    COUNT_BINS,
    SHOWDOWN,
    Table,
    inlined,
    kernel,
)
from pitboss.runner.results.tally import (
    BETS,
    COLUMNS,
    COUNT_COLUMNS,
    COUNT_LIMIT,
    FIRST_NET,
    NET,
    PUSHES,
    ROUNDS,
    SHOES,
    WINS,
)

# A shoe wins or loses under 2^30 chips, so it adds under 2^60 to a sum. Stopping here, for Python
# to take the sums over, keeps them below 2^63.
_FULL = 2**62


@inlined
def score_round(t: Table) -> None:
    for seat in range(1, t.scored + 1):
        unit_net, score = t.unit_net[seat], t.score[seat]
        net = unit_net * t.bet[seat]
        # In showdown, a share of the win is a push and no share is a loss.
        won = t.won[seat, 0] != 0 if t.game == SHOWDOWN else unit_net > 0
        lost = unit_net == 0 if t.game == SHOWDOWN else unit_net < 0
        score[ROUNDS] += 1
        score[NET] += net
        score[WINS] += won
        score[PUSHES] += not (won | lost)
        score[BETS] += t.bet[seat]
        t.squared_net[seat] += net * net
        for place in range(t.hand_count[seat]):
            t.winning_totals[seat, U(TOTAL[U(t.hands[seat, place])])] += t.won[seat, place]
        if t.counts[seat]:
            count = U(max(-COUNT_LIMIT, min(t.bet_count[seat], COUNT_LIMIT)) + COUNT_LIMIT)
            t.count_score[seat, count, ROUNDS] += 1
            t.count_score[seat, count, NET] += unit_net


@kernel
def score_shoe(t: Table, first_net: int) -> bool:
    """Returns whether there is room in the sums for another shoe."""
    has_room = True
    for seat in range(1, t.scored + 1):
        t.score[seat, FIRST_NET] = first_net
        has_room &= move_to_moments(t.score[seat], COLUMNS, t.moments[seat])
        has_room &= t.squared_net[seat] < _FULL
        if t.counts[seat]:
            for count in range(COUNT_BINS):
                if t.count_score[seat, count, ROUNDS]:
                    score = t.count_score[seat, count]
                    move_to_moments(score, COUNT_COLUMNS, t.count_moments[seat, count])
    return has_room


@inlined
def move_to_moments(score: Any, columns: int, moments: Any) -> Any:
    score[SHOES] = 1
    place = largest = 0
    for first in range(columns):
        for second in range(first, columns):
            moments[place] += score[first] * score[second]
            place += 1
        largest = max(largest, moments[place - columns + first])  # no product outgrows a square
        score[first] = 0
    return largest < _FULL
