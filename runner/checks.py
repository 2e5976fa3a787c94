"""Checks on what a user asks for: single values, typed or passed, and the optional libraries."""

import importlib.util
import os
import re
import sys
from collections.abc import Collection
from decimal import Decimal, InvalidOperation

from pitboss.table.errors import InputError

FilePath = str | os.PathLike[str]

_DASH = r"\s*(?:[-\u2010-\u2015:]|to|\.\.)\s*"
# Thousands set apart by one mark, and then perhaps a fraction after another.
_GROUPED = r"[1-9]\d{0,2}([,.'\u2019\s])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,]\d+)?"


def refuse(because: str, **options: object) -> None:
    """An option that does not apply is an error: ignoring it would mislead."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name} does not apply {because}.")


def count_of(value: object, name: str, most: int) -> int | None:
    return None if value is None else whole_number(value, name, 1, most)


def real_number(value: object, name: str, most: float) -> float:
    number = _number(value, name, most)
    if number is None or not 0 <= number <= most:
        raise InputError(f"{name} must be a number from 0 to {most:,}, not {value!r}.")
    return float(number)


def share_of(value: object, name: str, examples: str) -> float:
    """From 0 to 1, written as that or as a percentage."""
    text = value.strip() if isinstance(value, str) else ""
    whole = 100 if text.endswith("%") else 1
    number = _number(text.removesuffix("%") or value, name, whole)
    if number is None or not 0 <= number <= whole:
        raise InputError(f"{name} must be a number from 0 to 1, such as {examples}, not {value!r}.")
    return float(number / whole)


def whole_number(value: object, name: str, least: int, most: int, where: str = "") -> int:
    number = _number(value, name, most)
    if number is None or not least <= number <= most or number != int(number):
        allowed = str(least) if least == most else f"a whole number from {least:,} to {most:,}"
        raise InputError(f"{name} must be {allowed}{where}, not {value!r}.")
    return int(number)


def whole_range(value: object, name: str, least: int, most: int) -> tuple[int, int]:
    """Two numbers, as a pair or as text such as "1-100"."""
    ends = value if isinstance(value, tuple | list) else re.split(_DASH, str(value).strip())
    if len(ends) == 2:
        low, high = (whole_number(end, f"Each end of {name}", least, most) for end in ends)
        if low <= high:
            return low, high
    raise InputError(f"{name} must be two numbers such as 1-12, the lower first, not {value!r}.")


def as_typed(number: float) -> str:
    """Text that is read back as this number. One more zero keeps 1.125 from being 1125."""
    text = repr(number)
    return f"{text}0" if len(_readings(text)) > 1 and number > 1 else text


def _number(value: object, name: str, most: float) -> Decimal | None:
    texts = _readings(value.strip()) if isinstance(value, str) else [str(value)]
    try:
        first, *others = map(Decimal, texts)
    except InvalidOperation:
        return None
    if others and others[0] <= most:
        small, large = (f"{number.normalize():f}" for number in (first, *others))
        plain = as_typed(float(small)) if "." in small else small
        raise InputError(f"{name} {value} may mean {small} or {large}. Write {plain} or {large}.")
    return first if first.is_finite() else None


def _readings(text: str) -> list[str]:
    """What the text may mean, the smaller first. Countries swap the dot and the comma."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|0\d{0,2},\d{3}", text):
        return [text.replace(",", "."), re.sub("[.,]", "", text)]
    if grouped := re.fullmatch(_GROUPED, text):
        text = text.replace(grouped[1], "")
    return [text.replace(",", ".")]


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def numba_hint() -> str:
    """To follow any advice to use the compiled engine."""
    return "" if is_installed("numba") else f" It needs numba. {install_hint('fast')}"


def install_hint(extra: str) -> str:
    is_an_intel_mac = sys.platform == "darwin" and os.uname().machine == "x86_64"
    if extra == "fast" and is_an_intel_mac and sys.version_info >= (3, 14):
        return "On an Intel Mac, numba needs Python 3.13 or earlier."
    return "In your clone of Pitboss, run: " + install_command(f'".[{extra}]"')


def install_command(requirement: str) -> str:
    """It names the Python that is running, since a bare `pip` may belong to another."""
    python = (
        sys.executable if re.fullmatch(r"[\w/\\:.-]+", sys.executable) else f'"{sys.executable}"'
    )
    if not is_installed("pip"):  # as in an environment that uv has made
        return f"uv pip install {requirement} --python {python}"
    return f"{python} -m pip install {requirement}"


def require(module: str, extra: str, purpose: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise InputError(f"{purpose} needs {module}. {install_hint(extra)}") from None
