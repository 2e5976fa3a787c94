"""The two memory channels between the coordinator and each seat."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream

from pitboss.table.messages import Answer, Message

# Bounded, or it would grow for ever behind an agent that has stopped reading.
INBOX_SIZE = 32

Outbox = MemoryObjectSendStream[Answer]


class Inbox:
    """An agent's receiving end. It counts what was taken, which tells where the agent is."""

    def __init__(self, stream: MemoryObjectReceiveStream[Message]) -> None:
        self._stream = stream
        self.taken = 0

    def take_if_waiting(self) -> Message | None:
        """Try this first: `take` gives up the event loop even when a message is waiting."""
        try:
            message = self._stream.receive_nowait()
        except (anyio.WouldBlock, anyio.EndOfStream):
            return None
        self.taken += 1
        return message

    async def take(self) -> Message | None:
        """The next message, or None once the table has closed."""
        try:
            message = await self._stream.receive()
        except anyio.EndOfStream:
            return None
        self.taken += 1
        return message


@dataclass(frozen=True)
class Occupant:
    """Who sits in a seat: a task that is given two channel ends and nothing else."""

    name: str
    serve: Callable[[Inbox, Outbox], Awaitable[None]]
    timed: bool = True


class Seat:
    def __init__(self, number: int, occupant: Occupant) -> None:
        self.number = number
        self.occupant = occupant
        self.deliveries, self._arrivals = anyio.create_memory_object_stream[Message](INBOX_SIZE)
        self.inbox = Inbox(self._arrivals)
        self.outbox, self.answers = anyio.create_memory_object_stream[Answer](1)
        self.questions = 0
        self.last_answered: int | None = None
        self.gone = anyio.Event()

    def close(self) -> None:
        for end in (self.deliveries, self._arrivals, self.outbox, self.answers):
            end.close()
