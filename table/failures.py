"""How a run can end early, and how an agent's failure is worded."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pitboss.table.errors import Foul
from pitboss.table.messages import Message
from pitboss.table.places import is_pitboss, library_of

LOOP_LIBRARIES = {"anyio", "asyncio", "trio"}


class RunError(Exception):
    """A run ended early. `partial` holds its results so far, if there can be any."""

    partial: Any = None


class AgentError(RunError):
    """An agent failed. `seat` is 0 for the dealer, and `messages` are the failing round's."""

    def __init__(self, text: str, seat: int = 1, messages: Sequence[Message] = ()) -> None:
        super().__init__(text)
        self.seat = seat
        self.messages = list(messages)


class WorkerError(RunError):
    """A worker process or a cluster was lost."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results so far."""

    partial: Any = None


def with_partial(ending: BaseException, results: Callable[[], object]) -> BaseException:
    """What to raise for a run that ended early, with its results so far if it can carry them."""
    if isinstance(ending, KeyboardInterrupt):
        ending = Interrupted()
    if isinstance(ending, RunError | Interrupted):
        ending.partial = results()
    return ending


def seat_name(seat: int, agent: str) -> str:
    return f"Seat {seat} ({agent})" if seat else f"The dealer ({agent})"


def describe_failure(error: BaseException) -> str:
    """Word whatever came out of an agent's code, to follow the agent's name."""
    if isinstance(error, Foul):
        return str(error)
    if isinstance(error, SystemExit):
        return f"exited with {error!r}."
    try:
        first_line = str(error).partition("\n")[0]
    except Exception:
        first_line = ""
    return f"raised {type(error).__name__}" + (f": {first_line}" if first_line else ".")


def user_traceback(error: BaseException) -> str:
    """The error's traceback without Pitboss's frames, or "" if no others are left."""
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack = user_frames(link.stack)
        pending += filter(None, [link.__cause__, link.__context__, *(link.exceptions or [])])
    if not report.stack and not isinstance(error, SyntaxError):
        return ""
    return "".join(report.format()).rstrip()


def user_frames(frames: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    return traceback.StackSummary.from_list([f for f in frames if not _is_ours(f.filename)])


def _is_ours(filename: str) -> bool:
    is_machinery = library_of(filename) in {*LOOP_LIBRARIES, "importlib"}
    return is_machinery or filename.startswith("<frozen importlib") or is_pitboss(filename)
