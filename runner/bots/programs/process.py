"""One running program: its pipes, the end of its standard error, and its end."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

import anyio
from anyio.abc import Process

from pitboss.runner.bots.programs import keeper
from pitboss.runner.bots.programs.pipes import Pipes
from pitboss.table.errors import Foul

MAX_LINE = 64 * 1024
_TAIL_BYTES, _TAIL_LINES = 2_000, 20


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
        self.tables = 0

    @classmethod
    async def start(cls, command: Sequence[str], environment: Mapping[str, str]) -> "BotProcess":
        name, *arguments = command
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
            kept = [sys.executable, "-I", "-S", keeper.__file__, str(theirs[3]), *command]
            with anyio.CancelScope(shield=True):
                process = await anyio.open_process(
                    [program, *arguments] if os.name == "nt" else kept,
                    stdin=theirs[0],
                    stdout=theirs[1],
                    stderr=theirs[2],
                    env={**os.environ, **environment},
                    # Ctrl-C is for Pitboss alone, or the bot's death would be the news.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                    pass_fds=() if os.name == "nt" else theirs[3:],
                )
        except OSError as error:
            theirs += ours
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
                return None
            self.unfinished += chunk
        line, self.unfinished = self.unfinished[:end], self.unfinished[end:].lstrip(b"\n")
        return line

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


def _why_not(name: str) -> str:
    if not os.path.isfile(name):
        return f"the program {name!r} was not found."
    if os.access(name, os.X_OK):
        return f"{name!r} is not on the PATH. Write exec:./{name}."
    return f"{name!r} may not be run. Put its interpreter first, or use chmod +x."
