"""The agent that sits at the table for a program, and passes its messages over a pipe."""

import json
from hashlib import sha256
from typing import Any

import anyio
import anyio.lowlevel

from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.exchange import Exchange, HostsQuestion
from pitboss.runner.bots.programs.pool import Pool, pool_of
from pitboss.runner.bots.programs.seat import Place, Program
from pitboss.runner.bots.programs.wire import TABLE_CLOSED, line_of, shoe_line
from pitboss.runner.caller import WorkerError
from pitboss.table.coordination.channels import Inbox, Outbox
from pitboss.table.messages import BetRequest, Message, Question, ShoeStarted, new_answer

_MOST_HELD_BACK = 16_000  # characters, while a host is spared the questions about its bets


class ProgramAgent(Program):
    def __init__(
        self, command: Command, place: Place | None = None, pool: Pool | None = None
    ) -> None:
        assert place
        self._command = command
        self._place = place
        self._exchange = Exchange(
            command, pool or pool_of(place.supervisor), place.supervisor.clock
        )
        self._is_new = True
        self._is_starting = command.is_host

    async def serve(self, inbox: Inbox, outbox: Outbox) -> None:
        inbox.observes = False  # so announcements come with the next question, and make one write
        lines = ""
        while delivery := await inbox.receive():
            news, question = delivery
            inbox.heard += len(news)
            lines += self._lines_of(news)
            if (
                type(question) is BetRequest
                and not self._exchange.bets
                and len(lines) < _MOST_HELD_BACK
            ):
                value = await self.bet(question)  # the default, as the host would have said
            elif question or lines:
                lines, due = "", lines + (line_of(question) if question else "")
                value = await self._ask(due, question)
            if question:
                outbox.send_nowait(new_answer(question.seat, question.number, value))

    async def aclose(self) -> None:
        is_well = self._exchange.is_open and not self._place.supervisor.ending
        try:
            if is_well and self._command.is_host:  # its agent may yet fail, and must at this table
                await self._ask(json.dumps({"type": TABLE_CLOSED}) + "\n", HostsQuestion(number=0))
        finally:
            await self._exchange.release()

    def _lines_of(self, news: tuple[Message, ...]) -> str:
        lines, listens = "", self._exchange.listens
        for message in news:
            if type(message) is ShoeStarted:
                lines += self._shoe_line(message)
            elif listens:
                lines += line_of(message)
        return lines

    def _shoe_line(self, message: ShoeStarted) -> str:
        place, is_new, self._is_new = self._place, self._is_new, False
        digest = sha256(f"{place.seed}/{message.shoe}".encode()).digest()
        return shoe_line(
            message,
            game=place.game,
            table=place.table,
            seat=place.seat,
            rng_seed=int.from_bytes(digest[:4]),
            new_table=is_new,
            **{"host": (place.seed, place.backend)} if self._command.is_host else {},
        )

    async def _ask(self, lines: str, question: Question | None) -> Any:
        starts, self._is_starting = self._is_starting, False
        try:
            return await self._exchange.ask(lines, question, starts)
        except WorkerError as error:  # for which the seat is not to blame
            self._place.supervisor.abort(error)
            await anyio.sleep_forever()
