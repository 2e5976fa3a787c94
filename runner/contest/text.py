"""A tournament's standings, while it runs and at its end."""

import sys
import textwrap
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from pitboss.runner.contest.reports import (
    Standing,
    Tournament,
    is_share,
    ranks,
    score_words,
    terms_words,
    title,
)
from pitboss.runner.output.screen import Screen
from pitboss.runner.output.tables import new_table, shown
from pitboss.table.records import printable

_WIDTH = 80
_NAME_WIDTH = 28


def show_standings(screen: Screen, result: Tournament) -> None:
    width = _WIDTH if screen.out.is_terminal else sys.maxsize
    screen.show(*_ranking(screen, result))
    if result.disqualified:
        screen.show("", Text("Disqualified:", "bold red"))
    for out in result.disqualified:
        screen.show(_wrapped(f"{out.agent} {out.reason}", width))
        if out.details:
            screen.show(Text(textwrap.indent(out.details, "    "), "dim"))
        screen.write(printable(f"    {out.replay}"))  # unbroken, so that it can be copied
    if result.passed_over:
        screen.show("", Text("Passed over:", "bold yellow"))
        screen.show(*(_wrapped(f"{it.agent}: {it.reason}", width) for it in result.passed_over))
    if result.unfinished:
        screen.show("", Text("Unfinished, with no standing yet:", "bold yellow"))
        screen.show(_wrapped(", ".join(result.unfinished), width))


def _ranking(screen: Screen, result: Tournament) -> Iterator[RenderableType]:
    yield Text(title(result), "bold" if result.complete else "bold yellow")
    if result.standings:
        yield Text(f"The score is {score_words(result)}.\n{terms_words(result)}", "dim")
        yield ""
        yield _table(screen, result, result.standings)
    if any(standing.tied_with for standing in result.standings):
        yield Text("\nA range holds the ranks that are too close to call.", "dim")


def _table(
    screen: Screen, result: Tournament, standings: list[Standing], is_live: bool = False
) -> Table:
    """The live table gives each entrant one line, and so does one that goes to a pipe."""
    table = new_table("Rank", "Entrant", "Rounds", "Score", "95% interval", numbers=4)
    rank, name, *figures = table.columns
    rank.justify, name.justify = "right", "left"
    for column in (rank, *figures):
        column.no_wrap = True
    for standing in standings:
        score = shown(standing.score, is_share(result), "" if is_share(result) else "+")
        agent = printable(standing.agent)  # before its width is measured
        if is_live and len(agent) > _NAME_WIDTH:
            agent = f"...{agent[3 - _NAME_WIDTH :]}"
        place = ranks(standing, "-") if screen.is_ascii else ranks(standing)
        style = "bold" if standing.rank == 1 else ""
        table.add_row(place, Text(agent), f"{standing.rounds:,}", *score, style=style)
    return table


def _wrapped(text: str, width: int) -> Text:
    wrapper = textwrap.TextWrapper(
        width, "  ", "    ", break_long_words=False, break_on_hyphens=False
    )
    return Text(wrapper.fill(text))


class LiveStandings:
    """As many of the leaders as fit, above a progress bar."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._live = Live(
            console=screen.err,
            auto_refresh=False,
            transient=True,
            redirect_stdout=screen.out.is_terminal,
        )

    def update(self, result: Tournament, done: float) -> None:
        leaders = result.standings[: max(1, self._screen.err.height - 6)]
        out = f", {len(result.disqualified)} disqualified" if result.disqualified else ""
        bar = Table.grid(padding=(0, 1))
        bar.add_row(ProgressBar(1, done, 20), f"{done:.0%}{out}")
        self._live.start()
        parts: list[RenderableType] = (
            [_table(self._screen, result, leaders, is_live=True), ""] if leaders else []
        )
        self._live.update(Group(*parts, bar), refresh=True)

    def remove(self) -> None:
        self._live.stop()
