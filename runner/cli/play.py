"""`pitboss play`."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pitboss
from pitboss.runner.checks import refuse
from pitboss.runner.cli.log import Log
from pitboss.runner.cli.options import TABLE, check_watch, command, game_argument
from pitboss.runner.grading.saved_lines import saved_record
from pitboss.runner.output.rounds import Summary
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation.inputs import rules_of
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.messages import Ending, Message, RoundEnded
from pitboss.table.onlooker import may_see

if TYPE_CHECKING:
    from pitboss.runner.cli.watch.audience import OneTable
    from pitboss.runner.grading.coach import Coaches


@command(
    game_argument(default="showdown"),
    options=f"{TABLE} cards table shoe rounds coach counting system watch pace log",
    data="jsonl",
    example="pitboss play casino --agent human --coach --watch",
    rounds="rounds to play (default: one shoe)",
    counting="with --coach, value each decision on all the cards seen since the shuffle",
    system="with --coach, grade plays and bets by this counter's; implies --counting",
)
def play(
    screen: Screen,
    format: str,
    log: str | None,
    coach: bool,
    counting: bool,
    system: str | None,
    watch: bool,
    pace: str | None,
    **options: Any,
) -> None:
    """Watch one table. GAME is showdown, which is the default, duel, or one of these.

    \b
    casino   1 to 7 players bet against the house, and may double, split,
             insure or surrender, as --rules allow.
    FILE.py  A game of your own, which extends pitboss.Game.
    """
    check_watch(watch, pace, log, format)
    if not coach:
        refuse("without --coach", counting=counting or None, system=system)
    elif not options["agents"]:
        options["agents"] = ["human"]
    if system and options["game"] == "casino" and options["rules"] is None:
        options["rules"] = rules_of([*options["agents"], system])
    level = log or ("results" if coach and format == "text" else "messages")
    shown = _ShownTable(screen, format, level)

    def start(config: TableConfig, tables: range) -> None:
        shown.open(config)
        if watch:
            shown.watch(tables[0], pace)
        if coach:
            shown.coach(counting, system)
        screen.warn(*sorted(caller.notes))
        screen.note(f"Seed: {config.seed}")
        caller.observe, caller.audience = shown.observe, shown.view
        if view := shown.view:
            stage.callback(lambda: screen.show(view.last_picture()))
            stage.enter_context(view.stage.shown())

    caller = replace(screen.new_caller(), start=start)
    screen.before_report = lambda _error: shown.show_coaching()
    with ExitStack() as stage:
        result = caller.call(pitboss.play, **options)
    screen.warn(*sorted(caller.notes))
    shown.show_summary(result.seconds)
    shown.show_coaching()


class _ShownTable:
    """Shows one table as a log, as JSON lines or as a picture, with any coaching.

    The picture and the coach are imported only when they are wanted, to keep the start quick.
    """

    def __init__(self, screen: Screen, format: str, level: str) -> None:
        self.view: OneTable | None = None
        self._coaches: Coaches | None = None
        self._screen, self._format, self._level = screen, format, level
        self._summary = Summary()

    def open(self, config: TableConfig) -> None:
        self._config = config
        self._log = Log(self._screen, config.game, self._level)
        # A built-in game asks nobody anything that the others may not know.
        self._onlookers = [] if config.game.is_built_in else config.people

    def watch(self, table: int, pace: str | None) -> None:
        from pitboss.runner.cli.watch.audience import OneTable

        self.view = OneTable(self._screen, self._config, pace, table)
        self._give_people(prompter=self.view)

    def coach(self, counting: bool, system: str | None) -> None:
        from pitboss.runner.grading.coach import Coaches

        tell = self.view.say if self.view else self._screen.tell
        self._coaches = Coaches(self._config, counting, system, tell)
        self._give_people(asides=self._coaches.asides)

    def observe(self, table: int, rival: int, message: Message) -> None:
        if not may_see(self._onlookers, message):
            return
        if isinstance(message, RoundEnded):
            self._summary.add(message)
        if self.view:
            self.view.observe(table, rival, message)
        elif self._format == "text":
            self._log(table, rival, message)
        elif self._level == "messages" or isinstance(message, Ending):
            self._screen.write_json(saved_record(self._config, table, message))
        if self._coaches:
            self._coaches.follow(message)

    def show_summary(self, seconds: float) -> None:
        if self._format == "text":
            self._screen.show(*self._summary.lines(self._config.game, seconds))

    def show_coaching(self) -> None:
        for line in self._coaches.summary() if self._coaches else ():
            self._screen.show(line) if self._format == "text" else self._screen.err.print(line)

    def _give_people(self, **arguments: object) -> None:
        (lineup,) = self._config.lineups
        for seat in self._config.people:
            lineup[seat] = replace(lineup[seat], build=partial(lineup[seat].build, **arguments))
