"""Messages and other values in JSON's types, and users' text in a form that is safe to show."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from pitboss.table.cards import Card
from pitboss.table.hands import Hand
from pitboss.table.messages import NOT_IN_JSON, Message
from pitboss.table.questions import Answer, SpeechRequest, Turn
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
        case Mapping():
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
    record = {"type": record_type(type(message)), **plain(message)}
    if isinstance(message, Turn) and message.is_choice:
        record |= {"question": message.question, "info": plain(message.info)}
    return record


def record_type(kind: type) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower()


_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With control characters and undecodable bytes spelt out, so that a name stays text."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """Talk must not pass for a line of the table's own, so its line breaks are spelt out too."""
    return re.sub("[\n\t\u2028\u2029]", lambda match: ascii(match[0])[1:-1], printable(text))


def particulars_of(asked: Turn | SpeechRequest) -> str:
    """A game's own `question` and `info`, as words."""
    facts = ", ".join(f"{name}: {fact}" for name, fact in asked.info.items())
    return one_line(" ".join(filter(None, [asked.question, facts and f"({facts})"])))
