"""Puts a question to an agent, at a table or in a host."""

import inspect
from collections.abc import Awaitable
from types import CoroutineType
from typing import TypeVar

from pitboss.agents.agent import Agent
from pitboss.table.errors import Foul
from pitboss.table.messages import Answer, BetRequest, InsuranceRequest, Question, Turn, new_answer

T = TypeVar("T")


async def answer_of(agent: Agent, question: Question) -> Answer:
    value: object
    if isinstance(question, Turn):
        value = await awaitable(agent.decide(question), "decide")
    elif isinstance(question, InsuranceRequest):
        value = await awaitable(agent.insure(question), "insure")
    else:
        assert isinstance(question, BetRequest)
        return agent._message_for_bet(question, await awaitable(agent.bet(question), "bet"))
    return new_answer(question.seat, question.number, value)


def has_own(agent: Agent, method: str) -> bool:
    """Whether the agent has replaced the method that it would inherit."""
    return getattr(getattr(agent, method), "__func__", None) is not getattr(Agent, method)


def awaitable(result: Awaitable[T], method: str) -> Awaitable[T]:
    if type(result) is not CoroutineType and not inspect.isawaitable(result):
        raise Foul(f"forgot `async`: write `async def {method}`.")
    return result
