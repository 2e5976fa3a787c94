"""Never takes a card that could bust it, and hopes that the others do."""

from pitboss import Spot


def bot(spot: Spot) -> str:
    return "hit" if spot.total + 11 <= 21 else "stand"
