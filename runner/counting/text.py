"""The reports of `indices` and `bets`."""

import textwrap
from itertools import accumulate, groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.agents.counting.defaults import playbook_for
from pitboss.agents.counting.plays import COUNTS
from pitboss.runner.counting.reports import Bets, Indices, assumptions, verdict
from pitboss.runner.counting.risk import percent
from pitboss.runner.output.results import counted
from pitboss.runner.output.rounds import amount, measure
from pitboss.runner.output.tables import figure, lopsided, new_table, shown
from pitboss.table.cards import value_name
from pitboss.table.money import Limits


def indices_lines(result: Indices) -> list[RenderableType]:
    title = f"{result.agent}, under {result.rules}, penetration {result.penetration:g}"
    insurance = "Never insure."
    if result.insure is not None:
        gain = f"{100 * result.insurance_gain:.4f} units in 100 rounds"
        insurance = f"Insure from {result.insure:+}, which gains {gain}."
    whole = f"All the plays together gain {100 * result.whole_gain:.4f}, at the counter's own bets."
    lines: list[RenderableType] = [Text(title, "bold"), "", _effects(result), ""]
    lines += [_measures(result), "", Text(insurance, "bold"), whole]
    lines += ["", _plays(result)] if result.plays else []
    return [*lines, "", Text(textwrap.fill(f"Method: {result.method}", 79), "dim")]


def _effects(result: Indices) -> Table:
    table = new_table("Card", "Tag", "Effect of removing one", numbers=2)
    tags = (result.count.tags or {}).values()
    for (card, effect), tag in zip(result.effects_of_removal.items(), tags, strict=True):
        table.add_row(card, f"{tag:+g}" if tag else "0", f"{effect:+.4%}")
    return table


def _measures(result: Indices) -> Table:
    table = new_table("Measure", "1 is perfect", numbers=1)
    for name, value in (
        ("Betting correlation", result.betting_correlation),
        ("  with the ace side count", result.betting_correlation_with_aces),
        ("Playing efficiency", result.playing_efficiency),
        ("Insurance correlation", result.insurance_correlation),
    ):
        if value is not None:
            table.add_row(name, f"{value:.3f}")
    return table


def _plays(result: Indices) -> Table:
    headers = ("Rank", "Hand", "Play", "At", "Gain in 100 rounds", "Share so far")
    table = new_table(*headers, numbers=5)
    table.columns[1].justify = table.columns[2].justify = "left"
    so_far = accumulate(play.gain for play in result.plays)
    for rank, (play, gain) in enumerate(zip(result.plays, so_far, strict=True), start=1):
        table.add_row(
            str(rank),
            f"{play.hand} v {value_name(play.upcard)}",
            play.action,
            f"{'below' if play.below else 'from'} {play.index:{'+' if play.index else ''}3}",
            f"{100 * play.gain:.5f}",
            f"{gain / result.whole_gain:.1%}" if result.whole_gain > 0 else "",
        )
    return table


def bets_lines(result: Bets) -> list[RenderableType]:
    bets = f"the best bets of {result.spread}" if result.spread else "its own bets"
    game = [f"penetration {result.penetration:g}", counted(result.players, "player")]
    run = f"{counted(result.rounds, 'round')} with luck removed, seed {result.seed}"
    return [
        Text(
            f"{result.agent}, with {counted(result.index_plays, 'index play')} and {bets}", "bold"
        ),
        Text(f"{result.rules}, {', '.join(game)}\n{run}, {result.engine} engine", "dim"),
        *(Text(line, "dim") for line in (*_limits(result), *assumptions(result))),
        "",
        _by_count(result),
        "",
        _in_all(result),
        "",
        *_card(result),
        Text(verdict(result), "bold green" if (result.ev.low or 0) > 0 else "bold red"),
    ]


def _limits(result: Bets) -> list[str]:
    if result.limits == Limits():
        return []
    money = result.limits_in_money
    in_money = f", or {amount(money[0])} to {amount(money[1])} in money" if money else ""
    return [f"The limits {result.limits} are in units{in_money}."]


def _card(result: Bets) -> list[RenderableType]:
    """The answer to a player who asked for a unit: what to bet, short enough to learn."""
    if not (result.chip and result.unit):
        return []
    table = new_table(result.reported_counts.title, "Bet, in money", numbers=1)
    # From the counter and not from the rows, since a short run may not meet every count.
    book = playbook_for(result.count, result.rules).within(result.limits)
    left = [count for count in COUNTS if result.leave is not None and count <= result.leave]
    if left:
        table.add_row(_span(left), "leave")
    for bet, counts in groupby(COUNTS[len(left) :], book.bet_at):
        table.add_row(_span(list(counts)), amount(bet * result.unit))
    unit = f"Your unit is {amount(result.unit)}, the largest in chips of {amount(result.chip)}"
    return [Text(f"{unit} within a risk of {percent(result.risk)}.", "bold"), "", table, ""]


def _span(counts: list[int]) -> str:
    low, high = amount(counts[0], "+"), amount(counts[-1], "+")
    if counts[0] == COUNTS[0]:
        return "any" if counts[-1] == COUNTS[-1] else f"{high} or less"
    if counts[-1] == COUNTS[-1]:
        return f"{low} or more"
    return low if low == high else f"{low} to {high}"


def _by_count(result: Bets) -> Table:
    counts = result.reported_counts
    headers = ("Share", "Edge", "95% interval", "Deviation", "Bet", "Money")
    table = new_table(counts.title, *headers, numbers=6)
    for at in result.counts:
        edge = shown(at.edge, percent=True, sign="+")
        bet = (f"{at.bet:,}", "n/a" if at.money is None else amount(at.money))
        table.add_row(counts.label(at.count), figure(at.share, ".2%"), *edge, f"{at.sd:.2f}", *bet)
    return table


def _in_all(result: Bets) -> Table:
    table = new_table("", "Estimate", "95% interval", "Unit", numbers=2)
    if result.played < 1:
        table.add_row("Rounds played", f"{result.played:.2%}", "", "have a bet")
    each = "units a hand" if result.hands > 1 else "units a round"
    table.add_row("Average bet", f"{result.average_bet:,.2f}", "", each)
    table.add_row("Win", *shown(result.ev, sign="+"), "units a round")
    table.add_row("  deviation", f"{result.sd:,.3f}", "", "units a round")
    an_hour = f"in {measure(result.per_hour, 'round')}"
    if result.unit:
        table.add_row("Win an hour", *lopsided(result.hourly, "+,.2f"), an_hour, style="bold")
        table.add_row("  deviation", f"{result.hourly_sd:,.2f}", "", an_hour)
    for name, estimate, form, unit in (
        ("N0", result.n0, ",.0f", "rounds"),
        ("SCORE", result.score, ",.1f", "1,000,000 / N0"),
        ("Risk of ruin", result.risk_of_ruin, ".2%", f"of {amount(result.bankroll or 0)}"),
        ("  on the trip", result.trip_ruin, ".2%", f"in {measure(result.hours or 0, 'hour')}"),
        ("Bankroll needed", result.bankroll_needed, ",.0f", f"for a {percent(result.risk)} risk"),
    ):
        if estimate:
            table.add_row(name, *lopsided(estimate, form), unit)
    return table
