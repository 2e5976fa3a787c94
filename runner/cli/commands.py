"""The commands, other than `play` and `tournament`. Each calls its public function.

Each imports its own text only when it runs, so that no command waits for another's libraries.
"""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

import pitboss
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.cli.calling import Call
from pitboss.runner.cli.log import Log, show_failing_round
from pitboss.runner.cli.options import (
    RUN,
    TABLE,
    check_watch,
    command,
    game_argument,
    spec_argument,
)
from pitboss.runner.cli.progress import busy
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError


class _ManyTables(Call):
    """For `simulate` and `compare`. `watch` may give the caller an observer once play begins."""

    def __init__(
        self, screen: Screen, format: str, watch: Callable[[TableConfig, range], None], grows: bool
    ) -> None:
        super().__init__(screen, format, self._show_report)
        self._config: TableConfig | None = None
        show_notes = self.caller.start

        def start(config: TableConfig, tables: range) -> None:
            self._config = config
            show_notes(config, tables)
            watch(config, tables)
            if self.caller.observe is None:
                self.with_bar(shows_end=grows)

        self.caller.start = start

    def show_early_end(self, error: BaseException) -> None:
        super().show_early_end(error)
        if self._config and not isinstance(self.caller.observe, Log):
            show_failing_round(self._screen, error, self._config.game)

    def _show_report(self, report: Any) -> None:
        from pitboss.runner.simulation.text import report_lines

        if isinstance(self.caller.observe, Log):
            self._screen.show("")
        self._screen.show(*report_lines(report, self._screen.is_ascii))


@command(
    game_argument(),
    options=f"{RUN} watch pace log record",
    data="json",
    example="pitboss simulate casino --agent hilo --rounds 1e7 --engine compiled",
)
def simulate(
    screen: Screen, format: str, log: str | None, watch: bool, pace: str | None, **options: Any
) -> None:
    """Run many tables and report statistics. GAME is showdown, duel, casino or FILE.py."""
    from pitboss.runner.simulation.parallel.placement import MAX_WORKERS, NO_LIVE_AGENTS

    check_watch(watch, pace, log, format)
    if options["engine"] == "compiled":
        refuse(NO_LIVE_AGENTS, log=log, watch=watch or None)
    if options["scheduler"] is not None:
        refuse("to a cluster (--scheduler)", log=log, watch=watch or None)
    if format == "json":
        refuse("beside --format json", log=log)
    if watch and count_of(options["workers"], "--workers", MAX_WORKERS) != 1:
        refuse("beside --watch, which plays in one process", workers=options["workers"])
    if (log or watch) and options["workers"] is None:
        options["workers"] = 1

    def follow(config: TableConfig, tables: range) -> None:
        caller, digits = call.caller, len(str(len(tables)))
        if log:
            caller.observe = Log(screen, config.game, log, lambda n, _: f"[table {n:{digits}}]")
        if watch:
            from pitboss.runner.cli.watch.audience import ManyTables

            view = ManyTables(screen, config, pace)
            caller.observe, caller.audience, caller.progress = view.observe, view, view.progress
            call.stage.enter_context(view.stage.shown())

    call = _ManyTables(screen, format, follow, grows=options["within"] is not None)
    call.run(pitboss.simulate, options)


@command(
    game_argument(),
    options=f"{RUN} table shoe against seat",
    data="json",
    example="pitboss compare duel --agent stand-on:16 --agent bots.py:careful",
    seat="the seat that the rivals take in turn (default 1)",
)
def compare(screen: Screen, format: str, **options: Any) -> None:
    """Play rivals on the same cards. GAME is showdown, duel, casino or FILE.py."""

    def follow(config: TableConfig, _tables: range) -> None:
        if (options["table"] or options["shoe"]) and format == "text":
            call.caller.observe = Log(
                screen, config.game, "messages", lambda _, rival: f"[rival {rival + 1}]"
            )

    call = _ManyTables(screen, format, follow, grows=options["within"] is not None)
    call.run(pitboss.compare, options)


