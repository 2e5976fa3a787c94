"""A run that ends early: the errors that are no agent's, the wording, and the results so far."""

from collections.abc import Callable
from typing import Any

from pitboss.authorship import user_traceback
from pitboss.table.failures import RunError, describe_failure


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
