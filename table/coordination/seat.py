"""A seat: its two memory channels, and the task that receives on one and replies on the other."""

from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager
from types import CoroutineType
from typing import Protocol

import anyio

from pitboss.authorship import user_traceback
from pitboss.table.context import AT_WORK, PULSE
from pitboss.table.coordination.open_files import ran_out_of_files, with_the_limit_named
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import FailureKind, Foul, PlayerLeft
from pitboss.table.failures import AgentError, RoundLog, describe_failure, kind_of
from pitboss.table.messages import Message
from pitboss.table.questions import Answer, Question

# The announcements that the seat has not yet heard, and then its question, if it has one.
Delivery = tuple[Sequence[Message], Question | None]

# What a seat is said to have done if its time runs out, at each kind of step.
_NOT_READING = "stopped reading its messages"
_NOT_ANSWERING = "gave no answer"
_NOT_LEAVING = "did not return from `aclose`"


class Occupant(Protocol):
    """Who sits in a seat: an agent in this process, or a program at the other end of a pipe."""

    name: str
    is_timed: bool
    listens: bool  # if not, it is sent no announcements

    def sit_down(self) -> None: ...

    def start_shoe(self, number: int) -> None:
        """Seed its chance. This is no message, since no agent may learn a seed."""

    def hear(self, message: Message) -> Awaitable[None]: ...

    async def answer(self, question: Question) -> Answer: ...

    async def leave(self) -> None: ...


class Seat:
    def __init__(
        self, number: int, occupant: Occupant, log: RoundLog, supervisor: Supervisor
    ) -> None:
        self.number, self.occupant, self.log = number, occupant, log
        self.heard = 0  # how far into the round's log it has been told
        self.is_timed = occupant.is_timed
        self.steps = 0  # each message is a step, and has the whole time limit to itself
        self.lapse: str | None = None  # while a step is under way, the words for being late
        self._supervisor = supervisor
        self._deliveries, self._inbox = anyio.create_memory_object_stream[Delivery](1)
        self._outbox, self._replies = anyio.create_memory_object_stream[Answer | None](1)

    # The coordinator's side of the channels.

    def deliver(self, question: Question | None = None) -> Awaitable[Answer | None]:
        """Send the news and any question. Awaiting the result gives the seat's reply."""
        news: Sequence[Message] = ()
        if self.occupant.listens:
            news, self.heard = self.log.news_for(self.number, self.heard), len(self.log.messages)
        # The channel is empty, so there is nothing to wait for. `await send()` would still give
        # the event loop a turn, and that would halve the speed of a table.
        self._deliveries.send_nowait((news, question))
        return self._replies.receive()

    async def dismiss(self) -> None:
        """Close the seat's inbox, and wait until its task has closed the other channel."""
        self._deliveries.close()
        async for _ in self._replies:
            pass

    def close(self) -> None:
        for end in (self._deliveries, self._inbox, self._outbox, self._replies):
            end.close()

    # The agent's side.

    async def run(self) -> None:
        """The seat's task. Whatever goes wrong in it is the fault of this seat's agent."""
        AT_WORK.set(self)
        self._coroutine = anyio.get_current_task().coro
        with self._supervisor.clock.timing(self), self._outbox:
            try:
                with self._reporting_faults():
                    await self._receive()
            finally:
                with self._supervisor.closing(), self._reporting_faults():
                    self._step(_NOT_LEAVING)
                    await self.occupant.leave()

    def is_running(self) -> bool:
        """Whether its task has the thread at this moment, as opposed to awaiting something."""
        return isinstance(self._coroutine, CoroutineType) and self._coroutine.cr_running

    async def _receive(self) -> None:
        occupant = self.occupant
        self._step(_NOT_READING)
        occupant.sit_down()
        async for news, question in self._inbox:
            for message in news:
                self._step(_NOT_READING)
                await occupant.hear(message)
            self._step(_NOT_ANSWERING)
            reply = await occupant.answer(question) if question else None
            self._step(None)
            self._outbox.send_nowait(reply)

    def _step(self, lapse: str | None) -> None:
        self.steps += 1
        self.lapse = lapse
        PULSE.beats += 1
        PULSE.work = self

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, PlayerLeft) as reason:
            self._supervisor.abort(reason)
        except BaseException as error:
            if self._supervisor.is_cancellation(error):
                raise
            self._supervisor.abort(self.blame(error))

    # The ways in which the seat can be at fault.

    def blame(self, error: BaseException) -> AgentError:
        fault = self._fault(kind_of(error), describe_failure(error), user_traceback(error))
        if ran_out_of_files(error):
            fault = with_the_limit_named(fault, self._supervisor.clock.tables_alive())
        if isinstance(error, Foul):
            fault.summary = error.summary
        else:
            fault.__cause__ = error
        return fault

    def overdue(self) -> AgentError:
        hint = ""
        if (tables_alive := self._supervisor.clock.tables_alive()) > 1:
            hint = (
                f"{tables_alive} tables were alive. "
                "If its bots queue for something, lower --concurrency."
            )
        return self._fault("timeout", self._supervisor.clock.past_limit(str(self.lapse)), hint)

    def blocked(self, where: str) -> AgentError:
        deed = self._supervisor.clock.past_limit("blocked the event loop")
        return self._fault("timeout", deed, where)

    def _fault(self, kind: FailureKind, deed: str, details: str) -> AgentError:
        return self.log.fault(self.number, self.occupant.name, kind, f"{deed}\n{details}".rstrip())
