"""An entrant in play: its process, its clock, and for a function the way to ask it much at once."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pitboss.runner.bots.programs.exchange import Exchange, HostsQuestion
from pitboss.runner.bots.programs.patience import Allowance
from pitboss.runner.bots.programs.process import Pool
from pitboss.runner.bots.programs.timesheet import Timesheet
from pitboss.runner.bots.programs.wire import GREETING, PLACE_BYTES, spots_line
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.coordination.supervisor import Clock
from pitboss.table.errors import Foul, InputError
from pitboss.table.questions import Turn
from pitboss.table.spots import Action

_QUESTION = HostsQuestion(number=0)


class Contestant:
    """`number` tells it from the others at its tables, and seeds a function's global chance.

    `scratch` is a file's path, to which it may add a suffix.
    """

    def __init__(
        self,
        entrant: Entrant,
        number: int,
        config: TableConfig,
        clock: Clock,
        budget: float | None,
        scratch: Path,
    ) -> None:
        self.entrant, self.number, self.pool, self._clock = entrant, number, Pool(), clock
        self.factory = replace(entrant.factory(config.game, config.dealer, scratch), pool=self.pool)
        self._game = config.game
        self.allowance = Allowance(budget) if budget else None
        self.is_function = self.factory.strategy is not None  # as far as is known
        self.place = 0  # among the latest questions, of the one that it failed on
        self._place_file = scratch.with_suffix(".place")  # where its host keeps that
        command = self.factory.command
        self._host = command if command and command.is_host else None
        self._timesheet = Timesheet(scratch.with_suffix(".time")) if self._host and budget else None

    async def greet(self) -> None:
        """Start its host, if it has one, and learn what it holds."""
        if not self._host or self.pool.processes:
            return
        self._place_file.write_bytes(bytes(PLACE_BYTES))
        if self._timesheet:
            self._timesheet.clear()
        files = {
            "place_file": self._place_file,
            "timesheet": self._timesheet and self._timesheet.file,
        }
        greeting = {"type": GREETING, "checksums": self.entrant.checksums, **files}
        self.is_function, change = await self._ask(f"{json.dumps(greeting, default=str)}\n", 2)
        if change:
            raise InputError(
                f"{self.entrant.name} cannot take part: {change} is not the same in another "
                "process, where each bot plays. If you have trained or set it, save the values in "
                "a file, and have the module load them as it is imported."
            )

    async def answers(self, turns: Sequence[Turn], seed: str | None) -> list[Action]:
        """From its host, which seeds its global chance if there is a `seed`. Raises `Foul`."""
        try:
            words = await self._ask(spots_line(turns, seed), len(turns))
        except Foul:
            self.place = min(int.from_bytes(self._place_file.read_bytes()), len(turns) - 1)
            raise
        actions = []
        for self.place, (turn, word) in enumerate(zip(turns, words, strict=True)):
            actions.append(self._game.accept(turn, word))
        return actions

    def charge(self) -> None:
        """Count a tick against its budget."""
        if self.allowance is None:
            return
        for process in self.pool.processes:
            if complaint := self.allowance.charge(process, self._clock.tick, self._timesheet):
                process.stop_for(complaint)

    async def _ask(self, line: str, parts: int) -> Any:
        """Its host answers with a list of this many parts."""
        assert self._host
        progress = self._place_file.read_bytes
        exchange = Exchange(self._game, self._host, self.pool, self._clock, progress)
        try:
            reply = await exchange.ask(line, _QUESTION)
        finally:
            await exchange.release()
        if not isinstance(reply, list) or len(reply) != parts:
            raise Foul("wrote into the pipe that carries its answers.")
        return reply
