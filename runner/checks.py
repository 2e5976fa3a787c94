"""Checks on single values, which may be numbers or the text that a person typed."""

import re
from collections.abc import Collection
from decimal import Decimal, InvalidOperation

from pitboss.table.errors import InputError


def refuse(because: str, **options: object) -> None:
    """An option that does not apply is an error: ignoring it would mislead."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name} does not apply {because}.")


def count_of(value: object, name: str, most: int) -> int | None:
    return None if value is None else whole_number(value, name, 1, most)


def real_number(value: object, name: str, most: float) -> float:
    number = _decimal(value)
    if number is None or not 0 <= number <= most:
        raise InputError(f"{name} must be a number from 0 to {most:,}, not {value!r}.")
    return float(number)


def whole_number(value: object, name: str, least: int, most: int, where: str = "") -> int:
    number = _decimal(value)
    if number is None or not least <= number <= most or number != int(number):
        allowed = str(least) if least == most else f"a whole number from {least:,} to {most:,}"
        raise InputError(f"{name} must be {allowed}{where}, not {value!r}.")
    return int(number)


def _decimal(value: object) -> Decimal | None:
    text = str(value).strip()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value
