"""Exact money."""

from fractions import Fraction

MAX_BET = 10_000

# Sixty chips to the unit make every payment whole: halves, 6:5, and a win shared by up to six.
CHIPS = 60


def to_chips(units: Fraction) -> int:
    return units.numerator * (CHIPS // units.denominator)


def to_units(chips: int) -> Fraction:
    return Fraction(chips, CHIPS)
