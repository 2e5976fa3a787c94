"""Puts questions to one of a pool's processes, and times and checks its answers."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import anyio.lowlevel

from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.patience import Patience
from pitboss.runner.bots.programs.process import BotProcess, Pool
from pitboss.runner.bots.programs.wire import STARTED
from pitboss.table.coordination.supervisor import Clock
from pitboss.table.errors import Foul
from pitboss.table.games.game import GameConfig
from pitboss.table.questions import Question

_PRINT_HINT = "\nStandard output is for answers alone. Print anything else to standard error."
_SHOWN = 60


class HostsQuestion(Question):
    """One that is about no hand, and takes any answer."""

    def accept(self, answer: object) -> object:
        return answer


class Exchange:
    """It holds its process from the first question until `release`.

    Whenever `progress` gives something new, the program has answered part of a question.
    """

    def __init__(
        self,
        game: GameConfig,
        command: Command,
        pool: Pool,
        clock: Clock,
        progress: Callable[[], object] = tuple,
    ) -> None:
        self._game = game
        self._command, self._pool, self._clock, self._progress = command, pool, clock, progress
        self.listens = self.bets = True  # until a host says otherwise
        self._process: BotProcess | None = None
        self._patience: Patience | None = None
        self._seen: object = None

    @property
    def is_open(self) -> bool:
        return self._process is not None and not self._process.is_due

    async def ask(self, lines: str, question: Question | None, starts: bool = False) -> Any:
        """Send the lines, and return the answer if there is a question. `starts` a host's agent."""
        if self._process is None:
            self._process = await self._pool.take(self._command)
            self._process.tables += 1
            self._clock.tickers.add(self._tick)
        process = self._process
        process.has_started &= not starts
        process.is_due, self._patience = True, None
        try:
            await process.send(lines.encode())
            answer = question and await self._answer(process, question)
            if process.complaint:
                raise Foul(process.complaint, "timeout")
        except Foul as foul:
            self._process = None
            await self._pool.discard(process)
            raise Foul(self._explained(foul, process), foul.kind, foul.summary) from None
        process.is_due = False
        return answer

    async def release(self) -> None:
        self._clock.tickers.discard(self._tick)
        if self._process and self._process.is_due:
            await self._pool.discard(self._process)
        elif self._process:
            self._pool.give_back(self._command, self._process)
        self._process = None

    async def _answer(self, process: BotProcess, question: Question) -> Any:
        reply, line = await self._reply(process)
        if self._command.is_host and isinstance(reply, dict):
            if "error" in reply:
                kind, summary = reply.get("kind", "exception"), reply.get("summary", "")
                raise Foul(str(reply["error"]), kind, str(summary))
            self.listens, self.bets = reply.get("listens", True), reply.get("bets", True)
        if not isinstance(reply, dict) or "value" not in reply:
            form = f'\nAn answer looks like {{"number": {question.number}, "value": ...}}.'
            raise Foul(f"wrote a line that is not an answer: {_shown(line)}{form}{_PRINT_HINT}")
        if reply.get("number") != question.number or reply["number"] is True:
            raise Foul(
                f"answered with the wrong `number`: {_shown(line)}\nThe question's number was "
                f"{question.number}. Answer each question once, and nothing else."
            )
        return self._game.accept(question, reply["value"])

    async def _reply(self, process: BotProcess) -> tuple[Any, bytes]:
        is_host = self._command.is_host
        while (line := await process.receive_line()) is not None:
            if is_host and line in (b"", STARTED):  # its ways to say that it has got further
                process.has_started |= line == STARTED
                self._patience = None
            elif line.strip():
                process.has_started = True
                return _decoded(line), line
            await anyio.lowlevel.checkpoint()  # or endless empty lines would stop the clock
        if process.complaint:
            raise Foul(process.complaint, "timeout")
        raise Foul(f"{process.how_it_ended()}.", "exception")

    def _tick(self) -> None:
        process = self._process
        if process and process.is_due and not process.complaint:
            before, self._seen = self._seen, self._progress()
            if self._patience is None or self._seen != before:
                self._patience = Patience(process, self._clock, self._command.is_host)
            if complaint := self._patience.tick():
                process.stop_for(complaint)

    def _explained(self, foul: Foul, process: BotProcess) -> str:
        reused = "\nIts process had played at other tables, which the replay leaves out."
        has_a_past = process.tables > 1 and not self._command.is_host
        return f"{foul}{process.last_words()}{reused if has_a_past else ''}"


@lru_cache(1024)  # the same answers come at every table
def _decoded(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise Foul(f"wrote a line that is not JSON: {_shown(line)}{_PRINT_HINT}") from None


def _shown(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."
