"""Tells from a thread's stack which agent is at work, and whether its time counts."""

import select
import sys
import traceback
from contextvars import Context
from dataclasses import dataclass
from itertools import takewhile
from types import FrameType

from pitboss.table.coordination.channels import Seat
from pitboss.table.coordination.clock import is_off_the_clock
from pitboss.table.coordination.coordinator import HOSTED, Coordinator

_DEBUGGERS = ("bdb", "pdb", "ipdb", "pudb")


@dataclass(frozen=True)
class AgentAtWork:
    coordinator: Coordinator
    seat: Seat
    frames: list[FrameType]


def frames_from(frame: FrameType | None) -> list[FrameType]:
    """The frame and its callers, innermost first."""
    return [caller for caller, _ in traceback.walk_stack(frame)] if frame else []


def stack_of(thread: int) -> list[FrameType]:
    return frames_from(sys._current_frames().get(thread))


def modules_of(frames: list[FrameType]) -> list[str]:
    return [str(frame.f_globals.get("__name__")) for frame in frames]


def is_excused(thread: int, frames: list[FrameType]) -> bool:
    packages = {module.partition(".")[0] for module in modules_of(frames)}
    # Editors' debuggers are built on pydevd, which is many packages.
    in_a_debugger = any(name in _DEBUGGERS or "pydevd" in name for name in packages)
    return in_a_debugger or is_off_the_clock(thread) or _output_is_full()


def _output_is_full() -> bool:
    """As under a pager, where any print must wait."""
    try:
        return len(select.select([], [1, 2], [], 0)[1]) < 2
    except OSError:  # Windows cannot tell
        return False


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