@command(
    game_argument(metavar="GAME|FILE"),
    options=f"{TABLE} decisions rounds concurrency counting system seat against save",
    data="json",
    example="pitboss grade casino --agent bot.py --decisions 200 --save run.jsonl",
    agents="the bot to grade",
    against="showdown's rivals, in order; the last fills the rest (default stand-on:17)",
    players="the seats; in casino the others play basic",
    rounds="in place of --decisions, the rounds to play",
    concurrency="rounds in play at once, for a bot that waits (default 1)",
    save="also write the game to a new FILE.jsonl, round by round",
)
def grade(screen: Screen, format: str, agents: tuple[str, ...], **options: Any) -> None:
    """Price a bot's mistakes. GAME is showdown, duel or casino, and FILE is a saved game."""
    from pitboss.runner.grading.text import grade_lines

    if len(agents) > 1:
        raise InputError("grade takes one --agent. To set several side by side, use compare.")
    call = Call(screen, format, lambda result: screen.show(*grade_lines(result)))
    call.with_bar().run(pitboss.grade, options | {"agent": agents[0] if agents else None})


@command(
    game_argument(),
    options="players agent dealer rules hand upcard seen",
    data="json",
    example='pitboss odds casino --hand "10 6" --upcard 10',
    players="showdown: 2 to 4 (default 3)",
    agents="the strategy; in showdown, repeat it to fill seats in order",
)
def odds(screen: Screen, format: str, **options: Any) -> None:
    """Work out exact probabilities. GAME is showdown, duel or casino."""
    from pitboss.runner.exact.text import odds_lines

    call = Call(screen, format, lambda result: screen.show(*odds_lines(result, screen.is_ascii)))
    call.run(pitboss.odds, options)


@command(
    spec_argument("agent"),
    options="game rules plot",
    data="csv",
    example='pitboss chart basic --rules "2D H17"',
)
def chart(screen: Screen, format: str, **options: Any) -> None:
    """Show a strategy or a counter as a chart. AGENT is a SPEC."""
    from pitboss.runner.exact.text import chart_csv, chart_lines

    def show(result: Any) -> None:
        screen.write(chart_csv(result)) if format == "csv" else screen.show(*chart_lines(result))

    Call(screen, format, show).run(pitboss.chart, options)


@command(
    spec_argument("counter"),
    options="rules limits penetration top save",
    data="json",
    example='pitboss indices zen --rules "2D H17" --top 20 --save zen.toml',
)
def indices(screen: Screen, format: str, **options: Any) -> None:
    """Derive a count's index plays. COUNTER is a SPEC."""
    from pitboss.runner.counting.text import indices_lines

    call = Call(screen, format, lambda result: screen.show(*indices_lines(result)))
    call.stage.enter_context(busy(screen, "Working out the odds"))
    call.run(pitboss.indices, options)


@command(
    spec_argument("counter"),
    options="players rules limits seed penetration rounds engine workers "
    "spread sit-out hands leave unit risk kelly chip bankroll per-hour hours save plot",
    data="json",
    example='pitboss bets hilo --rules "H17 LS" --spread 1-12 --bankroll 20000 --risk 5%',
    players="seats at the table, up to 7 (default: --hands); the others play basic",
    limits="the least and most bet, in units and not money (default 0-10000)",
    rounds="rounds to measure (default: until SCORE is within 5%, for up to about 15 seconds)",
    engine="default: compiled, if it is installed",
    bankroll="also report the risk of losing this much, here in money and not units",
)
def bets(screen: Screen, format: str, **options: Any) -> None:
    """Find a counter's best bets, in money. COUNTER is a SPEC."""
    from pitboss.runner.counting.text import bets_lines

    if click.get_current_context().get_parameter_source("engine") is ParameterSource.DEFAULT:
        options["engine"] = None
    call = Call(screen, format, lambda result: screen.show(*bets_lines(result)))
    call.with_bar().run(pitboss.bets, options)
