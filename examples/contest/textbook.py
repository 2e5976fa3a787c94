"""Plays as a casino's dealer does."""

from pitboss import Spot


def bot(spot: Spot) -> str:
    return "hit" if spot.total < 17 else "stand"
