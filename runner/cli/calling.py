"""How a command calls its public function, and shows what that returns."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from pitboss.runner.caller import Caller
from pitboss.runner.cli.progress import Bar
from pitboss.runner.output.screen import Screen


class Call:
    """One call of a public function, whose result is shown even if it ends early.

    Whatever is entered on `stage`, such as a progress bar, is taken down before the result.
    """

    def __init__(self, screen: Screen, format: str, show_text: Callable[[Any], None]) -> None:
        self.caller: Caller = screen.new_caller()
        self.stage = ExitStack()
        self._screen, self._format, self._show_text = screen, format, show_text

    def with_bar(self, shows_end: bool = False) -> "Call":
        bar = Bar(self._screen, shows_end)
        self.stage.enter_context(bar.until_done_or_debugged())
        self.caller.progress = bar.update
        return self

    def run(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._screen.before_report = self.show_early_end
        with self.stage:
            result = self.caller.call(function, **options)
        self._show(result)

    def show_early_end(self, error: BaseException) -> None:
        self.stage.close()
        if (partial := getattr(error, "partial", None)) is not None:
            self._show(partial)

    def _show(self, result: Any) -> None:
        if self._format == "json":
            self._screen.write_json(result.to_dict(), indent=2)
        else:
            self._show_text(result)
        self._screen.warn(*sorted(self.caller.notes))
