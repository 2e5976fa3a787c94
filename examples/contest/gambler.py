"""Plays its hunches: the higher its total, the less often it draws."""

from pitboss import Agent, Turn


class Gambler(Agent):
    async def decide(self, turn: Turn) -> str:
        return "hit" if turn.hand.total < self.rng.randint(14, 21) else "stand"
