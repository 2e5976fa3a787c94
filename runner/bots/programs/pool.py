"""Keeps programs running from one table to the next."""

from collections import defaultdict
from weakref import WeakKeyDictionary

import anyio

from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor

# How long a program has to exit once its input ends, and how long if the run was cut short.
GRACE_SECONDS, SHORT_GRACE_SECONDS = 2.0, 0.3


class Pool:
    """It starts a process only if none is idle, so there are never more than seats in use."""

    def __init__(self) -> None:
        self._idle: dict[Command, list[BotProcess]] = defaultdict(list)
        self.processes: list[BotProcess] = []  # idle or not
        self.was_killed = False  # whether one was, and not by Pitboss

    async def take(self, command: Command) -> BotProcess:
        if idle := self._idle[command]:
            return idle.pop()
        self.processes.append(process := await BotProcess.start(command))
        return process

    async def discard(self, process: BotProcess) -> None:
        self.processes.remove(process)
        self.was_killed |= process.was_killed
        await process.close()

    def give_back(self, command: Command, process: BotProcess) -> None:
        self._idle[command].append(process)

    async def close(self, hurry: bool = False) -> None:
        async def close(process: BotProcess) -> None:
            self.processes.remove(process)
            if await process.close(SHORT_GRACE_SECONDS if hurry else GRACE_SECONDS) and not (
                hurry or process.complaint
            ):
                ending = f"{process.how_it_ended()} after its last answer.{process.last_words()}"
                leave_note(f"A program {ending}")

        with anyio.CancelScope(shield=True):
            async with anyio.create_task_group() as tasks:
                while self._idle:
                    for process in self._idle.popitem()[1]:
                        tasks.start_soon(close, process)


_pools: WeakKeyDictionary[Supervisor, Pool] = WeakKeyDictionary()


def pool_of(supervisor: Supervisor) -> Pool:
    """The pool that lasts as long as the supervisor's run."""
    if supervisor not in _pools:
        pool = _pools[supervisor] = Pool()
        supervisor.at_end.append(lambda: pool.close(hurry=supervisor.ending is not None))
    return _pools[supervisor]
