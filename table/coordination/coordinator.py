"""The coordinator drives a game over memory channels, with one task for each agent."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import anyio
from anyio.abc import TaskGroup

from pitboss.authorship import user_traceback
from pitboss.table.context import AT_WORK
from pitboss.table.coordination.channels import (
    MOST_HELD_BACK,
    Delivery,
    Seat,
    SeatTask,
    quick_pause,
)
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.coordination.transcript import Page, Transcript
from pitboss.table.errors import FailureKind, Foul, PlayerLeft
from pitboss.table.failures import AgentError, Place, describe_failure, fault_at, kind_of
from pitboss.table.games.croupier import Round
from pitboss.table.messages import Answer, Ending, Message, Question, new_answer

T = TypeVar("T")
Observer = Callable[[Message], None]


class Coordinator:
    """Delivers what each seat may see, and takes only a legal answer from the seat asked."""

    def __init__(
        self,
        table: int,
        tasks: Mapping[int, SeatTask],
        supervisor: Supervisor,
        replay: Callable[[int], str],
        observer: Observer | None = None,
        linger: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.table = table
        self.waiting_for: Seat | None = None
        self.linger = linger  # a pause for an audience, which is on no agent's clock
        self._seats = {number: Seat(number, task) for number, task in tasks.items()}
        self._supervisor = supervisor
        self._replay = replay  # the command that plays a shoe of this table again
        self._observer = observer
        self._transcript = Transcript(self._seats.values())
        self.page = Page(0, 1, 1)  # this round's messages, with its questions and answers
        self._news: list[Message] = []  # the latest announcements, which some seat may still lack
        self._forgotten = 0  # how many came before those
        self._written = 0  # how many of those are on a page
        self.announce: Observer = self._announce_observed if observer else self._news.append
        self._pause = quick_pause()
        self._dismissed = False

    def open(self, tasks: TaskGroup) -> None:
        self._supervisor.clock.tables.add(self)
        for seat in self._seats.values():
            tasks.start_soon(self.host, seat)

    def close(self) -> None:
        self._supervisor.clock.tables.discard(self)
        for seat in self._seats.values():
            seat.close()

    def begin_round(self, shoe: int, round: int) -> None:
        """Whatever is announced from now on belongs to this round."""
        self.page = Page(self._forgotten + len(self._news), shoe, round)
        self._transcript.turn_page(self.page)
        if len(self._news) > MOST_HELD_BACK:
            delivered = min(seat.delivered for seat in self._seats.values()) - self._forgotten
            del self._news[:delivered]
            self._forgotten, self._written = self._forgotten + delivered, self._written - delivered

    async def run(self, play: Round) -> Ending:
        """Put each of a round's questions to its seat, and return how the round ended."""
        pause = self._pause
        record = self._record if self._observer else self.page.messages.append
        while question := play.question:
            seat = self._seats[question.seat]
            self._write_down()
            record(question)
            if self.linger:
                await self.linger()
            if no_room := self._deliver(seat, question):
                await self._catch_up(no_room)
            await pause()
            try:
                answer = seat.answers.receive_nowait()
            except (anyio.WouldBlock, anyio.EndOfStream):
                answer = await self._late_answer(seat)
            answer = self._accept(seat, question, answer)
            record(answer)
            play.answer(answer.value)
        return play.ending

    def end_round(self, ending: Ending) -> None:
        self.announce(ending)
        self._write_down()

    async def dismiss(self) -> None:
        """Let every agent read to the end: one may yet fail on the very last message."""
        self._write_down()
        await self._catch_up(self._deliver(None, None))
        self._dismissed = True
        for seat in self._seats.values():
            seat.deliveries.close()
            seat.inbox.ring()
        await self._pause()
        for seat in self._seats.values():
            if not seat.gone.is_set():
                await self._wait(seat, seat.gone.wait())
        self._refuse_stray_answers()

    async def host(self, seat: Seat) -> None:
        """An agent's task. Whatever comes out of it is reported once, as that seat's fault."""
        AT_WORK.set(Hosted(self, seat))
        try:
            with self._faults_of(seat):
                await seat.task.serve(seat.inbox, seat.outbox)
                if seat.is_behind or not self._dismissed:
                    raise Foul("stopped reading its messages.")
        finally:
            if seat.task.close:
                seat.closing = True
                with self._supervisor.closing(), self._faults_of(seat):
                    await seat.task.close()
            seat.gone.set()

    @contextmanager
    def _faults_of(self, seat: Seat) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, PlayerLeft) as reason:
            self._supervisor.abort(reason)
        except BaseException as error:
            if self._supervisor.is_cancellation(error):
                raise
            self._supervisor.abort(self.blame(seat, error))

    def blame(self, seat: Seat, error: BaseException) -> AgentError:
        """The fault for an error that came out of the seat's code."""
        fault = self.fault(seat, kind_of(error), describe_failure(error), user_traceback(error))
        fault.__cause__ = None if isinstance(error, Foul) else error
        return fault

    def fault(self, seat: Seat, kind: FailureKind, deed: str, trace: str = "") -> AgentError:
        """An error that places the fault where the seat was, which may be behind the table."""
        page = self._transcript.page_at(seat.inbox.heard)
        deed = f"{deed}\n{trace}" if trace else deed
        return fault_at(seat.number, seat.task.name, kind, deed, self.place(page), page.messages)

    def place(self, page: Page | None = None) -> Place:
        page = page or self.page
        return self.table, page.shoe, page.round, self._replay(page.shoe)

    def overdue(self, seat: Seat) -> AgentError:
        behind = seat.is_behind or self._dismissed
        deed = "stopped reading its messages" if behind else "gave no answer"
        deed = "did not return from `aclose`" if seat.closing else deed
        tables = len({coordinator.table for coordinator in self._supervisor.clock.tables})
        hint = f"{tables} tables were alive. If its bots queue for something, lower --concurrency."
        return self.fault(
            seat, "timeout", self._supervisor.clock.past_limit(deed), hint if tables > 1 else ""
        )

    def blocking(self, seat: Seat, where: str) -> AgentError:
        return self.fault(
            seat, "timeout", self._supervisor.clock.past_limit("blocked the event loop"), where
        )

    def _deliver(
        self, asked: Seat | None, question: Question | None
    ) -> list[tuple[Seat, Delivery]]:
        """Send the news, and the question to its seat. Returns what found no room."""
        no_room, announced = [], self._forgotten + len(self._news)
        for seat in self._seats.values():
            is_due = seat is asked or asked is None
            if is_due or seat.inbox.observes or announced > seat.delivered + MOST_HELD_BACK:
                news = tuple(self._news[seat.delivered - self._forgotten :])
                delivery, seat.delivered = (news, question if is_due else None), announced
                try:
                    seat.deliveries.send_nowait(delivery)
                    seat.inbox.ring()
                except (anyio.WouldBlock, anyio.BrokenResourceError):
                    no_room.append((seat, delivery))
        return no_room

    async def _late_answer(self, seat: Seat) -> Answer:
        self._supervisor.on_wait()
        await self._pause()  # a quick program needs one more step, which costs less than a wait
        try:
            return seat.answers.receive_nowait()
        except (anyio.WouldBlock, anyio.EndOfStream):
            return await self._wait(seat, seat.answers.receive())

    async def _catch_up(self, no_room: list[tuple[Seat, Delivery]]) -> None:
        for seat, delivery in no_room:
            await self._wait(seat, seat.deliveries.send(delivery))
            seat.inbox.ring()

    def _accept(self, seat: Seat, question: Question, answer: object) -> Answer:
        if not isinstance(answer, Answer) or answer.number != question.number:
            raise self._stray(seat, answer)
        seat.last_answered = question.number
        try:
            value = question.accept(answer.value)
        except Foul as foul:
            raise self.fault(seat, foul.kind, str(foul)) from None
        if value is answer.value:
            return answer
        if type(answer) is Answer:
            return new_answer(answer.seat, answer.number, value)
        return replace(answer, value=value)

    async def _wait(self, seat: Seat, step: Awaitable[T]) -> T:
        """Wait for a seat, where the supervisor can time it."""
        self._supervisor.on_wait()
        self.waiting_for = seat
        try:
            return await step
        except (anyio.EndOfStream, anyio.BrokenResourceError):
            raise self.fault(seat, "illegal", "closed its channel.") from None
        finally:
            self.waiting_for = None

    def _refuse_stray_answers(self) -> None:
        for seat in self._seats.values():
            if seat.answers.statistics().current_buffer_used:
                raise self._stray(seat, seat.answers.receive_nowait())

    def _stray(self, seat: Seat, answer: object) -> AgentError:
        again = isinstance(answer, Answer) and answer.number == seat.last_answered
        return self.fault(seat, "illegal", "answered twice." if again else "answered out of turn.")

    def _write_down(self) -> None:
        self.page.messages += self._news[self._written :]
        self._written = len(self._news)

    def _announce_observed(self, message: Message) -> None:
        assert self._observer
        self._news.append(message)
        self._observer(message)

    def _record(self, message: Message) -> None:
        self.page.messages.append(message)
        if self._observer:
            self._observer(message)


class Hosted:
    """The `Work` of an agent's task."""

    def __init__(self, coordinator: Coordinator, seat: Seat) -> None:
        self.coordinator, self.seat, self.is_timed = coordinator, seat, seat.task.timed

    @property
    def progress(self) -> object:
        return self.seat.progress

    def blocked(self, where: str) -> AgentError:
        return self.coordinator.blocking(self.seat, where)
