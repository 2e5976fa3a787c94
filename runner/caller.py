"""Whoever called a public function, and what they get back, also from a run that ends early.

A script gets the defaults. The command line calls the same functions, as a `Caller` with hooks
through which it follows the run.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from pitboss.authorship import user_traceback
from pitboss.table.context import NOTES
from pitboss.table.failures import RunError, describe_failure
from pitboss.table.messages import Message

T = TypeVar("T")
# Called with the table's number, the rival's index (0 outside compare) and the message.
TableObserver = Callable[[int, int, Message], None]
Amendment = Callable[[BaseException], BaseException]


class WorkerError(RunError):
    """A worker process or a cluster was lost, or the machine could not start a process."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results so far."""

    partial: Any = None


class Audience(Protocol):
    """Sets the pace of the tables that it watches, at moments when no agent's clock runs."""

    async def linger(self, table: int) -> None:
        """Awaited before each question and after each round."""

    def leave(self, table: int) -> None:
        """The table has closed."""


@dataclass
class Caller:
    is_command_line: bool = False
    # Called with the `TableConfig` and the tables' numbers, once all is checked and play begins.
    start: Callable[[Any, range], None] = lambda _config, _tables: None
    observe: TableObserver | None = None
    audience: Audience | None = None
    progress: Callable[[int, float], None] | None = None  # rounds so far, and the share done
    standings: Callable[[Any, float], None] | None = None  # a contest's so far, and its share done
    tell: Callable[[str], None] = lambda _text: None  # news that cannot wait for the result
    hint: Callable[[str], None] = lambda text: print(text, file=sys.stderr)
    # Reports an error and ends the process. Pitboss may do that only to processes of its own.
    end_process: Callable[[BaseException], None] | None = None
    notes: set[str] = field(default_factory=set)
    amendments: list[Amendment] = field(default_factory=list)  # see `on_early_end`

    def call(self, function: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Call a public function as this caller."""
        token = _NEXT.set(self)
        try:
            return function(*arguments, **options)
        finally:
            _NEXT.reset(token)

    def give_up(self, ending: BaseException) -> None:
        """End the process from another thread, with what unwinding the stack would have given."""
        assert self.end_process
        for amend in reversed(self.amendments):
            ending = amend(ending)
        self.end_process(ending)


_NEXT: ContextVar[Caller | None] = ContextVar("next_caller", default=None)
_CURRENT: ContextVar[Caller] = ContextVar("caller")


def caller() -> Caller:
    return _CURRENT.get(None) or Caller()


@contextmanager
def called() -> Iterator[None]:
    """Around a public function. If a bot calls one in turn, the bot is a caller of its own."""
    current = _NEXT.get() or Caller()
    tokens: list[Any] = [_NEXT.set(None), _CURRENT.set(current), NOTES.set(current.notes)]
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


def with_notes(result: T) -> T:
    """The result, with its own notes and all that the run has left."""
    own: Any = result
    caller().notes.update(own.notes)
    noted: T = replace(own, notes=sorted(caller().notes))
    return noted


@contextmanager
def on_early_end(amend: Amendment) -> Iterator[None]:
    """`amend` gets the failure or the Ctrl-C that ends the block, and returns what to raise."""
    amendments = caller().amendments
    amendments.append(amend)
    try:
        yield
    except (RunError, KeyboardInterrupt) as ending:
        raise amend(ending) from ending.__cause__
    finally:
        amendments.pop()


def with_partial(ending: BaseException, results: object) -> BaseException:
    """What to raise for a run that ended early, with its results so far if it can carry them."""
    if isinstance(ending, KeyboardInterrupt):
        ending = Interrupted()
    if isinstance(ending, RunError | Interrupted):
        ending.partial = results
    return ending


def error_of(ending: BaseException | None) -> str | None:
    """A result's `error`, which says what ended its run early, if anything did."""
    if ending is None:
        return None
    return "The run was interrupted." if isinstance(ending, KeyboardInterrupt) else str(ending)


def describe_with_traceback(error: BaseException) -> str:
    return f"{describe_failure(error)}\n{user_traceback(error)}".rstrip()
