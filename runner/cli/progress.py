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
    """`shows_end` is for a run whose length is not known: its expected end replaces its rate."""

    def __init__(self, screen: Screen, shows_end: bool = False) -> None:
        self._shown, self._shows_end = screen.err.is_terminal, shows_end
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
        self._first: tuple[float, int] | None = None

    def update(self, rounds: int, done: float) -> None:
        if not self._shown:
            return
        text = self._words(rounds, rounds / done if done else 0)
        self._progress.start()
        self._progress.update(self._task, completed=done, description=text, refresh=True)

    def _words(self, rounds: int, end: float) -> str:
        """`end` is the rounds that the whole run is expected to have, or 0 if that is unknown."""
        now, text = time.monotonic(), f"{rounds:,} rounds"
        if self._shows_end and end:
            text = f"{rounds:,} of about {max(rounds, float(f'{end:.2g}')):,.0f} rounds"
        # Rates count from the first news, which leaves out starting workers or compiling.
        then, rounds_then = self._first = self._first or (now, rounds)
        if now - then > 0.1 and rounds > rounds_then and end:
            rate = (rounds - rounds_then) / (now - then)
            if not self._shows_end:
                text += f", {rate:,.{int(rate < 100)}f} rounds/s"
            text += f", {timedelta(seconds=round(max(0, end - rounds) / rate))} left"
        return text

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
