"""Looks at the other hands, and draws only while one of them is ahead or its own is safe."""


def bot(spot, rivals):
    return "hit" if spot.total < max(11, *rivals.totals) else "stand"
