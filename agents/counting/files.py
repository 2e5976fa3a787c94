"""Counter files. They are a stored format: whatever a version could say must stay readable."""

import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from pitboss.agents.charts.textfiles import decode, read_bytes
from pitboss.agents.charts.words import tidy
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.keys import READERS
from pitboss.agents.counting.plays import spelled
from pitboss.table.cards import value_name
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

VERSION = 2  # which added `rules`
# What word processors and web pages make of quotes, minus signs and spaces.
_PLAIN_MARKS = str.maketrans("\u201c\u201d\u2018\u2019\u2212\u2013\u00a0", "\"\"''-- ")
# By how tomllib's message starts.
_HINTS = {
    "Invalid value": 'Text needs quotes, as in system = "zen". Write a half as 0.5, and false in '
    "small letters.",
    "Invalid initial character for a key": "What is in { } must be on one line, with no comma at "
    "its end.",
}


@dataclass(frozen=True)
class CounterFile:
    count: Count
    rules: Rules | None  # that it was made for, if it says
    is_empty: bool


def read_counter_file(path: str) -> CounterFile:
    text = decode(read_bytes(path, "counter file"), path, "A counter file is TOML.")
    try:
        keys = _keys(_parse(text))
        rules = _rules(keys.pop("rules")) if "rules" in keys else None
        return CounterFile(Count(**keys), rules, not keys)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _rules(written: object) -> Rules:
    if not isinstance(written, str) or not written.strip():
        raise InputError(f'rules: must be text such as "6D S17 DAS", not {written!r}.')
    try:
        return Rules(written)
    except InputError as error:
        raise InputError(f"rules: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    # Counters write +2, which TOML allows as a value but not as a key.
    lines = re.sub(r"\+(?=\d+\s*=)", "", text.translate(_PLAIN_MARKS)).splitlines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f" in `{lines[int(number[1]) - 1].strip()[:60]}`" if number else ""
        hint = "".join(f" {hint}" for start, hint in _HINTS.items() if str(error).startswith(start))
        cause = str(error).replace("Cannot overwrite a value", "A key is given twice")
        raise InputError(f"this is not valid TOML. {cause}{line}.{hint}") from None


def _keys(document: dict[str, Any]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for written, value in document.items():
        key = re.sub("[- ]", "_", tidy(written))
        if key in keys:
            raise InputError(f"{key} is given twice.")
        keys[key] = value
    version = keys.pop("version", VERSION)  # first, since a newer one may well have new keys
    if tidy(str(version)) not in map(str, range(1, VERSION + 1)):
        is_newer = isinstance(version, int | float) and version > VERSION
        cause = "needs a newer Pitboss" if is_newer else "is not known"
        raise InputError(f"version {version!r} {cause}. This one reads versions 1 to {VERSION}.")
    allowed = ("version", *READERS, "rules")
    for key in keys:
        if key not in allowed:
            raise InputError(f"{key!r} is not a key. Allowed: {', '.join(allowed)}.")
    return keys


def file_text(count: Count, rules: Rules) -> str:
    """For a count that leaves nothing out, and so needs no `system`."""
    lines = ["# A Pitboss counter.", f"version = {VERSION}", f'rules = "{rules}"']
    for key in READERS:
        value = getattr(count, key)
        if key == "tags":
            value = {value_name(card): tag for card, tag in value.items()}
        if key != "system" and value is not None:
            lines.append(f"{key} = {_as_toml(value)}")
    return "\n".join([*lines, ""])


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {number}' for key, number in value.items())} }}"
    if isinstance(value, tuple):
        return "\n".join(["[", *(f'    "{spelled(play)}",' for play in value), "]"])
    return json.dumps(value)
