"""Catches what the supervisor cannot see from inside the event loop: an agent that blocks it."""

import threading
import traceback
from weakref import WeakKeyDictionary

from pitboss.authorship import user_frames
from pitboss.runner.hooks import GiveUp
from pitboss.runner.watchdog.stacks import AgentAtWork, agent_at_work
from pitboss.runner.watchdog.threads import is_excused, stack_of
from pitboss.table.coordination.channels import Seat
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.failures import AgentError

# How long agents get to obey once the run is ending.
GRACE_SECONDS = 1.5


def watch_tables(
    supervisor: Supervisor, thread: int, done: threading.Event, give_up: GiveUp
) -> None:
    # Samples are counted for each message, since many honest agents that each block for a moment
    # can together hold up the loop for longer than the limit.
    samples: WeakKeyDictionary[Seat, tuple[object, int]] = WeakKeyDictionary()
    overstay = 0.0
    while not done.wait(supervisor.tick):
        work = agent_at_work(stack_of(thread))
        if work and (is_excused(thread, work.frames) or not work.seat.task.timed):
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
