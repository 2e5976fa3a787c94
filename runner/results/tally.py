"""Exact integer sums over shoes. They merge in any order, and do not grow with the run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, starmap
from operator import add, mul

# What is noted of each shoe. Money is in chips, and FIRST_NET is the first row's NET.
SHOES, ROUNDS, NET, WINS, PUSHES, BETS, FIRST_NET = range(7)
COLUMNS = 7
COUNT_COLUMNS = 3  # for each true count, only SHOES, ROUNDS and NET for a bet of 1
COUNT_LIMIT = 10  # true counts beyond this, either way, are reported with it


class Moments:
    """The sum over shoes of the product of every two columns. Column SHOES is always 1."""

    def __init__(self, columns: int, sums: Iterable[int] = ()) -> None:
        self.columns = columns
        self.sums = list(sums) or [0] * (columns * (columns + 1) // 2)

    def add_shoe(self, *values: int) -> None:
        products = starmap(mul, combinations_with_replacement((1, *values), 2))
        self.sums = list(map(add, self.sums, products))

    def merge(self, other: Moments) -> None:
        self.sums = list(map(add, self.sums, other.sums))

    def total(self, column: int, times: int = SHOES) -> int:
        low, high = sorted((column, times))
        return self.sums[low * self.columns - low * (low + 1) // 2 + high]


def _count_moments() -> Moments:
    return Moments(COUNT_COLUMNS)


@dataclass
class SeatTally:
    moments: Moments = field(default_factory=lambda: Moments(COLUMNS))
    squared_net: int = 0  # over rounds, for the standard deviation of one round
    winning_totals: Counter[int] = field(default_factory=Counter)
    by_count: dict[int, Moments] = field(default_factory=lambda: defaultdict(_count_moments))

    def merge(self, other: SeatTally) -> None:
        self.moments.merge(other.moments)
        self.squared_net += other.squared_net
        self.winning_totals.update(other.winning_totals)
        for count, moments in other.by_count.items():
            self.by_count[count].merge(moments)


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
            total.abandoned += tally.abandoned
            total.unfinished_shoes += tally.unfinished_shoes
            for seat, other in zip(total.seats, tally.seats, strict=True):
                seat.merge(other)
        return total

    @property
    def shoes(self) -> int:
        return self.seats[0].moments.total(SHOES)

    @property
    def rounds(self) -> int:
        return self.seats[0].moments.total(ROUNDS)
