"""A program's process and its pipes, and the pool that such processes are drawn from."""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from weakref import WeakKeyDictionary

import anyio
import anyio.lowlevel
import anyio.to_thread
from anyio.abc import Process

from pitboss.runner.bots.programs import keeper
from pitboss.runner.bots.programs.command import Command
from pitboss.runner.caller import WorkerError
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul

if sys.platform != "win32":
    import resource

_BLOCKS = os.name == "nt"  # where only a thread can wait for a pipe
_CHUNK = 8192
# A quick bot answers while the other tables take a step, which is far cheaper than to wait for it.
_GLANCES = 2


def is_readable(pipe: int) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(0))


class Pipes:
    def __init__(self, stdin: int, stdout: int) -> None:
        self._stdin = open(stdin, "wb", buffering=0)  # noqa: SIM115
        self._stdout = open(stdout, "rb", buffering=0)  # noqa: SIM115
        for end in () if _BLOCKS else (stdin, stdout):
            os.set_blocking(end, False)

    async def send(self, data: bytes) -> None:
        try:
            if _BLOCKS:
                await anyio.to_thread.run_sync(self._stdin.write, data, abandon_on_cancel=True)
                return
            while data := data[self._stdin.write(data) or 0 :]:
                await anyio.wait_writable(self._stdin)
        except OSError:  # the program has gone, and what it wrote last will tell more
            pass

    async def receive(self) -> bytes:
        """Some output, or none if there will be no more."""
        if _BLOCKS:
            return await anyio.to_thread.run_sync(self._stdout.read, _CHUNK, abandon_on_cancel=True)
        for _ in range(_GLANCES):
            await anyio.lowlevel.checkpoint()
            if (chunk := self._stdout.read(_CHUNK)) is not None:
                return chunk
        while (chunk := self._stdout.read(_CHUNK)) is None:
            await anyio.wait_readable(self._stdout)
        return chunk

    def has_output(self) -> bool:
        return not _BLOCKS and is_readable(self._stdout.fileno())

    def end_input(self) -> None:
        self._stdin.close()

    def close(self) -> None:
        self._stdin.close()
        self._stdout.close()


_FILES_A_PROCESS, _SPARE_FILES = 9, 12  # while it starts, and for the event loop and imports
_SIGKILL = 9
MAX_LINE = 64 * 1024
_TAIL_BYTES, _TAIL_LINES = 2_000, 20
# How long a program has to exit once its input ends, and how long if the run was cut short.
GRACE_SECONDS, SHORT_GRACE_SECONDS = 2.0, 0.3


