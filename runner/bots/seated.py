"""An agent in its seat: it is made, told each announcement, asked each question, and closed."""

import inspect
from collections.abc import Awaitable, Callable
from types import CoroutineType
from typing import TypeVar

from pitboss.agents.agent import SEAT_SEED, Agent, SeatRandom, StrategyAgent
from pitboss.agents.counting.counter import CardCounter
from pitboss.table.errors import Foul
from pitboss.table.messages import Message
from pitboss.table.questions import (
    Answer,
    BetRequest,
    InsuranceRequest,
    Question,
    SpeechRequest,
    Turn,
    new_answer,
)

T = TypeVar("T")


class SeatedAgent:
    """The `Occupant` of a seat, for an agent in this process. `seed` is for the agent's `rng`."""

    def __init__(
        self, name: str, build: Callable[[], Agent], seed: str, is_timed: bool = True
    ) -> None:
        self.name, self.is_timed, self.listens = name, is_timed, False
        self.agent = Agent()  # until the seat's own task makes the real one
        self._build = build
        self._table_seed = self._seed = seed

    def sit_down(self) -> None:
        SEAT_SEED.set(lambda: self._seed)
        self.agent = self._build()
        self.listens = has_own(self.agent, "observe")

    def start_shoe(self, number: int) -> None:
        self._seed = f"{self._table_seed}/{number}"
        rng = vars(self.agent).get("rng")  # most agents never make one, and seeding is slow
        if isinstance(rng, SeatRandom):
            rng.seed(self._seed)

    def hear(self, message: Message) -> Awaitable[None]:
        return _awaitable(self.agent.observe(message), "observe")

    async def answer(self, question: Question) -> Answer:
        agent = self.agent
        value: object
        if isinstance(question, Turn):
            if type(agent) is StrategyAgent:  # which is quicker to ask without its coroutine
                value = agent.strategy(question.spot)
            else:
                value = await _awaitable(agent.decide(question), "decide")
        elif isinstance(question, InsuranceRequest):
            value = await _awaitable(agent.insure(question), "insure")
        elif isinstance(question, SpeechRequest):
            value = await _awaitable(agent.speak(question), "speak")
        else:
            assert isinstance(question, BetRequest)
            value = await _awaitable(agent.bet(question), "bet")
            if issubclass(type(agent), CardCounter):  # `isinstance` would take a mock for one
                assert isinstance(agent, CardCounter)
                return agent.counted_bet(question, value)
        return new_answer(question.seat, question.number, value)

    async def leave(self) -> None:
        await _awaitable(self.agent.aclose(), "aclose")


def has_own(agent: Agent, method: str) -> bool:
    """Whether the agent has replaced the method that it would inherit."""
    return getattr(getattr(agent, method), "__func__", None) is not getattr(Agent, method)


def _awaitable(result: Awaitable[T], method: str) -> Awaitable[T]:
    if type(result) is not CoroutineType and not inspect.isawaitable(result):
        raise Foul(f"forgot `async`: write `async def {method}`.")
    return result
