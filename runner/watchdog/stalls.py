"""Catches what the supervisor cannot see from inside the event loop: an agent that blocks it."""

import re
import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from dataclasses import dataclass
from types import FrameType
from weakref import WeakKeyDictionary

from pitboss.table.coordination.channels import Seat
from pitboss.table.coordination.coordinator import HOSTED, Coordinator
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import AgentError, user_frames

# Reports the error and ends the process. Only the command line and workers may supply one.
GiveUp = Callable[[BaseException], None]
# Samples the thread with this number until the event is set.
Watch = Callable[[int, threading.Event, GiveUp], None]

# How long agents get to obey once the run is ending.
GRACE_SECONDS = 1.5
# Time in a debugger, deriving basic strategy or passing on a print is not held against an agent.
_EXCUSED = re.compile(
    r"(bdb|i?pdb|pudb\b.*|_?pydevd.*):.*"
    r"|pitboss\.(agents\.basic:_derive|runner\.parallel\.worker:send)"
)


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


def is_excused(frames: list[FrameType]) -> bool:
    places = (f"{frame.f_globals.get('__name__')}:{frame.f_code.co_name}" for frame in frames)
    return any(map(_EXCUSED.fullmatch, places)) or _output_is_full()


def _output_is_full() -> bool:
    """As under a pager, where any print must wait."""
    try:
        return len(select.select([], [1, 2], [], 0)[1]) < 2
    except OSError:  # Windows cannot tell
        return False


def agent_at_work(stack: list[FrameType]) -> AgentAtWork | None:
    """The agent whose task this stack is in, or which started that task."""
    for depth, frame in enumerate(stack):
        if frame.f_code is Coordinator.host.__code__ and "seat" in (names := frame.f_locals):
            return AgentAtWork(names["self"], names["seat"], stack[:depth])
        if (context := _task_context(frame)) and HOSTED in context:
            # With the loop's own frame, since it may be the loop that is at work, between tasks.
            return AgentAtWork(*context[HOSTED], stack[: depth + 1])
    return None


def _task_context(frame: FrameType) -> Context | None:
    """The running task's context, if this is the frame in which asyncio or trio runs a task."""
    name = frame.f_code.co_qualname
    if name == "Handle._run":
        return getattr(frame.f_locals.get("self"), "_context", None)
    if name == "unrolled_run":
        return getattr(frame.f_locals.get("task"), "context", None)
    return None


@contextmanager
def watched(watch: Watch, tick: float, give_up: GiveUp | None) -> Iterator[None]:
    """Have another thread watch this one while the block runs, if anyone may give up on it."""
    if give_up is None:
        yield
        return
    done = threading.Event()
    arguments = (threading.get_ident(), done, give_up)
    threading.Thread(target=watch, args=arguments, name="stalls", daemon=True).start()
    try:
        with _nudges(tick):
            yield
    finally:
        done.set()


@contextmanager
def _nudges(seconds: float) -> Iterator[None]:
    """A runaway regular expression lets no other thread run, except around a signal's handler."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    signal.signal(signal.SIGVTALRM, lambda *_: None)
    before = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *before)


def watch_tables(
    supervisor: Supervisor, thread: int, done: threading.Event, give_up: GiveUp
) -> None:
    # Samples are counted for each message, since many honest agents that each block for a moment
    # can together hold up the loop for longer than the limit.
    samples: WeakKeyDictionary[Seat, tuple[object, int]] = WeakKeyDictionary()
    overstay = 0.0
    while not done.wait(supervisor.tick):
        work = agent_at_work(stack_of(thread))
        if work and (is_excused(work.frames) or not work.seat.task.timed):
            continue
        if supervisor.ending:
            overstay += supervisor.tick
            if overstay > GRACE_SECONDS:
                give_up(supervisor.ending)
                return
        elif work:
            message, count = samples.get(work.seat, (None, 0))
            count = count + 1 if message == work.seat.progress else 0
            samples[work.seat] = (work.seat.progress, count)
            if count * supervisor.tick >= supervisor.timeout:
                fault = _blocking_fault(work, supervisor)
                supervisor.stop(fault)
                give_up(fault)
                return


def _blocking_fault(work: AgentAtWork, supervisor: Supervisor) -> AgentError:
    places = ((frame, frame.f_lineno or frame.f_code.co_firstlineno) for frame in work.frames[::-1])
    stack = "".join(user_frames(traceback.StackSummary.extract(places)).format()).rstrip()
    deed = supervisor.past_limit("blocked the event loop")
    return work.coordinator.fault(work.seat, deed, stack and f"It was here:\n{stack}")
