"""Chances of ruin, with the bankroll taken as Brownian motion. Money is in units."""

import math
from statistics import NormalDist

from pitboss.runner.output.results import Estimate, derived

USUAL_RISK = 0.05
_LARGEST_POWER = 600  # that `exp` can take


def trip_ruin(ev: Estimate, sd: float, bankroll: float, rounds: float) -> Estimate:
    return derived(ev, lambda end: _ruin(end, sd, bankroll, rounds), falling=True)


def _ruin(ev: float, sd: float, bankroll: float, rounds: float) -> float:
    """Ending below 0, or else touching it on the way."""
    ends, mirrored = ((-bankroll + side * ev * rounds) / (sd * rounds**0.5) for side in (-1, 1))
    power = -2 * ev * bankroll / sd**2
    if power > _LARGEST_POWER:  # the same product, from the normal's far tail
        return min(_below(ends) + NormalDist().pdf(ends) / -mirrored, 1.0)
    return min(_below(ends) + math.exp(power) * _below(mirrored), 1.0)


def _below(z: float) -> float:
    """`NormalDist.cdf` loses the far tail, which here is multiplied by a huge number."""
    return math.erfc(-z / math.sqrt(2)) / 2


def bankroll_needed(ev: Estimate, sd: float, risk: float) -> Estimate:
    """For this risk of ever losing it. There is no upper end if the seat may not win."""
    scale = -math.log(risk) * sd**2 / 2
    return derived(ev, lambda end: scale / end if end > 0 else None, falling=True)


def percent(risk: float) -> str:
    """A risk that the user chose, such as "5%" or "1.83%"."""
    return f"{100 * risk:.3g}%"
