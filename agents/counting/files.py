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
    decks: int | None  # the same, which a file saved as version 1 tells only in its first line
    made_for: str | None  # the rules as text, from either place


def read_counter_file(path: str) -> CounterFile:
    text = _read(path)
    try:
        keys = _keys(_parse(text))
        rules = _rules(keys.pop("rules")) if "rules" in keys else None
        if not keys:
            raise InputError('it says nothing of how to count. For Hi-Lo, write system = "hilo".')
        first_line = re.match(r"# A Pitboss counter, made for (\dD [^.\n]*)", text)
        made_for = str(rules) if rules else first_line[1] if first_line else None
        return CounterFile(Count(**keys), rules, int(made_for[0]) if made_for else None, made_for)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: str) -> str:
    """The file as proper TOML, with its comments as they are."""
    text = decode(read_bytes(path, "counter file"), path, "A counter file is TOML.")
    lines = []
    for line in text.splitlines():
        code, mark, comment = line.partition("#")
        # Counters write +2, which TOML allows as a value but not as a key.
        lines.append(re.sub(r"\+(?=\d+\s*=)", "", code.translate(_PLAIN_MARKS)) + mark + comment)
    return "\n".join([*lines, ""])


def _rules(written: object) -> Rules:
    if not isinstance(written, str) or not written.strip():
        raise InputError(f'rules: must be text such as "6D S17 DAS", not {written!r}.')
    try:
        return Rules(written)
    except InputError as error:
        raise InputError(f"rules: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    lines = text.splitlines()
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f" in `{lines[int(number[1]) - 1].strip()[:60]}`" if number else ""
        hint = "".join(f" {hint}" for start, hint in _HINTS.items() if str(error).startswith(start))
        cause = str(error).replace("Cannot overwrite a value", "A key is given twice")
        raise InputError(f"this is not valid TOML. {cause}{line}.{hint}") from None


def _key(written: str) -> str:
    return re.sub("[- ]", "_", tidy(written))


def _keys(document: dict[str, Any]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for written, value in document.items():
        key = _key(written)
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
    lines = [f"{key} = {value}" for key, value in _values(count, rules).items()]
    return "\n".join(["# A Pitboss counter.", *lines, ""])


def updated_text(path: str, count: Count, rules: Rules) -> str:
    """The file with this count in it. What has not changed stays as it was written."""
    import tomlkit

    text, old = _read(path), read_counter_file(path).count
    document = tomlkit.parse(text)
    spellings = {_key(written): written for written in document}
    for key, value in _values(count, rules).items():
        if key not in READERS or getattr(count, key) != getattr(old, key):
            document[spellings.get(key, key)] = tomlkit.value(value)
    updated = tomlkit.dumps(document)
    # A comment inside a value that was replaced has lost its place, so it goes at the end.
    displaced = [comment for comment in re.findall("#.*", text) if comment not in updated]
    return "\n".join([updated.rstrip(), *displaced, ""])


def _values(count: Count, rules: Rules) -> dict[str, str]:
    """Each key's value, written as TOML."""
    values: dict[str, Any] = {"version": VERSION, "rules": str(rules)}
    values |= {key: getattr(count, key) for key in READERS if key != "system"}
    values["tags"] = {value_name(card): tag for card, tag in values["tags"].items()}
    return {key: _as_toml(value) for key, value in values.items() if value is not None}


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {number}' for key, number in value.items())} }}"
    if isinstance(value, tuple):
        return "\n".join(["[", *(f'    "{spelled(play)}",' for play in value), "]"])
    return json.dumps(value)
