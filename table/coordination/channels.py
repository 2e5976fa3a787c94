"""The two memory channels between the coordinator and each seat."""

import sys
import types
from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass

import anyio
import anyio.lowlevel
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream

from pitboss.table.messages import Answer, Message, Question

# The announcements since the last delivery, then the seat's question if it has one. An agent can
# run only while the table waits, so sending them together delays nothing and saves most sends.
Delivery = tuple[tuple[Message, ...], Question | None]
Outbox = MemoryObjectSendStream[Answer]

# Bounded, or it would grow for ever behind an agent that has stopped reading.
INBOX_SIZE = 8


def quick_pause() -> Callable[[], Awaitable[None]]:
    """Lets the other tasks run once, as `receive` does before it looks at its channel.

    That step is most of a round's cost, and asyncio's own way to take it is the quickest.
    """
    asyncio = sys.modules.get("asyncio")
    if asyncio and anyio.get_cancelled_exc_class() is asyncio.CancelledError:
        return _bare_yield
    return anyio.lowlevel.checkpoint


@types.coroutine
def _bare_yield() -> Generator[None, None, None]:
    yield


@dataclass(slots=True)
class Inbox:
    """An agent's receiving end. It counts the announcements `heard`, which tells where it is."""

    deliveries: MemoryObjectReceiveStream[Delivery]
    heard: int = 0


@dataclass(frozen=True)
class SeatTask:
    """Who sits in a seat: a task that is given two channel ends and nothing else."""

    name: str
    serve: Callable[[Inbox, Outbox], Awaitable[None]]
    close: Callable[[], Awaitable[None]] | None = None  # called last, whatever happened
    timed: bool = True


class Seat:
    def __init__(self, number: int, task: SeatTask) -> None:
        self.number = number
        self.task = task
        self.deliveries, arrivals = anyio.create_memory_object_stream[Delivery](INBOX_SIZE)
        self.inbox = Inbox(arrivals)
        self.outbox, self.answers = anyio.create_memory_object_stream[Answer](1)
        self.last_answered = 0
        self.closing = False
        self.gone = anyio.Event()

    @property
    def progress(self) -> tuple[int, int, bool]:
        """Changes with each message that the seat deals with, so that its time starts anew."""
        return self.inbox.heard, self.last_answered, self.closing

    def close(self) -> None:
        for end in (self.deliveries, self.inbox.deliveries, self.outbox, self.answers):
            end.close()
