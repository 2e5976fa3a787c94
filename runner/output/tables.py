"""Figures as rich tables."""

import math
from collections.abc import Mapping
from dataclasses import astuple

from rich import box
from rich.table import Table
from rich.text import Text

from pitboss.runner.output.results import Estimate

_BAR_WIDTH = 30


def new_table(*headers: str, numbers: int = 0) -> Table:
    """A table with a label, then this many columns of numbers, then any text."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, header in enumerate(headers):
        table.add_column(
            header, justify="right" if 0 < column <= numbers else "left", overflow="fold"
        )
    return table


def shown(estimate: Estimate, percent: bool = False, sign: str = "") -> tuple[str, str]:
    """The value and its interval, to the two digits of the margin that mean something."""
    scale, unit = (100, "%") if percent else (1, "")
    margin = scale * (estimate.margin or 0)
    digits = max(0, min(7, 1 - math.floor(math.log10(margin)))) if margin else 4 - 2 * percent

    def number(value: float | None) -> str:
        return "n/a" if value is None else f"{scale * value:{sign},.{digits}f}{unit}"

    interval = (
        "n/a" if estimate.low is None else f"{number(estimate.low)} to {number(estimate.high)}"
    )
    return number(estimate.value), interval


def lopsided(estimate: Estimate, form: str) -> tuple[str, str]:
    """A value whose interval is not symmetric, and may have no upper end."""
    value, low, high = (None if end is None else figure(end, form) for end in astuple(estimate))
    interval = "n/a" if low is None else f"{low} or more" if high is None else f"{low} to {high}"
    return value or "n/a", interval


def figure(value: float, form: str) -> str:
    """A percentage gets digits enough that a small chance never looks like none."""
    if not form.endswith("%"):
        return format(value, form)
    texts = (format(value, finer) for finer in (form, ".3%", ".4%"))
    return next((text for text in texts if float(text[:-1])), "<0.0001%")


def bars(amounts: Mapping[int, float], unit: str, form: str, is_ascii: bool) -> Table:
    table = new_table("Winning total", unit, "", numbers=1)
    for total, size in amounts.items():
        length = round(_BAR_WIDTH * size / max(amounts.values()))
        table.add_row(
            str(total), format(size, form), Text(("#" if is_ascii else "█") * length, "green")
        )
    return table
