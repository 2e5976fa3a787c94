"""Counter files. They are a stored format: whatever a version could say must stay readable."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any

from pitboss.agents.charts.words import tidy
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.keys import READERS
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import spelled
from pitboss.agents.counting.scale import DECK_STEPS, ROUNDINGS
from pitboss.agents.textfiles import decode, read_bytes
from pitboss.table.cards import VALUES, value_name
from pitboss.table.errors import InputError

VERSION = 1
# What word processors and web pages make of quotes, minus signs and spaces.
_PLAIN_MARKS = str.maketrans("\u201c\u201d\u2018\u2019\u2212\u2013\u00a0", "\"\"''-- ")
_TOML = 'Text needs quotes, as in system = "zen", and false is in small letters.'


def read_count(path: str) -> Count:
    text = decode(read_bytes(path, "counter file"), path, "A counter file is TOML.")
    try:
        return Count(**_keys(_parse(text)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    # Counters write +2, which TOML allows as a value but not as a key.
    lines = re.sub(r"\+(?=\d+\s*=)", "", text.translate(_PLAIN_MARKS)).splitlines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f" in `{lines[int(number[1]) - 1].strip()[:60]}`" if number else ""
        hint = f" {_TOML}" * str(error).startswith("Invalid value")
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
    if tidy(str(version)) != str(VERSION):
        is_newer = isinstance(version, int | float) and version > VERSION
        cause = "needs a newer Pitboss" if is_newer else "is not known"
        raise InputError(f"version {version!r} {cause}. This one reads version {VERSION}.")
    for key in keys:
        if key not in READERS:
            raise InputError(f"{key!r} is not a key. Allowed: version, {', '.join(READERS)}.")
    return keys


def file_text(book: Playbook) -> str:
    """Every key is written out, so that the file plays alike whatever the defaults become."""
    scale = book.scale
    decks = {step: name for name, step in DECK_STEPS.items()}
    tags = zip(map(value_name, VALUES), (tag / 2 for tag in scale.tags), strict=True)
    plays = "".join(f'\n    "{spelled(play)}",' for play in book.plays)
    lines = [
        f"# A Pitboss counter, made for {book.rules}.",
        f"version = {VERSION}",
        f"tags = {_inline(tags)}",
        f'count = "{"running" if scale.is_running else "true"}"',
        f"start = {scale.start / 2:g}",
        *([] if scale.is_running else [f'decks = "{decks[scale.step]}"']),
        f'rounding = "{ROUNDINGS[scale.rounding]}"',
        f"ace_side_count = {scale.ace_side / 2:g}",
        f"insure = {'false' if book.insure is None else book.insure}",
        f"bets = {_inline(book.bets)}",
        f"plays = [{plays}\n]" if plays else "plays = []",
    ]
    return "\n".join([*lines, ""])


def _inline(pairs: Iterable[tuple[object, float]]) -> str:
    return f"{{ {', '.join(f'{key} = {value:g}' for key, value in pairs)} }}"
