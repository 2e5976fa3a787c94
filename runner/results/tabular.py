"""What every result can do: be rows for pandas, and a table in a notebook."""

from abc import ABC, abstractmethod
from typing import Any

from pitboss.table.records import Record


class Tabular(ABC):
    """A result that converts to rows, and so shows as a table in a notebook."""

    @abstractmethod
    def to_rows(self) -> list[Record]:
        """Flat rows that `pandas.DataFrame` accepts."""

    def _caption(self) -> str:
        return ""

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, cells: Any) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(_cell(cell))}</{tag}>' for cell in cells)}</tr>"

        rows = self.to_rows()
        head = line("th", rows[0]) if rows else ""
        body = "".join(line("td", row.values()) for row in rows)
        return (
            f"<table><caption>{escape(self._caption())}</caption>"
            f"<thead>{head}</thead><tbody>{body}</tbody></table>"
        )


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
