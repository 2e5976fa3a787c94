"""What every result has: estimates, rows for pandas, a table in a notebook, and plain words."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pitboss.table.records import Record, plain, printable


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval, with None for whatever the run cannot give."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def margin(self) -> float | None:
        """Half the interval's width."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    @property
    def has_a_sign(self) -> bool:
        """Whether there is an interval, and it leaves out 0."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


def derived(
    estimate: Estimate, function: Callable[[float], float | None], *, falling: bool = False
) -> Estimate:
    """The estimate of a figure that rises with this one, or else falls as it rises."""
    ends = (estimate.high, estimate.low) if falling else (estimate.low, estimate.high)
    return Estimate(*(None if end is None else function(end) for end in (estimate.value, *ends)))


def columns(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    """Its three cells in a flat row."""
    estimate = estimate or Estimate()
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


class Tabular(ABC):
    """A result that converts to rows, and so shows as a table in a notebook."""

    @abstractmethod
    def to_rows(self) -> list[Record]:
        """Flat rows that `pandas.DataFrame` accepts."""

    def _caption(self) -> str:
        return ""

    def _rows_shown(self) -> list[Record]:
        return self.to_rows()

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, cells: Any) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(_cell(cell))}</{tag}>' for cell in cells)}</tr>"

        rows = self._rows_shown()
        head = line("th", rows[0]) if rows else ""
        body = "".join(line("td", row.values()) for row in rows)
        return printable(
            f"<table><caption>{escape(self._caption())}</caption>"
            f"<thead>{head}</thead><tbody>{body}</tbody></table>"
        )


class Result(Tabular):
    """A result that a command can also print as JSON."""

    def to_dict(self) -> Record:
        """The same data as `--format json`."""
        record: Record = plain(self)
        return record


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def listed(words: list[str], last: str) -> str:
    """Such as "hit, stand or double"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else words[0]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
