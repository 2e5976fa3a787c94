"""The two memory channels between the coordinator and each seat."""

import sys
import types
from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any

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
MOST_HELD_BACK = 200  # announcements, for a seat that does not observe and is not asked


def _asyncio() -> Any:
    """The asyncio module, if it runs this task. Its own ways to change tasks are the quickest."""
    asyncio = sys.modules.get("asyncio")
    is_running = asyncio and anyio.get_cancelled_exc_class() is asyncio.CancelledError
    return asyncio if is_running else None


def quick_pause() -> Callable[[], Awaitable[None]]:
    """Lets the other tasks run once, as `receive` does before it looks at its channel."""
    return _bare_yield if _asyncio() else anyio.lowlevel.checkpoint


@types.coroutine
def _bare_yield() -> Generator[None, None, None]:
    yield


class Inbox:
    """An agent's receiving end. It counts the announcements `heard`, which tells where it is."""

    def __init__(self, deliveries: MemoryObjectReceiveStream[Delivery]) -> None:
        self.deliveries = deliveries
        self.heard = 0
        self.observes = True  # if not, the seat's news can wait for its next question
        asyncio = _asyncio()
        self._new_bell = asyncio and partial(asyncio.Future, loop=asyncio.get_running_loop())
        self._rings = 0
        self._bell: Any = None

    async def receive(self) -> Delivery | None:
        """The next delivery, or None once the channel is closed."""
        try:
            if not self._new_bell:
                return await self.deliveries.receive()
            if not self._rings:  # the channel's own wait would cost more than the whole decision
                self._bell = self._new_bell()
                await self._bell
            self._rings -= 1
            return self.deliveries.receive_nowait()
        except anyio.EndOfStream:
            return None

    def ring(self) -> None:
        """Say that a delivery has been sent, or that the channel has been closed."""
        self._rings += 1
        if self._bell is not None and not self._bell.done():
            self._bell.set_result(None)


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
        self.delivered = 0
        self.last_answered = 0
        self.closing = False
        self.gone = anyio.Event()

    @property
    def progress(self) -> tuple[int, int, bool]:
        """Changes with each message that the seat deals with, so that its time starts anew."""
        return self.inbox.heard, self.last_answered, self.closing

    @property
    def is_behind(self) -> bool:
        return self.inbox.heard < self.delivered

    def close(self) -> None:
        for end in (self.deliveries, self.inbox.deliveries, self.outbox, self.answers):
            end.close()
