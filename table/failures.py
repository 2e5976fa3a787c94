"""An agent's failure, and how it is worded."""

from collections.abc import Sequence
from typing import Any

from pitboss.table.errors import FailureKind, Foul, GameError
from pitboss.table.messages import Message

Place = tuple[int, int, int, str]  # a table, a shoe, a round, and the command that replays them


class RunError(Exception):
    """A run ended early. `partial` holds its results so far, if there can be any."""

    partial: Any = None


class AgentError(RunError):
    """An agent failed. `seat` is 0 for the dealer, and `messages` are the failing round's.

    Its `kind` is "timeout" for a late answer, "illegal" for a wrong one, and "exception" if the
    agent raised or exited. It is "other" if no one agent failed. For a failure at a table,
    the text's parts are also the fields `reason`, `details` and `replay`.
    """

    reason = details = replay = ""

    def __init__(
        self,
        text: str,
        seat: int = 1,
        messages: Sequence[Message] = (),
        kind: FailureKind = "other",
    ) -> None:
        super().__init__(text)
        self.seat = seat
        self.kind = kind
        self.messages = list(messages)


def seat_name(seat: int, agent: str) -> str:
    return f"Seat {seat} ({agent})" if seat else f"The dealer ({agent})"


def fault_at(
    seat: int,
    agent: str,
    kind: FailureKind,
    deed: str,
    place: Place,
    messages: Sequence[Message] = (),
) -> AgentError:
    """`deed` is worded to follow the agent's name, with any details on later lines."""
    text = f"{seat_name(seat, agent)} {deed}\n{_where_to_watch(*place)}"
    fault = AgentError(text, seat, messages, kind)
    (fault.reason, _, fault.details), fault.replay = deed.partition("\n"), place[-1]
    return fault


def game_error_at(error: GameError, place: Place) -> GameError:
    return GameError(f"{error}\n{_where_to_watch(*place)}")


def _where_to_watch(table: int, shoe: int, round: int, replay: str) -> str:
    return f"Table {table}, shoe {shoe}, round {round}. To watch it:\n  {replay}"


def kind_of(error: BaseException) -> FailureKind:
    return error.kind if isinstance(error, Foul) else "exception"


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
