"""The agent that sits at the table for a program, and passes its messages over a pipe."""

import json
from codecs import BOM_UTF8
from hashlib import sha256
from typing import Any

import anyio
import anyio.lowlevel

from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.patience import FLUSH_HINT, START_HINT, Patience
from pitboss.runner.bots.programs.pool import Pool, pool_of
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.runner.bots.programs.seat import Place, Program
from pitboss.runner.bots.programs.wire import TABLE_CLOSED, line_of, shoe_line
from pitboss.table.coordination.channels import Inbox, Outbox
from pitboss.table.errors import FailureKind, Foul
from pitboss.table.messages import BetRequest, Message, Question, ShoeStarted, new_answer

_MOST_HELD_BACK = 16_000  # characters, while a host is spared the questions about its bets


class ProgramAgent(Program):
    def __init__(
        self, command: Command, place: Place | None = None, pool: Pool | None = None
    ) -> None:
        assert place
        self._command = command
        self._place = place
        self._pool = pool or pool_of(place.supervisor)
        self._process: BotProcess | None = None
        self._is_new = True
        self._listens = self._bets = True
        self._is_waiting = False
        self._patience: Patience | None = None
        self._complaint: str | None = None

    async def serve(self, inbox: Inbox, outbox: Outbox) -> None:
        inbox.observes = False  # so announcements come with the next question, and make one write
        lines = ""
        while delivery := await inbox.receive():
            news, question = delivery
            inbox.heard += len(news)
            lines += self._lines_of(news)
            if type(question) is BetRequest and not self._bets and len(lines) < _MOST_HELD_BACK:
                value = await self.bet(question)  # the default, as the host would have said
            elif question or lines:
                lines, due = "", lines + (line_of(question) if question else "")
                value = await self._exchange(due, question)
            if question:
                outbox.send_nowait(new_answer(question.seat, question.number, value))

    async def aclose(self) -> None:
        supervisor = self._place.supervisor
        is_well = self._process and not self._is_waiting and not supervisor.ending
        try:
            if is_well and self._command.is_host:  # its agent may yet fail, and must at this table
                await self._exchange(json.dumps({"type": TABLE_CLOSED}) + "\n", _Closing(number=0))
        finally:
            supervisor.clock.tickers.discard(self._tick)
            if self._process and self._is_waiting:
                await self._process.close()
            elif self._process:
                self._pool.give_back(self._command, self._process)

    def _lines_of(self, news: tuple[Message, ...]) -> str:
        lines = []
        for message in news:
            if type(message) is ShoeStarted:
                lines.append(self._shoe_line(message))
            elif self._listens:
                lines.append(line_of(message))
        return "".join(lines)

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

    async def _exchange(self, lines: str, question: Question | None) -> Any:
        """Send the lines, and return the answer to the question if there is one."""
        if self._process is None:
            self._process = await self._pool.take(self._command)
            self._process.tables += 1
            self._place.supervisor.clock.tickers.add(self._tick)
        process = self._process
        self._is_waiting, self._patience = True, None
        try:
            await process.send(lines.encode())
            answer = question and await self._answer(process, question)
            if self._complaint:
                raise Foul(self._complaint, "timeout")
        except Foul as foul:
            self._process = None
            await process.close()
            raise Foul(self._explained(foul, process), foul.kind) from None
        self._is_waiting = False
        return answer

    async def _answer(self, process: BotProcess, question: Question) -> Any:
        while (line := await process.receive_line()) is not None and not line.strip():
            if self._command.is_host:  # its way to say that it has got further
                self._patience = None
            await anyio.lowlevel.checkpoint()  # or endless empty lines would stop the clock
        if line is None:
            kind: FailureKind = "timeout" if self._complaint else "exception"
            raise Foul(self._complaint or f"{process.how_it_ended()}.", kind)
        process.has_started = True
        try:
            reply = json.loads(line.removeprefix(BOM_UTF8).decode())
        except (ValueError, RecursionError):
            raise Foul(f"wrote a line that is not JSON: {_shown(line)}{_PRINT_HINT}") from None
        if self._command.is_host and isinstance(reply, dict):
            if "error" in reply:
                raise Foul(reply["error"], reply.get("kind", "exception"))
            self._listens, self._bets = reply.get("listens", True), reply.get("bets", True)
        if not isinstance(reply, dict) or "value" not in reply:
            form = f'\nAn answer looks like {{"number": {question.number}, "value": ...}}.'
            raise Foul(f"wrote a line that is not an answer: {_shown(line)}{form}{_PRINT_HINT}")
        if reply.get("number") != question.number or reply["number"] is True:
            raise Foul(
                f"answered with the wrong `number`: {_shown(line)}\nThe question's number was "
                f"{question.number}. Answer each question once, and nothing else."
            )
        value = reply["value"]
        return question.accept(_shown(value.encode(errors="replace")) if _is_long(value) else value)

    def _tick(self) -> None:
        if self._process and self._is_waiting and not self._complaint:
            self._patience = self._patience or Patience(self._process, self._place.supervisor.clock)
            self._complaint = self._patience.tick()
            if self._complaint:
                self._process.kill()  # which ends the wait

    def _explained(self, foul: Foul, process: BotProcess) -> str:
        if self._command.is_host:  # whose pipes are not the user's concern
            reason = (
                str(foul).removesuffix(FLUSH_HINT).replace(START_HINT, "\nIt was still loading.")
            )
            return reason + process.last_words()
        reused = "\nIts process had played at other tables, which the replay leaves out."
        return f"{foul}{process.last_words()}{reused * (process.tables > 1)}"


class _Closing(Question):
    def accept(self, answer: object) -> None:
        return None


_PRINT_HINT = "\nStandard output is for answers alone. Print anything else to standard error."
_SHOWN = 60


def _is_long(value: object) -> bool:
    return isinstance(value, str) and len(value) > _SHOWN


def _shown(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."
