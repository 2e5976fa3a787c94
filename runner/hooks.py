"""How the command line follows a run. The Python functions pass none of these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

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
