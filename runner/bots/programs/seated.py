"""A program in its seat, whose messages go on over a pipe."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.exchange import Exchange, HostsQuestion
from pitboss.runner.bots.programs.process import Pool, pool_of
from pitboss.runner.bots.programs.wire import TABLE_CLOSED, line_of
from pitboss.runner.caller import WorkerError
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Message, ShoeStarted
from pitboss.table.questions import Answer, BetRequest, Question, Turn, default_answer, new_answer

_MOST_HELD_BACK = 16_000  # characters


@dataclass(frozen=True)
class Sitting:
    """Where a program sits. `seed` is the seat's own, from which the run's does not follow."""

    game: GameConfig
    table: int
    seat: int
    seed: str
    backend: str


class SeatedProgram:
    """The `Occupant` of a seat. Announcements are held back, to make one write with a question."""

    is_timed = False  # its exchange times it, since that alone can tell starting from answering
    listens = True

    def __init__(
        self,
        name: str,
        command: Command,
        pool: Pool | None,
        sitting: Sitting,
        supervisor: Supervisor,
    ) -> None:
        self.name = name
        self._is_host, self._sitting, self._supervisor = command.is_host, sitting, supervisor
        pool = pool or pool_of(supervisor)
        self._exchange = Exchange(sitting.game, command, pool, supervisor.clock)
        self._unsent = ""
        self._is_new = self._is_well = True
        self._is_starting = command.is_host

    def sit_down(self) -> None:
        """Its process is not needed until there is something to send."""

    def start_shoe(self, number: int) -> None:
        """Its seed goes in the line for `ShoeStarted`."""

    async def hear(self, message: Message) -> None:
        if type(message) is ShoeStarted:
            self._unsent += self._shoe_line(message)
        elif self._exchange.listens:
            self._unsent += line_of(message)
        if len(self._unsent) > _MOST_HELD_BACK:
            await self._send(None)

    async def answer(self, question: Question) -> Answer:
        if type(question) is BetRequest and not self._exchange.bets:
            value = default_answer(question)  # which is what its host would say
        else:
            self._unsent += self._question_line(question)
            value = await self._send(question)
        return new_answer(question.seat, question.number, value)

    async def leave(self) -> None:
        try:
            if self._is_well and not self._supervisor.ending:
                await self._send_the_rest()
        finally:
            await self._exchange.release()

    async def _send_the_rest(self) -> None:
        """A host's agent may yet fail on its last messages, and must do so at this table."""
        if self._is_host and not self._is_new:
            self._unsent += json.dumps({"type": TABLE_CLOSED}) + "\n"
            await self._send(HostsQuestion(number=0))
        elif self._unsent:
            await self._send(None)

    def _question_line(self, question: Question) -> str:
        """In a user's game, a program may count on a `question` and `info` in every turn."""
        is_bare = isinstance(question, Turn) and not question.is_choice
        if is_bare and not (self._is_host or self._sitting.game.is_built_in):
            return line_of(question, question="", info={})
        return line_of(question)

    def _shoe_line(self, message: ShoeStarted) -> str:
        sitting, is_new, self._is_new = self._sitting, self._is_new, False
        digest = sha256(f"{sitting.seed}/{message.shoe}".encode()).digest()
        return line_of(
            message,
            game=sitting.game.name,
            table=sitting.table,
            seat=sitting.seat,
            rng_seed=int.from_bytes(digest[:4]),
            new_table=is_new,
            **{"host": (sitting.seed, sitting.backend)} if self._is_host else {},
        )

    async def _send(self, question: Question | None) -> Any:
        """Send all that is held back, and return the answer if it ends with a question."""
        lines, starts = self._unsent, self._is_starting
        self._unsent, self._is_starting, self._is_well = "", False, False
        try:
            answer = await self._exchange.ask(lines, question, starts)
        except WorkerError as error:  # for which the seat is not to blame
            self._supervisor.abort(error)
            raise
        self._is_well = True
        return answer
