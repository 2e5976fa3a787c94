"""Adds rounds to the shoe's score, and shoes to the sums, as `results/scores.py` does."""

from typing import Any

from llvmlite.ir import IntType
from numba import types
from numba.extending import intrinsic

from pitboss.agents.counting.plays import WIDEST_COUNT
from pitboss.runner.engines.compiled.kernels.dealing import U
from pitboss.runner.engines.compiled.kernels.hands import TOTAL
from pitboss.runner.engines.compiled.kernels.memory import Table, inlined, kernel
from pitboss.runner.results import tally
from pitboss.runner.results.tally import ADJUSTED, BETS, LUCK, NET, PLAIN, ROUNDS
from pitboss.table.luck import GRAINS_A_CHIP


def _add_product(_typing: Any, words: Any, first: Any, second: Any) -> Any:
    """Add a product to a sum of 128 bits, kept in two words: squares of money outgrow one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        wide = IntType(128)
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        place = builder.bitcast(array.data, wide.as_pointer())
        product = builder.mul(*(builder.sext(factor, wide) for factor in arguments[1:]))
        builder.store(builder.add(builder.load(place, align=8), product), place, align=8)

    return types.void(words, types.int64, types.int64), generate


add_product: Any = intrinsic(_add_product)


@inlined
def score_round(t: Table, first: Table, is_finished: bool) -> None:
    """`first` is the first rival's table. An abandoned round has only its luck."""
    t.abandoned += not is_finished
    first_net = first.unit_net[1] * is_finished * first.bet[1]
    for seat in range(1, t.scored + 1):
        chips = t.unit_net[seat] * is_finished
        if is_finished:
            score_outcome(t, seat)
        enter(t, seat, PLAIN, chips, first_net, is_finished)
        if t.measures_luck:
            enter_luck(t, seat, chips, first_net, first.luck[1] * first.bet[1], is_finished)


@inlined
def score_outcome(t: Table, seat: int) -> None:
    unit_net, bet = t.unit_net[seat], t.bet[seat]
    # In showdown, a share of the win is a push and no share is a loss.
    won = t.won[seat, 0] != 0 if t.shares_wins else unit_net > 0
    lost = unit_net == 0 if t.shares_wins else unit_net < 0
    t.outcomes[seat, ROUNDS] += 1
    t.outcomes[seat, tally.WINS] += won
    t.outcomes[seat, tally.PUSHES] += not (won | lost)
    score_bets(t, seat, bet, 1)
    for place in range(t.hand_count[seat]):
        t.winning_totals[seat, U(TOTAL[U(t.hands[seat, place])])] += t.won[seat, place]


@inlined
def score_bets(t: Table, seat: int, bet: Any, rounds: Any) -> None:
    add_product(t.bet_sums[seat, tally.PLAYED], rounds, int(bet > 0))
    add_product(t.bet_sums[seat, tally.BET_SQUARED], rounds, bet * bet)
    add_product(t.bet_sums[seat, tally.BET_TO_THE_FOURTH], rounds * bet * bet, bet * bet)


@kernel
def enter_luck(
    t: Table, seat: int, chips: int, first_net: int, first_luck: int, done: bool
) -> None:
    adjusted = chips * GRAINS_A_CHIP - t.luck[seat]
    enter(t, seat, ADJUSTED, adjusted, first_net * GRAINS_A_CHIP - first_luck, done)
    enter(t, seat, LUCK, t.luck[seat], first_luck, done)


@inlined
def enter(t: Table, seat: int, ledger: int, unit_net: int, first_net: int, done: bool) -> None:
    net, bet = unit_net * t.bet[seat], done * t.bet[seat]
    money, sums = t.money[seat, ledger], t.round_sums[seat, ledger]
    money[NET] += net
    money[BETS] += bet
    money[tally.FIRST_NET] += first_net
    add_product(sums[tally.NET_SQUARED], net, net)
    add_product(sums[tally.NET_TIMES_BET], net, bet)
    add_product(sums[tally.GAP_SQUARED], net - first_net, net - first_net)
    if t.counts[seat]:
        row = max(t.lowest_row[seat], min(t.bet_count[seat], t.highest_row[seat]))
        count = U(row + WIDEST_COUNT)
        if ledger == PLAIN:
            t.count_squares[seat, count] += unit_net * unit_net
        t.count_money[seat, ledger, count, ROUNDS] += done
        t.count_money[seat, ledger, count, NET] += unit_net


@kernel
def score_shoe(t: Table) -> None:
    for seat in range(1, t.scored + 1):
        for ledger in range(LUCK + 1 if t.measures_luck else PLAIN + 1):
            t.money[seat, ledger, ROUNDS] = t.outcomes[seat, ROUNDS]
            move_to_sums(t.money[seat, ledger], t.money_sums[seat, ledger])
            for count in range(t.lowest_row[seat], t.highest_row[seat] + t.counts[seat]):
                place = U(count + WIDEST_COUNT)
                score = t.count_money[seat, ledger, place]
                if score[ROUNDS] | score[NET]:
                    move_to_sums(score, t.count_sums[seat, ledger, place])
        move_to_sums(t.outcomes[seat], t.outcome_sums[seat])


@inlined
def move_to_sums(score: Any, sums: Any) -> None:
    score[tally.SHOES] = 1
    place = 0
    for first in range(len(score)):
        for second in range(first, len(score)):
            add_product(sums[place], score[first], score[second])
            place += 1
        score[first] = 0
