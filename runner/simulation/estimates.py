"""95% intervals for a ratio of two sums, with the shoe as the independent unit."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.tally import ROUNDS, SHOES, Moments

Z = 1.959963984540054
# Student's t for 1 to 4 degrees of freedom. Beyond them the series below is good to 0.001.
_SMALL_T = (12.706205, 4.302653, 3.182446, 2.776445)

# A sum of columns, each with a weight.
Weights = Mapping[int, int]


class RoundSquares(NamedTuple):
    """For a ratio of y to x, the totals over rounds of y², of xy and of x²."""

    sums: int
    products: int
    bases: int
    freedom: int  # the degrees of freedom that the rounds are good for


NO_GAP = Estimate(0.0, 0.0, 0.0)  # between rivals who won the same in every shoe


def student_t(freedom: int) -> float:
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))


def mean(
    moments: Moments,
    weights: Weights,
    per: int = ROUNDS,
    scale: int = 1,
    floor: RoundSquares | None = None,
) -> Estimate:
    """The weighted sum for each unit of column `per`, divided by `scale`.

    A betting system can make its shoes agree by hiding its risk in a rare one. So `floor` keeps
    the variance from falling below what the rounds' own results show.
    """
    ratio, variance = _ratio(moments, weights, per)
    if ratio is None:
        return Estimate()
    value = float(ratio / scale)
    freedom = moments.total(SHOES) - 1
    if floor and variance is not None:
        freedom = min(freedom, floor.freedom)
        residuals = floor.sums - 2 * ratio * floor.products + ratio**2 * floor.bases
        variance = max(variance, residuals / moments.total(per) ** 2)
    # A few shoes that happen to agree say nothing about the spread.
    if not variance:
        return Estimate(value)
    margin = student_t(freedom) * math.sqrt(variance) / scale
    return Estimate(value, value - margin, value + margin)


def rate(moments: Moments, weights: Weights) -> Estimate:
    """A share of the rounds. Wilson's interval stays within 0 to 1, and has width at 0 wins."""
    ratio, variance = _ratio(moments, weights, ROUNDS)
    if ratio is None or variance is None:
        return Estimate(None if ratio is None else float(ratio))
    share, shoes = float(ratio), moments.total(SHOES)
    # As many independent rounds as would give this variance.
    trials = float(ratio * (1 - ratio) / variance) if variance else shoes
    pull = student_t(shoes - 1) ** 2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = min(centre - margin, share), max(centre + margin, share)
    return Estimate(share, max(low, 0.0), min(high, 1.0))


def _ratio(moments: Moments, weights: Weights, per: int) -> tuple[Fraction | None, Fraction | None]:
    """The ratio estimator and its variance, exactly."""
    shoes, base = moments.total(SHOES), moments.total(per)
    if not base:
        return None, None

    def times(column: int) -> int:
        return sum(weight * moments.total(own, column) for own, weight in weights.items())

    ratio = Fraction(times(SHOES), base)
    if shoes < 2:
        return ratio, None
    squares = sum(weight * times(column) for column, weight in weights.items())
    residuals = squares - 2 * ratio * times(per) + ratio**2 * moments.total(per, per)
    return ratio, residuals * shoes / ((shoes - 1) * base**2)
