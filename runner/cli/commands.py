"""The commands, other than `play`."""

from typing import Any

import click
from click.core import ParameterSource

from pitboss.runner.checks import count_of, refuse
from pitboss.runner.cli.log import Log
from pitboss.runner.cli.options import (
    RUN,
    TABLE,
    check_watch,
    command,
    game_argument,
    spec_argument,
    take_seating,
)
from pitboss.runner.cli.progress import busy, follow, watching
from pitboss.runner.contest.reports import Tournament
from pitboss.runner.contest.text import LiveStandings, show_standings
from pitboss.runner.contest.tournament import ContestOptions, plan_tournament
from pitboss.runner.counting.bets import BetsOptions, study
from pitboss.runner.counting.indices import indices as derive
from pitboss.runner.counting.text import bets_lines, indices_lines
from pitboss.runner.exact.chart import plan_chart
from pitboss.runner.exact.odds import work_out as find_odds
from pitboss.runner.exact.text import UPCARDS, chart_lines, odds_lines
from pitboss.runner.grading.grade import GradeOptions, work_out
from pitboss.runner.grading.reports import Grade
from pitboss.runner.grading.text import grade_lines
from pitboss.runner.output.files import draw
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.inputs import Rivalry
from pitboss.runner.simulation.simulate import MAX_WORKERS, NO_LIVE_AGENTS, RunOptions, plan_run
from pitboss.table.errors import InputError
from pitboss.table.games.casino import Casino


@command(
    game_argument(),
    options=f"{RUN} watch pace log",
    data="json",
    example="pitboss simulate casino --agent hilo --rounds 1e7 --engine compiled",
)
def simulate(
    screen: Screen, format: str, log: str | None, watch: bool, pace: str | None, **options: Any
) -> None:
    """Run many tables and report statistics. GAME is showdown, duel, casino or FILE.py."""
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
    run, show, view = plan_run(take_seating(options), RunOptions(**options)), None, None
    if log:
        game, digits = run.job.config.game, len(str(len(run.job.tables)))
        show = Log(screen, game, log, lambda table, _: f"[table {table:{digits}}]")
    if watch:
        from pitboss.runner.cli.watch.audience import ManyTables

        view = ManyTables(screen, run.job.config, pace).following
    follow(run, screen, format, show, view)


@command(
    game_argument(),
    options=f"{RUN} table shoe against seat",
    data="json",
    example="pitboss compare duel --agent stand-on:16 --agent bots.py:careful",
    seat="the seat that the rivals take in turn (default 1)",
)
def compare(
    screen: Screen, format: str, seat: str | None, against: tuple[str, ...], **options: Any
) -> None:
    """Play rivals on the same cards. GAME is showdown, duel, casino or FILE.py."""
    run, show = plan_run(take_seating(options), RunOptions(**options), Rivalry(seat, against)), None
    if (options["table"] or options["shoe"]) and format == "text":
        game = run.job.config.game
        show = Log(screen, game, "messages", lambda _, rival: f"[rival {rival + 1}]")
    follow(run, screen, format, show)


@command(
    game_argument(metavar="GAME|FILE"),
    options=f"{TABLE} decisions rounds concurrency counting system seat save",
    data="json",
    example="pitboss grade casino --agent bot.py --decisions 200 --save run.jsonl",
    agents="the bot to grade",
    players="the seats; the others stand on 17 in showdown, and play basic in casino",
    rounds="in place of --decisions, the rounds to play",
    concurrency="rounds in play at once, for a bot that waits (default 1)",
    save="also write the game to a new FILE.jsonl, round by round",
)
def grade(screen: Screen, format: str, **options: Any) -> None:
    """Price a bot's mistakes. GAME is showdown, duel or casino, and FILE is a saved game."""
    if len(options["agents"]) > 1:
        raise InputError("grade takes one --agent. To set several side by side, use compare.")

    def show(result: Grade | None) -> None:
        if result and format == "json":
            screen.write_json(result.to_dict(), indent=2)
        elif result:
            screen.show(*grade_lines(result))
        screen.warn(*result.notes if result else ())

    screen.before_report = lambda error: show(getattr(error, "partial", None))
    with watching(screen) as hooks:
        result = work_out(take_seating(options), GradeOptions(**options), hooks)
    show(result)


