"""An agent's failure, how it is worded, and the log of the round that it happened in."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pitboss.table.errors import FailureKind, Foul, GameError
from pitboss.table.messages import Message, Said
from pitboss.table.questions import Answer, Question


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
    summary = ""  # that of the `Foul`
    shoe = 0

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


class RoundLog:
    """The messages of the round in play at one table, with its questions and answers.

    `replay` gives the command that plays a shoe of this table again, and `observer` is shown each
    message as it is written.
    """

    def __init__(
        self,
        table: int,
        replay: Callable[[int], str],
        observer: Callable[[Message], None] | None = None,
    ) -> None:
        self.table, self.shoe, self.round = table, 1, 1
        self.messages: list[Message] = []
        self._replay = replay
        self.write: Callable[[Message], None] = self.messages.append
        if observer:
            self.write = partial(_write_and_show, self.messages, observer)

    def start_round(self, shoe: int, round: int) -> None:
        self.shoe, self.round = shoe, round
        self.messages.clear()

    def news_for(self, seat: int, start: int) -> list[Message]:
        """What this seat may hear, from this place in the log on."""
        return [
            it
            for it in self.messages[start:]
            if not isinstance(it, (Question, Answer)) and (type(it) is not Said or it.reaches(seat))
        ]

    def fault(
        self, seat: int, agent: str, kind: FailureKind, deed: str, summary: str = ""
    ) -> AgentError:
        """`deed` is worded to follow the agent's name, with any details on later lines."""
        text = f"{seat_name(seat, agent)} {deed}\n{self._where_to_watch()}"
        fault = AgentError(text, seat, self.messages, kind)
        fault.reason, _, fault.details = deed.partition("\n")
        fault.replay, fault.summary, fault.shoe = self._replay(self.shoe), summary, self.shoe
        return fault

    def game_error(self, error: GameError) -> GameError:
        return GameError(f"{error}\n{self._where_to_watch()}")

    def _where_to_watch(self) -> str:
        place = f"Table {self.table}, shoe {self.shoe}, round {self.round}"
        return f"{place}. To watch it:\n  {self._replay(self.shoe)}"


def _write_and_show(
    messages: list[Message], observer: Callable[[Message], None], message: Message
) -> None:
    messages.append(message)
    observer(message)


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
