"""The report of `indices`."""

import textwrap
from itertools import accumulate

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from pitboss.runner.cli.display.tables import new_table
from pitboss.runner.results.indices import Indices
from pitboss.table.cards import value_name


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
            f"{'below' if play.below else 'from'} {play.index:{'+' * bool(play.index)}3}",
            f"{100 * play.gain:.5f}",
            f"{gain / result.whole_gain:.1%}" if result.whole_gain > 0 else "",
        )
    return table
