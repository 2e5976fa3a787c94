"""Messages and results as plain data: for JSON, for pandas and for a notebook."""

import re
from abc import ABC, abstractmethod
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from pitboss.table.cards import Card
from pitboss.table.hands import Hand
from pitboss.table.messages import Message
from pitboss.table.rules import Rules
from pitboss.table.spots import in_order

Row = dict[str, Any]


def plain(value: Any) -> Any:
    """The value in JSON's types."""
    match value:
        case Card():
            return value.code
        case Hand():
            return {"cards": plain(value.cards), "total": value.total}
        case Fraction():
            return int(value) if value.denominator == 1 else float(value)
        case Rules() | str():
            return str(value)
        case frozenset():
            return plain(in_order(value))
        case tuple() | list():
            return [plain(item) for item in value]
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


def message_record(message: Message) -> Row:
    kind = re.sub(r"\B(?=[A-Z])", "_", type(message).__name__).lower()
    return {"type": kind, **plain(message)}


class Tabular(ABC):
    """A result that converts to rows, and so shows as a table in a notebook."""

    @abstractmethod
    def to_rows(self) -> list[Row]:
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
