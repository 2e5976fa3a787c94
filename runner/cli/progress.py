"""What `simulate` and `compare` share: following a run, and showing it even if it ends early."""

import inspect
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import timedelta

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from pitboss.runner.caller import Hooks, TableObserver
from pitboss.runner.checks import install_hint, is_installed
from pitboss.runner.cli.log import traffic_line
from pitboss.runner.output.files import draw
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.compiled.limits import refuse_uncompilable
from pitboss.runner.simulation.reports import Report
from pitboss.runner.simulation.simulate import Run
from pitboss.runner.simulation.text import report_lines
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError

# About half a minute of one worker's time on the agent table.
_HANDS_IN_A_LONG_RUN = 500_000
# Draws a run while it lasts, through the hooks that it gives in place of these.
View = Callable[[Hooks], AbstractContextManager[Hooks]]


def follow(
    run: Run, screen: Screen, format: str, log: TableObserver | None, view: View | None = None
) -> None:
    bar = _Bar(screen, shown=screen.err.is_terminal and not (log or view))

    def show(report: Report | None) -> None:
        bar.remove()
        if report and format == "json":
            screen.write_json(report.to_dict(), indent=2)
        elif report:
            screen.show(*([""] if log else []), *report_lines(report, screen.is_ascii))
        screen.warn(*report.notes if report else ())

    def show_early_end(error: BaseException) -> None:
        show(getattr(error, "partial", None))
        if isinstance(error, AgentError) and error.messages and log is None:
            screen.note("The failing round:")
            for message in error.messages:
                line = traffic_line(message, run.job.config.game, screen.arrow)
                screen.err.print(line, soft_wrap=True)

    screen.before_report = show_early_end
    screen.warn(run.warning)
    if not (log or view):
        _suggest_compiling(run, screen)
    hooks = Hooks(log, screen.give_up, bar.update, screen.warn)
    with bar.until_done_or_debugged(), (view or nullcontext)(hooks) as hooks:
        report = run.play(hooks)
    try:
        show(report)
    finally:  # a closed pipe must not cost the picture
        screen.warn(draw(report, run.plot))


def busy(screen: Screen, text: str) -> Progress:
    """A bar that only moves, for work of a few seconds that has no steps to count."""
    shown = screen.err.is_terminal
    columns = (BarColumn(20), TextColumn(text))
    bar = Progress(
        *columns, console=screen.err, transient=True, redirect_stdout=False, disable=not shown
    )
    bar.add_task("", total=None)
    return bar


@contextmanager
def watching(screen: Screen) -> Iterator[Hooks]:
    """For work that is made of runs, and shows nothing if it ends early."""
    bar = _Bar(screen, shown=screen.err.is_terminal)
    with bar.until_done_or_debugged():
        yield Hooks(None, screen.give_up, bar.update, screen.warn)


def _suggest_compiling(run: Run, screen: Screen) -> None:
    is_long = run.job.expected_hands >= _HANDS_IN_A_LONG_RUN * run.placement.workers_for(run.job)
    if run.placement.compiled or not is_long:
        return
    with suppress(InputError):
        refuse_uncompilable(run.job.config)
        install = "" if is_installed("numba") else f" It needs numba. {install_hint('fast')}"
        screen.note(
            "This is a long run, and its agents can be compiled: --engine compiled gives the same "
            f"results hundreds of times faster.{install}"
        )


class _Bar:
    def __init__(self, screen: Screen, shown: bool) -> None:
        self._shown = shown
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
