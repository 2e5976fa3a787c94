"""The terminal's second screen, kept drawn by a thread so that it follows a resize."""

import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from tempfile import TemporaryFile

from rich.control import Control
from rich.text import Text

from pitboss.runner.cli.watch.drawing import Lines, fitted
from pitboss.runner.machine import start_thread
from pitboss.runner.output.screen import Screen
from pitboss.table.errors import InputError

_FRAME_SECONDS = 0.05


class Stage:
    """`draw` gives the lines for a width and a height. Change what it reads only in `changing`."""

    def __init__(self, screen: Screen, draw: Callable[[int, int], Lines]) -> None:
        self._screen, self._console, self._draw = screen, screen.out, draw
        if not screen.out.file.isatty() or screen.out.is_dumb_terminal:
            raise InputError(
                "--watch draws on a terminal, and this output is not one. To follow the game in a "
                "pipe or a file, use --log messages or --log results."
            )
        self.prompt = ""
        self._lock = threading.RLock()
        self._drawn_at: tuple[int, int] | None = None
        self._is_closed = threading.Event()
        self._printed = TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115

    @property
    def size(self) -> tuple[int, int]:
        """Without the last line, which must stay free or Enter would scroll the screen."""
        width, height = self._console.size
        return width, max(1, height - 1)

    @contextmanager
    def shown(self) -> Iterator[None]:
        """What bots print meanwhile would spoil the picture, so it is held until the end."""
        with self._printed, ExitStack() as stack:
            stack.callback(self.close)
            self._screen.leave_stage = self.close
            stack.enter_context(redirect_stdout(self._printed))
            if self._screen.err.is_terminal:
                stack.enter_context(redirect_stderr(self._printed))
            if hasattr(signal, "SIGTSTP") and threading.current_thread() is threading.main_thread():
                stack.callback(signal.signal, signal.SIGTSTP, signal.getsignal(signal.SIGTSTP))
                signal.signal(signal.SIGTSTP, self._suspend)
            self._take_screen(True)
            start_thread(self._keep_drawn, name="stage")
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            self._drawn_at = None
            yield

    def refresh(self) -> None:
        with self._lock:
            if self._is_closed.is_set() or self._drawn_at == (size := self.size):
                return
            width, height = self._drawn_at = size
            prompt = [*Text(self.prompt).wrap(self._console, width - 4)] if self.prompt else []
            lines = [*self._draw(width, height - len(prompt))[: height - len(prompt)], *prompt]
            column = len(lines[-1].plain.rstrip()) + 1 if prompt else 0
            cursor = Control.move_to(column, len(lines) - 1)
            lines += [Text()] * (height + 1 - len(lines))
            with self._console:  # one write, so nothing flickers
                self._console.control(Control.show_cursor(False), Control.home())
                self._console.print(self.page(lines), end="")
                self._console.control(cursor, Control.show_cursor(bool(prompt)))

    def page(self, lines: Lines) -> Text:
        width = self._console.width
        return Text("\n").join(fitted(line, width, self._screen.is_ascii) for line in lines)

    def close(self) -> None:
        with self._lock:
            if not self._is_closed.is_set():
                self._is_closed.set()
                self._take_screen(False)
                self._printed.seek(0)
                shutil.copyfileobj(self._printed, self._console.file)

    def _take_screen(self, taken: bool) -> None:
        self._console.set_alt_screen(taken)
        self._console.show_cursor(not taken)

    def _suspend(self, number: int, _frame: object) -> None:
        """Ctrl-Z gives the shell its screen back, until `fg`."""
        with self.changing():
            self._take_screen(False)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
            signal.signal(number, self._suspend)
            self._take_screen(True)

    def _keep_drawn(self) -> None:
        with suppress(OSError):  # the terminal is gone, as the run's next write will find
            while not self._is_closed.wait(_FRAME_SECONDS):
                self.refresh()
