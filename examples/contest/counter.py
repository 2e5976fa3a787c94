"""Remembers the cards, and draws while the next one is more likely to fit than to bust it."""

from pitboss import Agent, CardShown, Message, ShoeStarted, Turn


class Counter(Agent):
    async def observe(self, message: Message) -> None:
        if isinstance(message, ShoeStarted):
            self.unseen = [*range(2, 12), 10, 10, 10] * 4
        elif isinstance(message, CardShown):
            self.unseen.remove(message.card.value)

    async def decide(self, turn: Turn) -> str:
        fitting = sum(turn.hand.total + value <= 21 for value in self.unseen)
        return "hit" if 2 * fitting > len(self.unseen) else "stand"
