"""`pitboss odds`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.api.odds import Odds, work_out
from pitboss.runner.checks import Options
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.tables import bars, new_table
from pitboss.runner.hooks import Hooks


def run(options: Options, screen: Screen) -> None:
    odds = work_out(options, Hooks(give_up=screen.give_up))
    if options.format == "json":
        screen.write_json(odds.to_dict(), indent=2)
    elif odds.game == "duel":
        screen.show(*_duel(odds, screen.is_ascii))
    else:
        screen.show(*_casino(odds))


def _duel(odds: Odds, is_ascii: bool) -> list[RenderableType]:
    title = f"duel, {odds.agent} against {odds.dealer}: exact, for a fresh shoe's first round"
    table = new_table("Outcome", "Chance", numbers=1)
    for outcome, chance in (("Win", odds.win), ("Push", odds.push), ("Loss", odds.loss)):
        table.add_row(outcome, f"{chance:.5%}")
    totals = bars(odds.winning_totals or {}, "Chance", ".5%", is_ascii)
    return [Text(title, "bold"), "", table, "", totals]


def _casino(odds: Odds) -> list[RenderableType]:
    game = f"casino {odds.rules}" + ("" if odds.dealer == "house" else f", dealer {odds.dealer}")
    if odds.actions is None:
        play = odds.agent or "the best play for each exact hand"
        return [
            Text(f"{game}: exact, for a fresh shoe's first round", "bold"),
            f"With {play}: {odds.ev:+.7f} units a round ({odds.ev:+.4%})",
        ]
    table = new_table("Action", "Units won for a bet of 1", "", numbers=1)
    for action, value in odds.actions.items():
        is_best = value == max(odds.actions.values())
        table.add_row(action, f"{value:+.7f}", "best" * is_best, style="bold green" * is_best)
    return [Text(f"{game}: {odds.hand}, exact", "bold"), "", table]
