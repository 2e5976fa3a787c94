"""The progress bars."""

import inspect
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from pitboss.runner.output.screen import Screen


def busy(screen: Screen, text: str) -> Progress:
    """A bar that only moves, for work of a few seconds that has no steps to count."""
    shown = screen.err.is_terminal
    columns = (BarColumn(20), TextColumn(text))
    bar = Progress(
        *columns, console=screen.err, transient=True, redirect_stdout=False, disable=not shown
    )
    bar.add_task("", total=None)
    return bar


class Bar:
    def __init__(self, screen: Screen) -> None:
        self._shown = screen.err.is_terminal
        self._progress = Progress(
            BarColumn(20),
            TaskProgressColumn(),
            TextColumn("{task.description}"),
            console=screen.err,
            auto_refresh=False,
            transient=True,
            redirect_stdout=screen.out.is_terminal,
        )
        self._task = self._progress.add_task("", total=1)
        self._first: tuple[float, int, float] | None = None

    def update(self, rounds: int, done: float) -> None:
        if not self._shown:
            return
        now, text = time.monotonic(), f"{rounds:,} rounds"
        # Rates count from the first news, which leaves out starting workers or compiling.
        self._first = self._first or (now, rounds, done)
        then, rounds_then, done_then = self._first
        if now - then > 0.1 and done > done_then:
            left = timedelta(seconds=round((1 - done) * (now - then) / (done - done_then)))
            rate = (rounds - rounds_then) / (now - then)
            text += f", {rate:,.{int(rate < 100)}f} rounds/s, {left} left"
        self._progress.start()
        self._progress.update(self._task, completed=done, description=text, refresh=True)

    @contextmanager
    def until_done_or_debugged(self) -> Iterator[None]:
        debugger = sys.breakpointhook

        def make_way(*arguments: object, **options: object) -> None:
            import pdb

            self.remove()
            here = inspect.currentframe()
            pdb.Pdb().set_trace(here and here.f_back)

        if self._shown and debugger is sys.__breakpointhook__ and not os.getenv("PYTHONBREAKPOINT"):
            sys.breakpointhook = make_way
        try:
            yield
        finally:
            sys.breakpointhook = debugger
            self.remove()

    def remove(self) -> None:
        self._shown = False
        if self._progress.live.is_started:
            self._progress.stop()
