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
    close_calls,
    is_share,
    score_words,
    title,
)
from pitboss.runner.output.screen import Screen
from pitboss.runner.output.tables import new_table, shown
from pitboss.table.records import printable

_WIDTH = 80
_NAME_WIDTH = 32


def show_standings(screen: Screen, result: Tournament) -> None:
    width = _WIDTH if screen.out.is_terminal else sys.maxsize
    screen.show(*_ranking(result, width))
    if result.disqualified:
        screen.show("", Text("Disqualified:", "bold red"))
    for out in result.disqualified:
        screen.show(_wrapped(f"{out.agent} {out.reason}", width))
        if out.details:
            screen.show(Text(textwrap.indent(out.details, "    "), "dim"))
        screen.write(printable(f"    {out.replay}"))  # unbroken, so that it can be copied
    if result.unfinished:
        screen.show("", Text("Unfinished, with no standing yet:", "bold yellow"))
        screen.show(_wrapped(", ".join(result.unfinished), width))


def _ranking(result: Tournament, width: int) -> Iterator[RenderableType]:
    yield Text(title(result), "bold" if result.complete else "bold yellow")
    if result.standings:
        limits = f" The limits are {result.limits}." if result.limits else ""
        yield Text(f"The score is {score_words(result)}.{limits}", "dim")
        yield ""
        yield _table(result, result.standings)
    if calls := list(close_calls(result.standings)):
        yield Text("\nToo close to call:", "bold yellow")
        yield from (_wrapped(call, width) for call in calls)
    elif len(result.standings) > 1:
        yield Text("\nNo place is too close to call.", "bold green")


def _table(result: Tournament, standings: list[Standing], one_line: bool = False) -> Table:
    table = new_table("Rank", "Entrant", "Rounds", "Score", "95% interval", numbers=4)
    rank, name, *_ = table.columns
    rank.justify, name.justify, name.max_width = "right", "left", _NAME_WIDTH
    for standing in standings:
        score = shown(standing.score, is_share(result), "" if is_share(result) else "+")
        agent = standing.agent
        if one_line and len(agent) > _NAME_WIDTH:
            agent = f"...{agent[3 - _NAME_WIDTH :]}"
        style = "bold" if standing.rank == 1 else ""
        table.add_row(str(standing.rank), Text(agent), f"{standing.rounds:,}", *score, style=style)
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
            [_table(result, leaders, one_line=True), ""] if leaders else []
        )
        self._live.update(Group(*parts, bar), refresh=True)

    def remove(self) -> None:
        self._live.stop()
