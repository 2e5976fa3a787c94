"""95% intervals for a ratio of two sums, with the shoe as the independent unit.

A learner's shoes depend on each other. So where there are also sums over tables, each interval is
the wider of the one over shoes and the one over tables.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.tally import ROUNDS, SHOES, Moments

Z = 1.959963984540054
RISK = 0.05  # of missing the true value, in a 95% interval
# Where the last term of the series for Student's t is below this, the series is good to 0.001.
_SMALL_TERM = 0.003

# A sum of columns, each with a weight.
Weights = Mapping[int, int]


class RoundSquares(NamedTuple):
    """For a ratio of y to x, the totals over rounds of y², of xy and of x²."""

    sums: int
    products: int
    bases: int
    freedom: int  # the degrees of freedom that the rounds are good for


NO_GAP = Estimate(0.0)  # between rivals who won the same in every shoe
# A gap that is the same in this many independent parts of a run is real, though it has no interval.
ENOUGH_ALIKE = 10


def risk_for_each(rivals: int) -> float:
    """The rivals after the first share the 5% risk of a wrong verdict (Bonferroni's rule)."""
    return RISK / (rivals - 1)


@cache
def student_t(freedom: int, risk: float = RISK) -> float:
    """What Student's t passes, either way, with the chance `risk`."""
    z = -NormalDist().inv_cdf(risk / 2)
    factors = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    terms = [factor / float(freedom) ** power for power, factor in enumerate(factors)]
    if terms[-1] < _SMALL_TERM:
        return sum(terms)
    low, high = 0.0, math.pi / 2  # with few degrees of freedom, search the exact distribution
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - risk else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under √freedom · tan(angle), by the finite series for it."""
    cosine, is_odd = math.cos(angle), freedom % 2
    term, total = cosine**is_odd, 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if is_odd else math.sin(angle) * total


def mean(
    moments: Moments,
    weights: Weights,
    per: int = ROUNDS,
    scale: int = 1,
    floor: RoundSquares | None = None,
    risk: float = RISK,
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
    margin = student_t(freedom, risk) * math.sqrt(variance) / scale
    tables = moments.by_table
    by_table = mean(tables, weights, per, scale, risk=risk) if tables else None
    return _wider(Estimate(value, value - margin, value + margin), by_table)


def rate(moments: Moments, weights: Weights) -> Estimate:
    """A share of the rounds."""
    ratio, variance = _ratio(moments, weights, ROUNDS)
    if ratio is None or variance is None:
        return Estimate(None if ratio is None else float(ratio))
    share, shoes = float(ratio), moments.total(SHOES)
    # As many independent rounds as would give this variance.
    trials = float(ratio * (1 - ratio) / variance) if variance else shoes
    by_table = rate(moments.by_table, weights) if moments.by_table else None
    return _wider(wilson(share, trials, student_t(shoes - 1)), by_table)


def wilson(share: float, trials: float, z: float) -> Estimate:
    """Wilson's interval stays within 0 to 1, and has width even at a share of 0."""
    pull = z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = min(centre - margin, share), max(centre + margin, share)
    return Estimate(share, max(low, 0.0), min(high, 1.0))


def _wider(by_shoe: Estimate, by_table: Estimate | None) -> Estimate:
    return max(by_shoe, by_table or by_shoe, key=lambda estimate: estimate.margin or 0)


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
