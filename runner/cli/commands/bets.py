"""`pitboss bets`."""

from typing import Any

import click
from click.core import ParameterSource

from pitboss.runner.api.bets import BetsOptions, study
from pitboss.runner.cli.commands.options import command, spec_argument, take_seating
from pitboss.runner.cli.display.bets import bets_lines
from pitboss.runner.cli.display.progress import watching
from pitboss.runner.cli.display.screen import Screen
from pitboss.table.games.casino import Casino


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
