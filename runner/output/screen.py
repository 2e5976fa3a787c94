"""Results go to standard output, and everything else to standard error."""

import atexit
import errno
import io
import json
import os
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import IO, NoReturn, TextIO

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from pitboss.runner.caller import Caller
from pitboss.runner.watchdog.leaving import leave_now
from pitboss.table.errors import InputError
from pitboss.table.records import printable

_UNLIMITED_WIDTH = 100_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit, from inside whichever task is printing

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterator[Segment]:
        for part in super().render(renderable, options):
            yield part if part.control else Segment(printable(part.text), part.style)


class Unbroken(Text):
    """A line, such as a command, that only the terminal may wrap, so that it can be copied."""


def _reopen_closed_streams() -> None:
    """Or the next file to be opened would take a closed one's number, and get its output."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            stream = open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8")  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def _console(stream: TextIO) -> Console:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    width = None if stream.isatty() else _UNLIMITED_WIDTH
    return _Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def _is_closed_pipe(error: BaseException) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_windows_way = os.name == "nt" and getattr(error, "errno", None) == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (
        is_windows_way and not getattr(error, "filename", None)
    )


class Screen:
    def __init__(self) -> None:
        _reopen_closed_streams()
        self.out = _console(sys.stdout)
        self.err = _console(sys.stderr)
        self.is_ascii = self.out.options.ascii_only
        self._warned: set[str] = set()
        self.arrow = "->" if self.is_ascii else "→"
        self.leave_stage: Callable[[], None] = lambda: None  # for a report in mid-picture
        # What a command still has to show, should it end early.
        self.before_report: Callable[[BaseException], None] = lambda _error: None

    @contextmanager
    def kept_for_data(self, is_data: bool) -> Iterator[None]:
        """Send whatever else is printed to standard error, even by a program that a bot runs."""
        if is_data and sys.stdout is sys.__stdout__:  # and so the process is ours to rewire
            self.out.file = os.fdopen(os.dup(1), "w", encoding="utf-8")
            atexit.register(self.out.file.close)
            os.dup2(2, 1)
        with redirect_stdout(sys.stderr if is_data else sys.stdout):
            yield

    def show(self, *lines: RenderableType) -> None:
        for line in lines:
            if isinstance(line, str | Text) and not self.out.is_terminal:
                self.write(printable(str(line)))  # the same text as rich's, many times faster
            else:
                self.out.print(line, soft_wrap=isinstance(line, Unbroken))

    def write(self, line: str) -> None:
        print(line, file=self.out.file, flush=True)

    def write_json(self, data: object, indent: int | None = None) -> None:
        self.write(json.dumps(data, indent=indent))

    def note(self, text: str, style: str = "dim") -> None:
        with suppress(OSError):  # a note that nobody reads must not cost the results
            self.err.print(Text(printable(text), style), soft_wrap=True)
            return
        _send_nowhere(self.err.file)

    def warn(self, *notes: str) -> None:
        """Each is shown once, though it may come up both before a run and in its report."""
        for note in notes:
            if note not in self._warned:
                self._warned.add(note)
                self.note(note, "yellow")

    def new_caller(self) -> Caller:
        """The command line, as the caller of a public function."""

        def start(_config: object, _tables: range) -> None:
            self.warn(*sorted(caller.notes))

        caller = Caller(True, start, tell=self.warn, hint=self.warn, end_process=self.give_up)
        return caller

    def tell(self, line: Text) -> None:
        """A line for the person at the prompt."""
        self.err.print(line)

    def flush(self) -> None:
        self.out.file.flush()

    def report(self, error: BaseException) -> int:
        """Say why the command ended early, and return its exit status."""
        self.leave_stage()
        if _is_closed_pipe(error) or self._reader_left(error):
            _send_nowhere(self.out.file)
            return 0
        try:
            self.before_report(error)
            self.flush()
        except (OSError, KeyboardInterrupt):
            _send_nowhere(self.out.file)
        interrupted = isinstance(error, KeyboardInterrupt)
        headline, _, details = ("Interrupted." if interrupted else str(error)).partition("\n")
        self.note(headline, "yellow" if interrupted else "bold red")
        if details:
            self.note(details, "none")
        return 130 if interrupted else 2 if isinstance(error, InputError) else 1

    def give_up(self, error: BaseException) -> NoReturn:
        """Report from another thread, while an agent holds the main one, and end the process."""
        leave_now(self.report(error))

    def _reader_left(self, error: BaseException) -> bool:
        """Whether a bot failed only because it printed into our closed pipe."""
        if not isinstance(error.__cause__, BrokenPipeError) or not hasattr(select, "poll"):
            return False
        pipe = select.poll()
        pipe.register(1, select.POLLERR)
        return bool(pipe.poll(0))


def _send_nowhere(stream: IO[str]) -> None:
    """Python flushes once more as it exits, and would complain."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with suppress(OSError, ValueError):
        os.dup2(nowhere, stream.fileno())
    os.close(nowhere)
