"""Exact money."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

MAX_BET = 10_000

# Sixty chips to the unit make every payment whole: halves, 6:5, and a win shared by up to six.
CHIPS = 60


class Limits(NamedTuple):
    """The least and the most that a seat may bet."""

    least: int = 0
    most: int = MAX_BET

    def __str__(self) -> str:
        return f"{self.least}-{self.most}"


def to_chips(units: Fraction) -> int:
    numerator, denominator = units.as_integer_ratio()
    return numerator * (CHIPS // denominator)


@lru_cache(maxsize=1024)  # making a Fraction is slow
def to_units(chips: int) -> Fraction:
    return Fraction(chips, CHIPS)
