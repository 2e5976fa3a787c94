"""The class that bots extend, and the loop that connects one to its channels."""

import inspect
import random
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import cached_property
from types import CoroutineType
from typing import TypeVar

import anyio

from pitboss.table.coordination.channels import Inbox, Outbox, quick_pause
from pitboss.table.errors import Foul
from pitboss.table.messages import (
    Answer,
    BetRequest,
    InsuranceRequest,
    Message,
    Question,
    ShoeStarted,
    Turn,
)
from pitboss.table.spots import Action, Strategy

T = TypeVar("T")

# Each agent's task has its own value, so `rng` needs no `__init__` and works inside one.
_rng_seed: ContextVar[str | None] = ContextVar("rng_seed", default=None)


class _SeatRandom(random.Random):
    """Marks the generator that the table reseeds, as opposed to one that the user assigned."""


class Agent:
    """A player or dealer that may keep state and await anything. Override `decide` at least."""

    @cached_property
    def rng(self) -> random.Random:
        """Seeded anew for each shoe from (seed, table, shoe, seat). It never changes the cards."""
        return _SeatRandom(_rng_seed.get())

    async def observe(self, message: Message) -> None:
        """Called with every announcement, in order, and each before the next question."""

    async def decide(self, turn: Turn) -> Action:
        """Return one of `turn.legal`."""
        raise Foul("has no `async def decide(self, turn)`.")

    async def bet(self, request: BetRequest) -> int:
        """Return a whole number of units from 0 to 10,000. Only casino asks."""
        return 1

    async def insure(self, request: InsuranceRequest) -> bool:
        """Return whether to take insurance. Only casino asks."""
        return False

    def _reported_count(self) -> int | None:
        """The true count that goes with a bet, for the report."""
        return None


class StrategyAgent(Agent):
    """Seats a plain function, which `serve` asks in place of `decide`."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy


def create(build: Callable[[], Agent], seed: str) -> Agent:
    _rng_seed.set(seed)
    return build()


async def serve(build: Callable[[], Agent], seed: str, inbox: Inbox, outbox: Outbox) -> None:
    """Make an agent and pass it each message, until the inbox closes."""
    agent = create(build, seed)
    strategy = agent.strategy if type(agent) is StrategyAgent else None
    pause = quick_pause()
    while True:
        await pause()
        try:
            try:
                news, question = inbox.deliveries.receive_nowait()
            except anyio.WouldBlock:
                news, question = await inbox.deliveries.receive()
        except anyio.EndOfStream:
            return
        if strategy is None:
            await _hear(agent, news, inbox, seed)
        else:  # a strategy keeps nothing of what it hears
            inbox.heard += len(news)
        if strategy is not None and type(question) is Turn:
            outbox.send_nowait(Answer(question.seat, question.number, strategy(question.spot)))
        elif question:
            outbox.send_nowait(await _answer(agent, question))


async def _hear(agent: Agent, news: tuple[Message, ...], inbox: Inbox, seed: str) -> None:
    observes = getattr(agent.observe, "__func__", None) is not Agent.observe
    for message in news:
        inbox.heard += 1
        if type(message) is ShoeStarted and message.origin != "discards":
            _reseed(agent, f"{seed}/{message.shoe}")
        if observes:
            await _awaitable(agent.observe(message), "observe")


async def _answer(agent: Agent, question: Question) -> Answer:
    value: object
    count = None
    if isinstance(question, Turn):
        value = await _awaitable(agent.decide(question), "decide")
    elif isinstance(question, InsuranceRequest):
        value = await _awaitable(agent.insure(question), "insure")
    else:
        assert isinstance(question, BetRequest)
        value = await _awaitable(agent.bet(question), "bet")
        count = agent._reported_count()
    return Answer(question.seat, question.number, value, count)


def _awaitable(result: Awaitable[T], method: str) -> Awaitable[T]:
    if type(result) is not CoroutineType and not inspect.isawaitable(result):
        raise Foul(f"forgot `async`: write `async def {method}`.")
    return result


def _reseed(agent: Agent, seed: str) -> None:
    _rng_seed.set(seed)
    rng = vars(agent).get("rng")  # most agents never make one, and seeding is slow
    if isinstance(rng, _SeatRandom):
        rng.seed(seed)
