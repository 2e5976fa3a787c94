"""The two pipes over which Pitboss talks with a program."""

import os
import select

import anyio
import anyio.lowlevel
import anyio.to_thread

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
