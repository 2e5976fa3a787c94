"""The simple built-in strategies, for players and dealers."""

from dataclasses import dataclass

from pitboss.table.spots import HIT, STAND, Action, Spot


@dataclass(frozen=True)
class StandOn:
    """Hits below `total`."""

    total: int

    def __call__(self, spot: Spot) -> Action:
        hits = spot.total < self.total and HIT in spot.legal
        return HIT if hits else STAND


def chase(spot: Spot) -> Action:
    """Duel's dealer hits while behind, and settles for a push."""
    assert spot.to_beat is not None
    return HIT if spot.total < spot.to_beat else STAND


def chase_ties(spot: Spot) -> Action:
    """A duel dealer that hits until it is ahead."""
    assert spot.to_beat is not None
    return HIT if spot.total <= spot.to_beat else STAND


@dataclass(frozen=True)
class House:
    """Casino's dealer draws to 17."""

    hit_soft_17: bool

    def __call__(self, spot: Spot) -> Action:
        hits = spot.total < 17 or (spot.total == 17 and spot.soft and self.hit_soft_17)
        return HIT if hits else STAND