@command(
    game_argument(),
    spec_argument("entries", nargs=-1, required=True, metavar="ENTRY..."),
    options="players dealer rules limits timeout seed penetration backend rounds workers "
    "concurrency budget plot report",
    data="json",
    example="pitboss tournament showdown examples/contest random",
    players="showdown: 2 to 6 at a table (default 3, or 2 if there are two)",
    limits="casino's least and most bet (default 1-100)",
    rounds="rounds for each entrant (default 20,000)",
    workers="the most tables in play at once (default 8)",
    concurrency="the same as --workers",
)
def tournament(screen: Screen, format: str, **options: Any) -> None:
    """Rank bots. GAME is showdown, duel, casino or FILE.py. An ENTRY is a SPEC or a folder."""
    plan = plan_tournament(take_seating(options), ContestOptions(**options))
    live = LiveStandings(screen)

    def show(result: Tournament | None) -> None:
        live.remove()
        try:
            plan.write_report(result)
        finally:  # neither may cost the other
            print_out(result)

    def print_out(result: Tournament | None) -> None:
        if result and format == "json":
            screen.write_json(result.to_dict(), indent=2)
        elif result:
            show_standings(screen, result)
        screen.warn(*result.notes if result else ())

    screen.before_report = lambda error: show(getattr(error, "partial", None))
    screen.warn(*plan.notes)
    try:
        result = plan.play(live.update if screen.err.is_terminal else None, screen.give_up)
    finally:
        live.remove()
    try:
        show(result)
    finally:  # a closed pipe must not cost the picture
        screen.warn(draw(result, options["plot"]))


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
    result = find_odds(take_seating(options), **options, give_up=screen.give_up)
    screen.warn(*result.notes or ())
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*odds_lines(result, screen.is_ascii))


@command(
    spec_argument("agent"),
    options="game rules plot",
    data="csv",
    example='pitboss chart basic --rules "2D H17"',
)
def chart(
    screen: Screen, format: str, agent: str, game: str, rules: str | None, plot: str | None
) -> None:
    """Show a strategy or a counter as a chart. AGENT is a SPEC."""
    charting = plan_chart(agent, game, rules, plot, screen.give_up)
    for note in charting.notes:
        screen.note(f"Note: {note}")
    is_csv = format == "csv"
    report = None if is_csv and plot is None else charting.report()
    try:
        if report is None or is_csv:
            cells = report.cells if report else charting.cells()
            rows = [[hand, *codes.values()] for hand, codes in cells.items()]
            screen.write("\n".join(",".join(row) for row in [["hand", *UPCARDS], *rows]))
        else:
            screen.show(*chart_lines(report))
    finally:  # a closed pipe must not cost the picture
        screen.warn(draw(report, plot))


@command(
    spec_argument("counter"),
    options="rules limits penetration top save",
    data="json",
    example='pitboss indices zen --rules "2D H17" --top 20 --save zen.toml',
)
def indices(screen: Screen, format: str, **options: Any) -> None:
    """Derive a count's index plays. COUNTER is a SPEC."""
    with busy(screen, "Working out the odds"):
        result = derive(**options)
    screen.warn(*result.notes)
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*indices_lines(result))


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
def bets(screen: Screen, format: str, counter: str, **options: Any) -> None:
    """Find a counter's best bets, in money. COUNTER is a SPEC."""
    if click.get_current_context().get_parameter_source("engine") is ParameterSource.DEFAULT:
        options["engine"] = None
    options["game"] = Casino.name
    seating = take_seating(options)
    with watching(screen) as hooks:
        result = study(counter, seating, BetsOptions(**options), hooks)
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*bets_lines(result))
    screen.warn(*result.notes)
