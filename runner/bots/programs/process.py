"""A program's process, and the pool that such processes are drawn from."""

import os
import signal
import sys
from collections import defaultdict
from contextlib import ExitStack, suppress
from weakref import WeakKeyDictionary

import anyio

from pitboss.runner.bots.programs import keeper
from pitboss.runner.bots.programs.command import Command
from pitboss.runner.bots.programs.launch import Launched, launch, pipe_closed_by
from pitboss.runner.bots.programs.pipes import Pipes, open_pipes
from pitboss.runner.bots.programs.room import is_short_of_processes
from pitboss.runner.bots.programs.usage import Family
from pitboss.runner.bots.programs.wire import STARTED
from pitboss.runner.caller import WorkerError
from pitboss.runner.machine import shortage, start_thread
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul

_SECONDS_BETWEEN_POLLS = 0.002
_SIGKILL = 9
MAX_LINE = 64 * 1024
_TAIL_BYTES, _TAIL_LINES = 2_000, 20
# How long a program has to exit once its input ends, and how long if the run was cut short.
GRACE_SECONDS, SHORT_GRACE_SECONDS = 2.0, 0.3


class BotProcess:
    def __init__(
        self, launched: Launched, pipes: Pipes, errors: "_Listener", is_host: bool
    ) -> None:
        self._is_host = is_host
        self._process, self._end = launched
        self._pipes, self._errors = pipes, errors
        self._was_ended = False  # by Pitboss
        self.send = pipes.send
        self.pid = self._process.pid
        self.unfinished = b""  # output that has come, but has not been taken as a line
        self.has_closed_output = False
        self.has_started = False
        self.has_made_an_agent = False  # which only a host says
        self.is_due = False  # whether Pitboss is waiting for it
        self.complaint: str | None = None  # for which it was stopped
        self.tables = 0

    @classmethod
    def start(cls, command: Command) -> "BotProcess":
        try:
            # The program's ends of the pipes are always closed here, and ours if it does not start.
            with ExitStack() as theirs, ExitStack() as ours:
                errors, its_errors = pipe_closed_by(None, theirs)
                listener = _Listener(errors)
                its_input, stdin = pipe_closed_by(theirs, ours)
                stdout, its_output = pipe_closed_by(ours, theirs)
                launched = launch(command, its_input, its_output, its_errors)
                ours.pop_all()
        except OSError as error:
            if error.errno in keeper.SHORTAGES:
                raise shortage("a bot's process", str(error.strerror)) from None
            raise Foul(f"could not be started: {error.strerror}.", "exception") from None
        return cls(launched, open_pipes(stdin, stdout), listener, command.is_host)

    async def receive_line(self) -> bytes | None:
        """The next line, or None once the program has ended."""
        while (end := self.unfinished.find(b"\n", 0, MAX_LINE + 1)) < 0:
            if len(self.unfinished) > MAX_LINE:
                raise Foul(f"wrote a line over {MAX_LINE // 1024} KB long.")
            if not (chunk := await self._pipes.receive()):
                self.has_closed_output = True
                await self._until_it_exits()
                self._raise_any_shortage()
                return None
            self.unfinished += chunk
        line, self.unfinished = self.unfinished[:end], self.unfinished[end:].lstrip(b"\n")
        self.has_made_an_agent |= line == STARTED
        return line.removesuffix(b"\r")

    def is_silent(self, seconds: float = 0) -> bool:
        """Whether it has had this long to reply, and has nothing to be read."""
        return b"\n" not in self.unfinished and self._pipes.is_silent(seconds)

    @property
    def was_killed(self) -> bool:
        """By another process or by the system, which may be no fault of its own."""
        killed = (-_SIGKILL, keeper.SIGNALLED + _SIGKILL)  # its keeper, or the program
        return self._process.returncode in killed and not self._was_ended

    def stop_for(self, complaint: str) -> None:
        self.complaint = self.complaint or complaint
        self.kill()  # which ends any wait for it

    def kill(self) -> None:
        """End the program and all that it started."""
        if self._was_ended:
            return
        self._was_ended = True
        # Only Linux's keeper finds a child that has left the program's group.
        if sys.platform != "linux" and self._process.poll() is None:
            Family(self.pid).kill_descendants()
        self._end()

    async def close(self, grace: float = 0) -> int | None:
        """End its input, and soon the program. Returns its exit status, if it left in time."""
        with anyio.CancelScope(shield=True):
            self._pipes.end_input()
            with anyio.move_on_after(grace):
                await self._until_it_exits()
            status = self._process.returncode
            self.kill()
            await self._until_it_exits()
        self._pipes.close()
        self._errors.finish()
        return status

    def how_it_ended(self) -> str:
        status = self._process.returncode or 0
        with suppress(ValueError):
            return f"exited with status {status} ({signal.Signals(status - keeper.SIGNALLED).name})"
        return f"exited with status {status}"

    def last_words(self) -> str:
        lines = self._errors.last_lines()
        return "\n  ".join(["\nThe end of its standard error:", *lines]) if lines else ""

    def _raise_any_shortage(self) -> None:
        """A keeper or a host says on standard error if it had no room to start. Any other program
        that ends before it has started is given the benefit of the doubt, if there is little room.
        """
        self._errors.finish()
        for line in self._errors.last_lines():
            if line.startswith(keeper.NO_ROOM):
                raise shortage("a bot's process", line.removeprefix(keeper.NO_ROOM))
        if not (self._is_host or self.has_started) and is_short_of_processes():
            raise shortage("a bot's program", "it may have had no room for its threads")

    async def _until_it_exits(self) -> None:
        while self._process.poll() is None:
            await anyio.sleep(_SECONDS_BETWEEN_POLLS)


class _Listener:
    """Keeps the end of a program's standard error, and closes that pipe.

    It reads in a thread, so that the pipe never fills, even between tables.
    """

    def __init__(self, pipe: int) -> None:
        self._tail = b""
        try:
            self._thread = start_thread(self._listen, pipe)
        except WorkerError:
            os.close(pipe)
            raise

    def finish(self) -> None:
        """Wait for the pipe to end, unless a process that could not be ended still holds it."""
        self._thread.join(1)

    def last_lines(self) -> list[str]:
        return self._tail.decode(errors="replace").rstrip().splitlines()[-_TAIL_LINES:]

    def _listen(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as errors:
            while chunk := errors.read(MAX_LINE):
                self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]


class Pool:
    """It starts a process only if none is idle, so there are never more than seats in use."""

    def __init__(self) -> None:
        self._idle: dict[Command, list[BotProcess]] = defaultdict(list)
        self.processes: list[BotProcess] = []  # idle or not
        self.was_killed = False  # whether one was, and not by Pitboss

    async def take(self, command: Command) -> BotProcess:
        if idle := self._idle[command]:
            return idle.pop()
        self.processes.append(process := BotProcess.start(command))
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
