"""Adds rounds to the shoe's score, and shoes to the sums, as `simulation/scores.py` does."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from llvmlite.ir import IntType
from numba import types
from numba.extending import intrinsic

from pitboss.agents.counting.plays import WIDEST_COUNT
from pitboss.runner.simulation import tally
from pitboss.runner.simulation.compiled.kernels.dealing import U, seats
from pitboss.runner.simulation.compiled.kernels.memory import TOTAL, Table, inlined, kernel, seldom
from pitboss.runner.simulation.tally import ADJUSTED, BETS, LUCK, NET, PLAIN, ROUNDS
from pitboss.table.luck import GRAINS_A_CHIP

_WORD, _TWO_WORDS = IntType(64), IntType(128)  # squares of money outgrow one word


def _cells(context: Any, builder: Any, kind: Any, array: Any, width: Any) -> Iterator[Any]:
    """A pointer to each number of that width in the array, in turn."""
    data = context.make_array(kind)(context, builder, array).data
    start = builder.bitcast(data, width.as_pointer())
    return (builder.gep(start, [_WORD(place)]) for place in itertools.count())


def _add_to(builder: Any, cell: Any, factors: Iterable[Any]) -> None:
    total = builder.load(cell, align=8)
    product = builder.mul(*(builder.sext(factor, total.type) for factor in factors))
    builder.store(builder.add(total, product), cell, align=8)


def _add_product(_typing: Any, words: Any, first: Any, second: Any) -> Any:
    """Add a product to a sum that is kept in two words."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cell = next(_cells(context, builder, words, arguments[0], _TWO_WORDS))
        _add_to(builder, cell, arguments[1:])

    return types.void(words, types.int64, types.int64), generate


def _move_to_sums(_typing: Any, score: Any, sums: Any, columns: Any) -> Any:
    """Do as `Moments.add_shoe` does, and empty the score. Loops would be much slower."""
    width = _WORD if sums.ndim == 1 else _TWO_WORDS

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cells = _cells(context, builder, score, arguments[0], _WORD)
        values = [_WORD(1)]
        for cell in itertools.islice(cells, 1, columns.literal_value):
            values.append(builder.load(cell))
            builder.store(_WORD(0), cell)
        cells = _cells(context, builder, sums, arguments[1], width)
        for factors in itertools.combinations_with_replacement(values, 2):
            _add_to(builder, next(cells), factors)

    return types.void(score, sums, columns), generate


add_product: Any = intrinsic(_add_product)
move_to_sums: Any = intrinsic(prefer_literal=True)(_move_to_sums)
_MONEY, _COUNT = len(tally.MONEY_COLUMNS), len(tally.COUNT_COLUMNS)
_OUTCOMES = len(tally.OUTCOME_COLUMNS)


@inlined
def score_round(t: Table, first: Table, is_finished: bool) -> None:
    """`first` is the first rival's table. An abandoned round has only its luck."""
    if seldom(not is_finished):
        t.abandoned += 1
    first_net = first.unit_net[t.first] * is_finished * first.bet[t.first]
    for seat in seats(t.scored):
        chips = t.unit_net[seat] * is_finished
        if is_finished:
            score_outcome(t, seat)
        enter(t, seat, PLAIN, chips, first_net, is_finished)
        if seldom(t.measures_luck):
            first_luck = first.luck[t.first] * first.bet[t.first]
            enter_luck(t, seat, chips, first_net, first_luck, is_finished)


@inlined
def score_outcome(t: Table, seat: int) -> None:
    unit_net = t.unit_net[seat]
    # In showdown, a share of the win is a push and no share is a loss.
    won = t.won[seat, 0] != 0 if t.shares_wins else unit_net > 0
    lost = unit_net == 0 if t.shares_wins else unit_net < 0
    t.outcomes[seat, ROUNDS] += 1
    t.outcomes[seat, tally.WINS] += won
    t.outcomes[seat, tally.PUSHES] += not (won | lost)
    score_by_bet(t, seat, 1, unit_net, unit_net * unit_net)
    t.winning_totals[seat, U(TOTAL[t.hands[seat, 0]])] += t.won[seat, 0]
    for place in range(1, t.hand_count[seat]):  # seldom entered, and so cheap
        t.winning_totals[seat, U(TOTAL[t.hands[seat, place]])] += t.won[seat, place]


@inlined
def score_by_bet(t: Table, seat: Any, rounds: Any, chips: int, squares: int) -> None:
    """The engine multiplies these by the bets, which is cheaper than doing so in each round."""
    count = U(t.bet_count[seat] + WIDEST_COUNT)
    t.rounds_at[seat, count] += rounds
    t.chips_at[seat, count] += chips
    t.squares_at[seat, count] += squares


@kernel
def enter_luck(
    t: Table, seat: int, chips: int, first_net: int, first_luck: int, done: bool
) -> None:
    adjusted = chips * GRAINS_A_CHIP - t.luck[seat]
    enter(t, seat, ADJUSTED, adjusted, first_net * GRAINS_A_CHIP - first_luck, done)
    enter(t, seat, LUCK, t.luck[seat], first_luck, done)
    if t.trip_rounds and seat == 1 and done:  # here, to keep it out of a plain run's way
        follow_trip(t, chips * t.bet[seat])


@inlined
def follow_trip(t: Table, net: int) -> None:
    """A trip starts with a shoe's first round, and ends when its rounds or its chips are gone."""
    if not t.rounds_left and t.outcomes[1, ROUNDS] == 1:
        t.chips_left, t.rounds_left = t.trip_chips, t.trip_rounds
    if t.rounds_left:
        t.chips_left += net
        t.rounds_left = t.rounds_left - 1 if t.chips_left > 0 else 0
        t.ruined_trips += t.chips_left <= 0
        t.trips += not t.rounds_left


@inlined
def enter(t: Table, seat: int, ledger: int, unit_net: int, first_net: int, done: bool) -> None:
    net, bet = unit_net * t.bet[seat], done * t.bet[seat]
    money, sums = t.money[seat, ledger], t.round_sums[seat, ledger]
    money[NET] += net
    money[BETS] += bet
    money[tally.FIRST_NET] += first_net
    if ledger != PLAIN:
        add_product(sums[tally.NET_SQUARED], net, net)
        add_product(sums[tally.NET_TIMES_BET], net, bet)
    if t.has_gaps:
        add_product(sums[tally.GAP_SQUARED], net - first_net, net - first_net)
    if t.counts[seat]:
        row = max(t.lowest_row[seat], min(t.bet_count[seat], t.highest_row[seat]))
        count = U(row + WIDEST_COUNT)
        t.count_money[seat, ledger, count, ROUNDS] += done
        t.count_money[seat, ledger, count, NET] += unit_net


@kernel
def score_shoe(t: Table) -> None:
    for seat in seats(t.scored):
        for ledger in range(U(LUCK + 1 if t.measures_luck else PLAIN + 1)):
            t.money[seat, ledger, ROUNDS] = t.outcomes[seat, ROUNDS]
            move_to_sums(t.money[seat, ledger], t.money_sums[seat, ledger], _MONEY)
            for count in range(t.lowest_row[seat], t.highest_row[seat] + t.counts[seat]):
                place = U(count + WIDEST_COUNT)
                score = t.count_money[seat, ledger, place]
                if score[ROUNDS] | score[NET]:
                    move_to_sums(score, t.count_sums[seat, ledger, place], _COUNT)
        move_to_sums(t.outcomes[seat], t.outcome_sums[seat], _OUTCOMES)
