"""The two pipes over which Pitboss talks with a program."""

import os
import select
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import anyio
import anyio.lowlevel
import anyio.to_thread

T = TypeVar("T")
_CHUNK = 8192
# A quick bot answers while the other tables take a step, which is far cheaper than to wait for it.
_GLANCES = 2


class Pipes(ABC):
    def __init__(self, stdin: int, stdout: int) -> None:
        self._stdin = open(stdin, "wb", buffering=0)  # noqa: SIM115
        self._stdout = open(stdout, "rb", buffering=0)  # noqa: SIM115

    @abstractmethod
    async def send(self, data: bytes) -> None:
        """It is no error if the program has gone, since what it wrote last will tell more."""

    @abstractmethod
    async def receive(self) -> bytes:
        """Some output, or none if there will be no more."""

    @abstractmethod
    def is_silent(self, seconds: float) -> bool:
        """Whether the program has had this long to reply, and has nothing to be read."""

    def end_input(self) -> None:
        self._stdin.close()

    def close(self) -> None:
        self._stdin.close()
        self._stdout.close()


def open_pipes(stdin: int, stdout: int) -> Pipes:
    return (_InThreads if os.name == "nt" else _InTheLoop)(stdin, stdout)


def is_readable(pipe: int) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(0))


class _InTheLoop(Pipes):
    def __init__(self, stdin: int, stdout: int) -> None:
        super().__init__(stdin, stdout)
        self._sent_at = time.perf_counter()
        for end in (stdin, stdout):
            os.set_blocking(end, False)

    async def send(self, data: bytes) -> None:
        self._sent_at = time.perf_counter()
        with suppress(OSError):
            while data := data[self._stdin.write(data) or 0 :]:
                await anyio.wait_writable(self._stdin)

    async def receive(self) -> bytes:
        for _ in range(_GLANCES):
            await anyio.lowlevel.checkpoint()
            if (chunk := self._stdout.read(_CHUNK)) is not None:
                return chunk
        while (chunk := self._stdout.read(_CHUNK)) is None:
            await anyio.wait_readable(self._stdout)
        return chunk

    def is_silent(self, seconds: float) -> bool:
        has_had_time = time.perf_counter() - self._sent_at >= seconds
        return has_had_time and not is_readable(self._stdout.fileno())


class _InThreads(Pipes):
    """On Windows, only a thread can wait for a pipe."""

    def __init__(self, stdin: int, stdout: int) -> None:
        super().__init__(stdin, stdout)
        self._limiter = anyio.CapacityLimiter(1)  # or it would queue behind other programs
        self._blocked_since: float | None = None
        self._is_sending = False

    async def send(self, data: bytes) -> None:
        self._is_sending = True
        with suppress(OSError):
            await self._in_a_thread(self._stdin.write, data)
        self._is_sending = False

    async def receive(self) -> bytes:
        return await self._in_a_thread(self._stdout.read, _CHUNK)

    def is_silent(self, seconds: float) -> bool:
        since = self._blocked_since
        return since is not None and time.perf_counter() - since >= seconds

    def end_input(self) -> None:
        if not self._is_sending:  # to close would then wait for the program to read
            super().end_input()

    async def _in_a_thread(self, call: Callable[[Any], T], argument: object) -> T:
        def timed() -> T:
            self._blocked_since = time.perf_counter()
            try:
                return call(argument)
            finally:
                self._blocked_since = None

        return await anyio.to_thread.run_sync(timed, abandon_on_cancel=True, limiter=self._limiter)
