"""The cost of a round, with a 95% interval that suits rare, lopsided costs."""

import math

from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.estimates import Z

# A bot may have a fault that the run has not met yet. This is about what a bad slip costs.
_UNSEEN_SLIP = 0.5


class CostTally:
    """Costs are added to the round in play. Rounds of one shoe need not be independent."""

    def __init__(self) -> None:
        self.total = 0.0
        self.rounds = 0
        self._by_round, self._by_shoe = _Groups(), _Groups()
        self._worst = 0.0

    def add(self, cost: float) -> None:
        self.total += cost
        self._by_round.cost += cost
        self._by_shoe.cost += cost
        self._worst = max(self._worst, self._by_round.cost)

    def end_round(self) -> None:
        self.rounds += 1
        self._by_round.rounds += 1
        self._by_shoe.rounds += 1
        self._by_round.close()

    def start_shoe(self) -> None:
        self._by_shoe.close()

    def estimate(self) -> Estimate:
        """Fay and Feuer's gamma interval (1997): its upper end allows for one more slip."""
        if not self.rounds:
            return Estimate()
        mean, slip = self.total / self.rounds, max(self._worst, _UNSEEN_SLIP)
        variance = max(self._by_round.residuals(mean), self._by_shoe.residuals(mean))
        low = _gamma_quantile(self.total, variance, -Z)
        high = _gamma_quantile(self.total + slip, variance + slip**2, Z)
        return Estimate(mean, low / self.rounds, high / self.rounds)


class _Groups:
    """Sums over groups of rounds. `cost` and `rounds` belong to the group that is still open."""

    def __init__(self) -> None:
        self.cost, self.rounds = 0.0, 0
        self._squares = self._products = self._sizes = 0.0

    def close(self) -> None:
        self._squares += self.cost**2
        self._products += self.cost * self.rounds
        self._sizes += self.rounds**2
        self.cost, self.rounds = 0.0, 0

    def residuals(self, mean: float) -> float:
        closed = self._squares - 2 * mean * self._products + mean**2 * self._sizes
        return max(closed, 0.0) + (self.cost - mean * self.rounds) ** 2


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube. With no spread to go by, the mean is taken as one slip."""
    spread = variance / (9 * mean**2) if variance > 1e-12 * mean**2 and mean else 1 / 9
    return mean * max(0.0, 1 - spread + z * math.sqrt(spread)) ** 3
