"""Agents for tests: one that follows a script, and one that plays at random."""

from collections import deque
from collections.abc import Iterable

from pitboss.agents.agent import Agent
from pitboss.table.errors import Foul
from pitboss.table.messages import InsuranceRequest, Turn
from pitboss.table.spots import Action, in_order

ACTION_WORDS = {action.value: action for action in Action} | {
    "stick": Action.STAND,
    "stay": Action.STAND,
}
INSURE = "insure"


class Scripted(Agent):
    def __init__(self, words: Iterable[str]) -> None:
        self.words = deque(words)

    async def decide(self, turn: Turn) -> Action:
        if not self.words:
            raise Foul(f"ran out of answers on {turn.hand}.")
        word = self.words.popleft()
        return turn.accept(ACTION_WORDS.get(word, word))

    async def insure(self, request: InsuranceRequest) -> bool:
        accepts = bool(self.words) and self.words[0] == INSURE
        if accepts:
            self.words.popleft()
        return accepts


class RandomAgent(Agent):
    async def decide(self, turn: Turn) -> Action:
        # A set's order differs between processes, and the choice must not.
        return self.rng.choice(in_order(turn.legal))
