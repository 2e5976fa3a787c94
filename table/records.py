"""Messages and other values in JSON's types."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from pitboss.table.cards import Card
from pitboss.table.hands import Hand
from pitboss.table.messages import NOT_IN_JSON, Message
from pitboss.table.questions import Answer
from pitboss.table.rules import Rules
from pitboss.table.spots import in_order

Record = dict[str, Any]


def plain(value: Any) -> Any:
    """The value in JSON's types."""
    match value:
        case None | int() | float():
            return value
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
        return {name: plain(getattr(value, name)) for name in json_fields(type(value))}
    return value


def _json_fields(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.metadata != NOT_IN_JSON]


json_fields: Callable[[Any], list[str]] = cache(_json_fields)


def message_record(message: Message) -> Record:
    if isinstance(message, Answer):  # a counter's bet has a true count, and the rest have null
        record = {"type": "answer", **plain(message)}
        return record | {"true_count": record.get("true_count")}
    return {"type": record_type(type(message)), **plain(message)}


def record_type(kind: type) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower()
