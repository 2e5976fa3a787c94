"""The report of `bets`."""

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.runner.cli.display.tables import lopsided, new_table, shown
from pitboss.runner.cli.display.words import amount
from pitboss.runner.results.bets import Bets, verdict
from pitboss.runner.results.reports import counted
from pitboss.runner.results.risk import USUAL_RISK
from pitboss.table.money import Limits


def bets_lines(result: Bets) -> list[RenderableType]:
    bets = f"the best bets of {result.spread}" if result.spread else "its own bets"
    game = [f"penetration {result.penetration:g}", counted(result.players, "player")]
    game += [f"limits {result.limits}"] * (result.limits != Limits())
    run = f"{counted(result.rounds, 'round')} with luck removed, seed {result.seed}"
    return [
        Text(f"{result.agent}, with {bets}", "bold"),
        Text(f"{result.rules}, {', '.join(game)}\n{run}, {result.engine} engine", "dim"),
        "",
        _by_count(result),
        "",
        _in_all(result),
        "",
        Text(verdict(result), "bold green" if (result.ev.low or 0) > 0 else "bold red"),
    ]


def _by_count(result: Bets) -> Table:
    counts = result.reported_counts
    headers = ("Share", "Edge", "95% interval", "Deviation", "Bet", "Money")
    table = new_table(counts.title, *headers, numbers=6)
    for at in result.counts:
        edge = shown(at.edge, percent=True, sign="+")
        bet = (f"{at.bet:,}", amount(at.bet * result.unit))
        table.add_row(counts.label(at.count), f"{at.share:.2%}", *edge, f"{at.sd:.2f}", *bet)
    return table


def _in_all(result: Bets) -> Table:
    table = new_table("", "Estimate", "95% interval", "Unit", numbers=2)
    if result.played < 1:
        table.add_row("Rounds played", f"{result.played:.2%}", "", "have a bet")
    table.add_row("Average bet", f"{result.average_bet:,.2f}", "", "units a round")
    table.add_row("Win", *shown(result.ev, sign="+"), "units a round")
    table.add_row("  deviation", f"{result.sd:,.3f}", "", "units a round")
    an_hour = f"in {amount(result.per_hour)} rounds"
    table.add_row("Win an hour", *lopsided(result.hourly, "+,.2f"), an_hour, style="bold")
    table.add_row("  deviation", f"{result.hourly_sd:,.2f}", "", an_hour)
    for name, estimate, form, unit in (
        ("N0", result.n0, ",.0f", "rounds"),
        ("SCORE", result.score, ",.1f", "1,000,000 / N0"),
        ("Risk of ruin", result.risk_of_ruin, ".2%", f"of {amount(result.bankroll or 0)}"),
        ("  on the trip", result.trip_ruin, ".2%", f"in {amount(result.hours or 0)} hours"),
        ("Bankroll needed", result.bankroll_needed, ",.0f", f"for a {USUAL_RISK:.0%} risk"),
    ):
        if estimate:
            table.add_row(name, *lopsided(estimate, form), unit)
    return table
