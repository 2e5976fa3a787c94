"""Who called a public function, and what comes back to them if the run ends early."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from pitboss.authorship import user_traceback
from pitboss.table.failures import RunError, describe_failure
from pitboss.table.messages import Message

# Called with the table's number, the rival's index (0 outside compare) and the message.
TableObserver = Callable[[int, int, Message], None]
# Reports the error and ends the process. Only the command line and workers may supply one.
GiveUp = Callable[[BaseException], None]


class Audience(Protocol):
    """Sets the pace of the tables that it watches, at moments when no agent's clock runs."""

    async def linger(self, table: int) -> None:
        """Awaited before each question and after each round."""

    def leave(self, table: int) -> None:
        """The table has closed."""


@dataclass(frozen=True)
class Hooks:
    observe: TableObserver | None = None
    give_up: GiveUp | None = None
    progress: Callable[[int, float], None] | None = None  # rounds so far, and the share done
    note: Callable[[str], None] = lambda _text: None
    audience: Audience | None = None


class WorkerError(RunError):
    """A worker process or a cluster was lost, or the machine could not start a process."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results so far."""

    partial: Any = None


def describe_with_traceback(error: BaseException) -> str:
    return f"{describe_failure(error)}\n{user_traceback(error)}".rstrip()


def with_partial(ending: BaseException, results: Callable[[], object]) -> BaseException:
    """What to raise for a run that ended early, with its results so far if it can carry them."""
    if isinstance(ending, KeyboardInterrupt):
        ending = Interrupted()
    if isinstance(ending, RunError | Interrupted):
        ending.partial = results()
    return ending
