"""Looks at the other hands, and draws only while one of them is ahead or its own is safe."""

from pitboss import Agent, Turn


class Chaser(Agent):
    async def decide(self, turn: Turn) -> str:
        best = max((hand.total for hand in turn.others if not hand.bust), default=0)
        return "hit" if turn.hand.total < max(best, 11) else "stand"
