"""The options that the commands and their Python functions share, and the checks on them."""

import importlib.util
import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from pitboss.agents.agent import Agent
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules
from pitboss.table.spots import Strategy

FilePath = str | os.PathLike[str]
AgentSpec = FilePath | Agent | Callable[[], Agent] | Strategy

MAX_TABLES = 1_000_000
MAX_ROUNDS = MAX_SHOES = 10**12
MAX_WORKERS = 256


@dataclass(frozen=True)
class Options:
    """What the user asked for, unchecked. None means left out, and numbers may still be text."""

    game: str = "showdown"
    players: int | None = None
    agents: Sequence[AgentSpec] = ()
    dealer: AgentSpec | None = None
    rules: str | Rules | None = None
    penetration: float | None = None
    seed: int | None = None
    timeout: float | None = None
    backend: str | None = None
    cards: str | None = None
    table: int | None = None
    shoe: int | None = None
    rounds: float | None = None
    shoes: int | None = None
    tables: int | None = None
    concurrency: int | None = None
    workers: int | None = None
    engine: str = "agents"
    scheduler: Any = None
    bankroll: float | None = None
    plot: FilePath | None = None
    hand: str | None = None
    upcard: str | int | None = None
    seen: str | None = None
    log: str | None = None
    format: str = "text"

    def given(self, *names: str) -> list[str]:
        return [name for name in names if getattr(self, name) is not None]

    def refuse(self, *names: str, because: str) -> None:
        """An option that does not apply is an error: ignoring it would mislead."""
        for name in self.given(*names):
            raise InputError(f"--{name} does not apply {because}.")

    def whole(self, name: str, default: int, most: int, least: int = 1, where: str = "") -> int:
        value = getattr(self, name)
        return default if value is None else whole_number(value, f"--{name}", least, most, where)

    def real(self, name: str, default: float, most: float) -> float:
        value = getattr(self, name)
        if value is None:
            return default
        number = _decimal(value)
        if number is None or not 0 <= number <= most:
            raise InputError(f"--{name} must be a number from 0 to {most:,}, not {value!r}.")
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


def is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def install_hint(extra: str) -> str:
    return f'In your clone of Pitboss, run: pip install ".[{extra}]"'


def require(module: str, extra: str, purpose: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise InputError(f"{purpose} needs {module}. {install_hint(extra)}") from None
