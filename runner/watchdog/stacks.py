"""Tells from a thread's stack which agent is at work."""

from contextvars import Context
from dataclasses import dataclass
from itertools import takewhile
from types import FrameType

from pitboss.table.coordination.channels import Seat
from pitboss.table.coordination.coordinator import HOSTED, Coordinator


@dataclass(frozen=True)
class AgentAtWork:
    coordinator: Coordinator
    seat: Seat
    frames: list[FrameType]


def agent_at_work(stack: list[FrameType]) -> AgentAtWork | None:
    """The agent whose task this stack is in, or which started that task."""
    for depth, frame in enumerate(stack):
        if (context := _task_context(frame)) and HOSTED in context:
            # With the loop's own frame, since it may be the loop that is at work, between tasks.
            inner = takewhile(
                lambda f: f.f_code is not Coordinator.host.__code__, stack[: depth + 1]
            )
            return AgentAtWork(*context[HOSTED], list(inner))
    return None


def _task_context(frame: FrameType) -> Context | None:
    """The running task's context, if this is the frame in which asyncio or trio runs a task."""
    name = frame.f_code.co_qualname
    if name == "Handle._run":
        return getattr(frame.f_locals.get("self"), "_context", None)
    if name == "unrolled_run":
        return getattr(frame.f_locals.get("task"), "context", None)
    return None
