"""How a table lies in memory. It is one NumPy record, which the kernels pass by pointer."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.ir import FunctionType
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from pitboss.agents.counting.plays import COUNTS
from pitboss.agents.counting.scale import count_from
from pitboss.runner.simulation import tally
from pitboss.table import shapes
from pitboss.table.cards import ACE
from pitboss.table.luck import STAGES, luck_of_peek, mean_worth
from pitboss.table.settlement import NATURAL, against_dealer, awaits_dealer, insurance_won
from pitboss.table.shapes import SHAPES
from pitboss.table.spots import Action

Bytes = NDArray[np.uint8]
CARD_SLOTS = 16  # a power of two that holds every card value


def _by_card(table: list[list[int]]) -> Bytes:
    return np.pad(np.array(table, np.uint8), [(0, 0), (0, CARD_SLOTS - len(table[0]))])


EMPTY = shapes.EMPTY
WITH_CARD, WITH_HIGH_CARD = _by_card(shapes.WITH_CARD), _by_card(shapes.WITH_HIGH_CARD)
FINISH = np.array(shapes.FINISH, np.uint8)
TOTAL = np.array([shape.total for shape in shapes.SHAPES], np.int8)
PAIR = np.array([shape.pair or 0 for shape in shapes.SHAPES], np.uint8)

F = TypeVar("F", bound=Callable[..., Any])
Table = Any  # a record of the type TABLE
Plays = Any  # action codes by [row, hand, upcard], flattened

# A hand that is not asked stands. FAULT marks where a strategy raised or answered illegally,
# and BY_COUNT where a counter's play depends on the count.
STAND, HIT, DOUBLE, SPLIT, SURRENDER, FAULT, BY_COUNT = range(7)
ACTION_CODES = {
    Action.STAND: STAND,
    Action.HIT: HIT,
    Action.DOUBLE: DOUBLE,
    Action.SPLIT: SPLIT,
    Action.SURRENDER: SURRENDER,
}
# A casino player's rows of plays, one for each set of rules that a hand can be under.
UNSPLIT, MAY_RESPLIT, LAST_SPLIT, ACES_MAY_RESPLIT, ACES_LAST_SPLIT = range(5)
SITUATIONS = 5

PAYOUTS = (2, 3, NATURAL + 1, NATURAL + 1)  # `chips_won` by is_first, stake, finish and dealer

BY_BET = ("rounds_at", "chips_at", "squares_at")

_SEATS, _HANDS, _CARDS, _TOTALS = 8, 4, 8 * 52 + 2, 40
_INT, _LEDGERS = np.int64, len(tally.LEDGERS)


def _products(columns: range) -> int:
    return len(tally.Moments(columns).sums)


TABLE = np.dtype(
    [
        # The game.
        *((name, _INT) for name in ("players", "shares_wins", "scored", "full_size", "cut")),
        *((name, _INT) for name in ("has_naturals", "peek", "most_splits", "measures_luck")),
        ("watches_cards", _INT),  # for a counter or for luck
        ("first", np.uint64),  # the seat of the report's first row
        ("has_gaps", _INT),  # between its seats or rivals
        ("payouts", np.int16, PAYOUTS),
        ("fresh_cards", np.uint8, _CARDS),
        # The agents, by seat and then by count. The dealer's seat is 0.
        ("counts", _INT, _SEATS),
        ("half_tags", _INT, (_SEATS, CARD_SLOTS)),
        *((name, _INT, _SEATS) for name in ("start", "step", "rounding", "ace_side", "insure_at")),
        *((name, _INT, _SEATS) for name in ("lowest_row", "highest_row")),  # of its report
        ("first_row", _INT, _SEATS),
        ("first_row_at", np.int32, (_SEATS, len(COUNTS))),
        ("ramp", np.int32, (_SEATS, len(COUNTS))),
        # The shoe. Its first `ready` cards are shuffled.
        ("key", np.uint64),
        *((name, _INT) for name in ("size", "ready", "dealt", "discards", "unseen")),
        *((name, _INT) for name in ("ran_dry", "out_of_cards", "faulted")),
        ("cards", np.uint8, _CARDS),
        ("final_halves", _INT, _SEATS),  # the running count once every card is seen
        ("left", _INT, CARD_SLOTS),  # the unseen cards of each value
        # The round. A stake is in opening bets, and 0 for a surrendered hand.
        *((name, _INT, _SEATS) for name in ("bet", "bet_count", "insured", "unit_net")),
        ("hand_count", np.uint8, _SEATS),
        *((name, np.uint8, (_SEATS, _HANDS)) for name in ("hands", "stakes", "won")),
        ("endings", np.uint16, _CARDS),
        ("luck", _INT, _SEATS),
        *((name, _INT) for name in ("upcard", "barred", "luck_is_counted")),
        # This shoe's scores.
        ("outcomes", _INT, (_SEATS, len(tally.OUTCOME_COLUMNS))),
        ("money", _INT, (_SEATS, _LEDGERS, len(tally.MONEY_COLUMNS))),
        ("count_money", _INT, (_SEATS, _LEDGERS, len(COUNTS), len(tally.COUNT_COLUMNS))),
        # The sums that go into a `Tally`. Those of products of money have two words each.
        ("abandoned", _INT),
        ("winning_totals", _INT, (_SEATS, _TOTALS)),
        # By the count that set the bet: rounds, and their chips and squares for a bet of 1.
        *((name, _INT, (_SEATS, len(COUNTS))) for name in BY_BET),
        ("outcome_sums", _INT, (_SEATS, _products(tally.OUTCOME_COLUMNS))),
        ("money_sums", _INT, (_SEATS, _LEDGERS, _products(tally.MONEY_COLUMNS), 2)),
        ("round_sums", _INT, (_SEATS, _LEDGERS, len(tally.ROUND_SUMS), 2)),
        ("count_sums", _INT, (_SEATS, _LEDGERS, len(COUNTS), _products(tally.COUNT_COLUMNS), 2)),
        # Seat 1's other hands, and the count at which it leaves the shoe if it may.
        *((name, _INT) for name in ("more_hands", "may_leave", "leave_at")),
        # Seat 1's trips, if they are followed: their terms, the one under way, and those ended.
        *((name, _INT) for name in ("trip_chips", "trip_rounds", "chips_left", "rounds_left")),
        *((name, _INT) for name in ("trips", "ruined_trips")),
        ("worth", np.int32, (STAGES, ACE + 1, len(SHAPES))),
    ],
    align=True,
)

# Kernels allocate nothing, so they need no reference counts, which halve a counter's speed.
# PRIVATE NAME: numba has no public way to say so. tests/runner/test_compiled.py fails if it moves.
_NO_COUNTING: dict[str, Any] = {"_nrt": False}
JIT_OPTIONS: dict[str, Any] = {
    **_NO_COUNTING,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "nogil": True,
}

# The table's own functions, which kernels may then call.
for _shared in (against_dealer, awaits_dealer, insurance_won, mean_worth, luck_of_peek, count_from):
    register_jitable(**_NO_COUNTING)(_shared)


def _seldom(_typing: Any, _condition: Any) -> Any:
    """The condition, and a hint to keep the code that it guards out of the usual run's way."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bit = arguments[0].type
        kind = FunctionType(bit, [bit, bit])
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], kind)
        return builder.call(expect, [arguments[0], bit(0)])

    return numba.boolean(numba.boolean), generate


seldom: Any = intrinsic(_seldom)


def kernel(function: F, **options: Any) -> F:
    """Compile a function that only other kernels call."""
    options |= {**JIT_OPTIONS, "no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def inlined(function: F) -> F:
    """The same for one on the hottest paths, where a call would cost more than the work."""
    return kernel(function, forceinline=True)


def pasted(function: F) -> F:
    """The same for a long one with a single caller, so that its code is not optimised twice."""
    return kernel(function, inline="always")
