"""Exact sums over shoes and rounds. They merge in any order, and do not grow with the run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, starmap
from operator import add, mul

# What is noted of each shoe. FIRST_NET is the NET of the tally's first seat, for a difference.
SHOES, ROUNDS, NET, BETS, FIRST_NET = MONEY_COLUMNS = range(5)
_, _, WINS, PUSHES = OUTCOME_COLUMNS = range(4)
COUNT_COLUMNS = MONEY_COLUMNS[: NET + 1]  # for each count, with NET for a bet of 1
# What is summed over rounds. The gap is that from the first seat's net.
NET_SQUARED, NET_TIMES_BET, GAP_SQUARED = ROUND_SUMS = range(3)
PLAYED, BET_SQUARED, BET_TO_THE_FOURTH = BET_SUMS = range(3)  # PLAYED counts rounds with a bet
# A seat's ledgers: what it won in chips, and then in grains that less its luck, and its luck.
PLAIN, ADJUSTED, LUCK = LEDGERS = range(3)


class Moments:
    """The sum over shoes of the product of every two columns. Column SHOES is always 1.

    `by_table` has the same sums with each table as one big shoe, if tables are being told apart.
    """

    by_table: Moments | None = None

    def __init__(self, columns: range) -> None:
        self.columns = len(columns)
        self.sums = [0] * (self.columns * (self.columns + 1) // 2)

    def add_shoe(self, *values: int) -> None:
        self.add(starmap(mul, combinations_with_replacement((1, *values), 2)))

    def add(self, sums: Iterable[int]) -> None:
        self.sums = list(map(add, self.sums, sums))

    def merge(self, other: Moments) -> None:
        self.add(other.sums)
        if other.by_table:
            self.by_table = self.by_table or Moments(range(self.columns))
            self.by_table.add(other.by_table.sums)

    def count_as_one_table(self) -> None:
        self.by_table = Moments(range(self.columns))
        self.by_table.add_shoe(*map(self.total, range(1, self.columns)))

    def total(self, column: int, times: int = SHOES) -> int:
        low, high = sorted((column, times))
        return self.sums[low * self.columns - low * (low + 1) // 2 + high]


def _count_moments() -> Moments:
    return Moments(COUNT_COLUMNS)


@dataclass
class Ledger:
    """One way of counting a seat's money."""

    shoes: Moments = field(default_factory=lambda: Moments(MONEY_COLUMNS))
    rounds: list[int] = field(default_factory=lambda: [0] * len(ROUND_SUMS))
    by_count: dict[int, Moments] = field(default_factory=lambda: defaultdict(_count_moments))

    def add_rounds(self, sums: Iterable[int]) -> None:
        self.rounds = list(map(add, self.rounds, sums))

    def merge(self, other: Ledger) -> None:
        self.shoes.merge(other.shoes)
        self.add_rounds(other.rounds)
        for count, moments in other.by_count.items():
            self.by_count[count].merge(moments)


@dataclass
class SeatTally:
    outcomes: Moments = field(default_factory=lambda: Moments(OUTCOME_COLUMNS))
    ledgers: list[Ledger] = field(default_factory=lambda: [Ledger() for _ in LEDGERS])
    bets: list[int] = field(default_factory=lambda: [0] * len(BET_SUMS))
    winning_totals: Counter[int] = field(default_factory=Counter)
    count_squares: Counter[int] = field(default_factory=Counter)  # of the chips for a bet of 1

    @property
    def bets_vary(self) -> bool:
        shoes = self.ledgers[PLAIN].shoes
        return self.bets[BET_SQUARED] * shoes.total(ROUNDS) != shoes.total(BETS) ** 2

    def add_bets(self, sums: Iterable[int]) -> None:
        self.bets = list(map(add, self.bets, sums))

    def merge(self, other: SeatTally) -> None:
        self.outcomes.merge(other.outcomes)
        for ledger, theirs in zip(self.ledgers, other.ledgers, strict=True):
            ledger.merge(theirs)
        self.add_bets(other.bets)
        self.winning_totals.update(other.winning_totals)
        self.count_squares.update(other.count_squares)

    def count_as_one_table(self) -> None:
        self.outcomes.count_as_one_table()
        for ledger in self.ledgers:
            for moments in (ledger.shoes, *ledger.by_count.values()):
                moments.count_as_one_table()


@dataclass
class Tally:
    seats: list[SeatTally]
    abandoned: int = 0
    unfinished_shoes: int = 0

    @classmethod
    def empty(cls, seats: int) -> Tally:
        return cls([SeatTally() for _ in range(seats)])

    @classmethod
    def merged(cls, tallies: Sequence[Tally], seats: int) -> Tally:
        total = cls.empty(seats)
        for tally in tallies:
            total.merge(tally)
        return total

    def merge(self, other: Tally) -> None:
        self.abandoned += other.abandoned
        self.unfinished_shoes += other.unfinished_shoes
        for seat, theirs in zip(self.seats, other.seats, strict=True):
            seat.merge(theirs)

    def add_table(self, table: Tally) -> None:
        """Merge in one table's shoes, and also count them together in the sums over tables."""
        if table.shoes:
            for seat in table.seats:
                seat.count_as_one_table()
            self.merge(table)

    @property
    def shoes(self) -> int:
        return self.seats[0].outcomes.total(SHOES)

    @property
    def rounds(self) -> int:
        return self.seats[0].outcomes.total(ROUNDS)