class BotProcess:
    def __init__(
        self, process: Process, stdin: int, stdout: int, errors: int, lifeline: int
    ) -> None:
        self._process, self._pipes = process, Pipes(stdin, stdout)
        self.send = self._pipes.send
        self._lifeline: int | None = lifeline
        self._tail = b""
        self._listener = threading.Thread(target=self._listen, args=(errors,), daemon=True)
        self._listener.start()
        self.pid = process.pid
        self.unfinished = b""  # output that has come, but has not been taken as a line
        self.has_closed_output = False
        self.has_started = False
        self.is_due = False  # whether Pitboss is waiting for it
        self.complaint: str | None = None  # for which it was stopped
        self.tables = 0

    @classmethod
    async def start(cls, command: Command) -> "BotProcess":
        name, *arguments = command.words
        if not (program := shutil.which(name)):
            raise Foul(f"could not be started: {_why_not(name)}", "exception")
        ours: list[int] = []
        theirs: list[int] = []
        try:
            to_it, from_it = (theirs, ours), (ours, theirs)
            for reader, writer in (to_it, from_it, from_it, to_it):  # the last is the lifeline
                read_end, write_end = os.pipe()
                reader.append(read_end)
                writer.append(write_end)
            kept = [sys.executable, "-I", "-S", keeper.__file__, str(theirs[3]), *command.words]
            with anyio.CancelScope(shield=True):
                process = await anyio.open_process(
                    [program, *arguments] if os.name == "nt" else kept,
                    stdin=theirs[0],
                    stdout=theirs[1],
                    stderr=theirs[2],
                    env={**os.environ, **command.environment},
                    cwd=command.folder,
                    # Ctrl-C is for Pitboss alone, or the bot's death would be the news.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                    pass_fds=() if os.name == "nt" else theirs[3:],
                )
        except OSError as error:
            theirs += ours
            if error.errno in keeper.SHORTAGES:
                raise _shortage(str(error.strerror)) from None
            raise Foul(f"could not be started: {error.strerror}.", "exception") from None
        finally:
            for end in theirs:
                os.close(end)
        return cls(process, *ours)

    async def receive_line(self) -> bytes | None:
        """The next line, or None once the program has ended."""
        while (end := self.unfinished.find(b"\n", 0, MAX_LINE + 1)) < 0:
            if len(self.unfinished) > MAX_LINE:
                raise Foul(f"wrote a line over {MAX_LINE // 1024} KB long.")
            if not (chunk := await self._pipes.receive()):
                self.has_closed_output = True
                await self._process.wait()
                self._listener.join(1)
                if self._tail.startswith(keeper.NO_ROOM.encode()):
                    raise _shortage(
                        self._tail.decode(errors="replace").removeprefix(keeper.NO_ROOM).strip()
                    )
                return None
            self.unfinished += chunk
        line, self.unfinished = self.unfinished[:end], self.unfinished[end:].lstrip(b"\n")
        return line

    def has_output(self) -> bool:
        return b"\n" in self.unfinished or self._pipes.has_output()

    @property
    def was_killed(self) -> bool:
        """By another process or by the system, which may be no fault of its own."""
        killed = (-_SIGKILL, keeper.SIGNALLED + _SIGKILL)  # its keeper, or the program
        return self._process.returncode in killed and self._lifeline is not None

    def stop_for(self, complaint: str) -> None:
        self.complaint = self.complaint or complaint
        self.kill()  # which ends any wait for it

    def kill(self) -> None:
        """End the program and all that it started."""
        if self._lifeline is None:
            return
        os.close(self._lifeline)
        self._lifeline = None
        if os.name == "nt" and self._process.returncode is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)

    async def close(self, grace: float = 0) -> int | None:
        """End its input, and soon the program. Returns its exit status, if it left in time."""
        with anyio.CancelScope(shield=True):
            self._pipes.end_input()
            with anyio.move_on_after(grace):
                await self._process.wait()
            status = self._process.returncode
            self.kill()
            await self._process.aclose()
        self._pipes.close()
        self._listener.join(1)
        return status

    def how_it_ended(self) -> str:
        status = self._process.returncode or 0
        with suppress(ValueError):
            return f"exited with status {status} ({signal.Signals(status - keeper.SIGNALLED).name})"
        return f"exited with status {status}"

    def last_words(self) -> str:
        lines = self._tail.decode(errors="replace").rstrip().splitlines()[-_TAIL_LINES:]
        return "\n  ".join(["\nThe end of its standard error:", *lines]) if lines else ""

    def _listen(self, errors: int) -> None:
        """In a thread, so that the pipe never fills, even between tables."""
        with open(errors, "rb", buffering=0) as pipe:
            while chunk := pipe.read(MAX_LINE):
                self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]


def room_for_processes(needed: int) -> int:
    """How many groups of this many the limit on open files has room for. It must have for one."""
    if sys.platform == "win32":
        return sys.maxsize
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0] % (sys.maxsize + 1)  # -1 is no limit
    in_use = len(os.listdir("/dev/fd")) + _SPARE_FILES
    if limit < (least := in_use + needed * _FILES_A_PROCESS):
        raise WorkerError(
            f"This machine's limit on open files is {limit}, and this contest needs {least}. "
            f"Raise it, as with: ulimit -n {max(least, 1024)}"
        )
    return (limit - in_use) // (needed * _FILES_A_PROCESS)


def _shortage(cause: str) -> WorkerError:
    return WorkerError(
        f"This machine could not start a bot's process: {cause}. No bot is to blame. Raise its "
        "limit on open files (ulimit -n) or on processes (ulimit -u), or play fewer tables at once."
    )


def _why_not(name: str) -> str:
    if not os.path.isfile(name):
        return f"the program {name!r} was not found."
    if os.access(name, os.X_OK):
        return f"{name!r} is not on the PATH. Write exec:./{name}."
    return f"{name!r} may not be run. Put its interpreter first, or use chmod +x."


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
