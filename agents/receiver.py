"""The loop that connects an agent to its channels."""

import inspect
from collections.abc import Awaitable, Callable
from types import CoroutineType
from typing import Protocol, TypeVar

from pitboss.agents.agent import Agent, StrategyAgent, create, reseed
from pitboss.table.errors import Foul
from pitboss.table.messages import (
    Answer,
    BetRequest,
    InsuranceRequest,
    Message,
    Question,
    ShoeStarted,
    Turn,
    new_answer,
)

T = TypeVar("T")


class Inbox(Protocol):
    """Where a seat's messages come from: the table's channel, or in a host its pipe."""

    heard: int
    observes: bool

    async def receive(self) -> tuple[tuple[Message, ...], Question | None] | None: ...


class Outbox(Protocol):
    def send_nowait(self, answer: Answer, /) -> None: ...


class Receiver:
    """Makes an agent, passes it each message until the inbox closes, and then closes it."""

    def __init__(self, build: Callable[[], Agent], seed: str) -> None:
        self._build = build
        self._seed = seed
        self.agent = Agent()  # until its own task can make the real one

    async def serve(self, inbox: Inbox, outbox: Outbox) -> None:
        self.agent = agent = create(self._build, self._seed)
        # A strategy hears nothing and never waits, so it is quicker to ask it directly.
        strategy = agent.strategy if type(agent) is StrategyAgent else None
        while True:
            inbox.observes = strategy is None and has_own(agent, "observe")
            if (delivery := await inbox.receive()) is None:
                return
            news, question = delivery
            if inbox.observes or (strategy is None and ShoeStarted in map(type, news)):
                await self._hear(news, inbox)
            else:
                inbox.heard += len(news)
            if type(question) is Turn:
                value = (
                    strategy(question.spot)
                    if strategy is not None
                    else await awaitable(agent.decide(question), "decide")
                )
                outbox.send_nowait(new_answer(question.seat, question.number, value))
            elif question:
                outbox.send_nowait(await answer_of(agent, question))

    async def close(self) -> None:
        await awaitable(self.agent.aclose(), "aclose")

    async def _hear(self, news: tuple[Message, ...], inbox: Inbox) -> None:
        agent = self.agent
        for message in news:
            inbox.heard += 1
            if type(message) is ShoeStarted and message.origin != "discards":
                reseed(agent, f"{self._seed}/{message.shoe}")
            await awaitable(agent.observe(message), "observe")


async def answer_of(agent: Agent, question: Question) -> Answer:
    value: object
    if isinstance(question, Turn):
        value = await awaitable(agent.decide(question), "decide")
    elif isinstance(question, InsuranceRequest):
        value = await awaitable(agent.insure(question), "insure")
    else:
        assert isinstance(question, BetRequest)
        bet = await awaitable(agent.bet(question), "bet")
        return agent.__class__._message_for_bet(agent, question, bet)  # which a mock would replace
    return new_answer(question.seat, question.number, value)


def has_own(agent: Agent, method: str) -> bool:
    """Whether the agent has replaced the method that it would inherit."""
    return getattr(getattr(agent, method), "__func__", None) is not getattr(Agent, method)


def awaitable(result: Awaitable[T], method: str) -> Awaitable[T]:
    if type(result) is not CoroutineType and not inspect.isawaitable(result):
        raise Foul(f"forgot `async`: write `async def {method}`.")
    return result
