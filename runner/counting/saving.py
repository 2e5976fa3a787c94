"""`--save`, for `indices` and `bets`. It replaces no file but the command's own input."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pitboss.agents.counting.count import Count
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import counter_path
from pitboss.runner.checks import FilePath
from pitboss.runner.output.files import Output, WriteError
from pitboss.runner.output.results import listed
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def check_counter_file(
    file: FilePath | None, source: AgentSpec, rules: Rules, found: Collection[str]
) -> None:
    """`found` names the keys that the command will find anew, for these rules."""
    if file is not None:
        _COUNTER_FILE.check(file)
        if _is_another_file(file, source):
            raise InputError(_refusal(file))
        if path := counter_path(source):
            _refuse_relabelling(path, rules, found)


def _refuse_relabelling(path: str, rules: Rules, found: Collection[str]) -> None:
    """A saved file names one set of rules, and so may hold nothing that was found for others."""
    from pitboss.agents.counting.files import read_counter_file

    file = read_counter_file(path)
    if file.made_for in (None, str(rules)):
        return
    kept = [key for key in ("insure", "plays", "bets") if key not in found]
    if stale := [f"`{key}`" for key in kept if not _suits(file.count, key, rules)]:
        raise InputError(
            f"--save would label this counter as made for {rules}, but it would keep the "
            f"{listed(stale, 'and')} that {path} has for {file.made_for}. Give those as --rules, "
            "or start from a system's name. Or take that out of the file, and Pitboss fills it in "
            "for these rules."
        )


def _suits(count: Count, key: str, rules: Rules) -> bool:
    """Whether the key's value holds under any rules, or is what these would give it anyway."""
    from pitboss.agents.counting.defaults import playbook_for

    value = getattr(count, key)
    is_flat_bet = key == "bets" and value and len(set(value.values())) == 1
    if value is None or value is False or value == () or is_flat_bet:
        return True
    left_out: dict[str, Any] = {key: None}
    return playbook_for(count, rules) == playbook_for(replace(count, **left_out), rules)


def save_counter(count: Count, source: AgentSpec, rules: Rules, file: FilePath | None) -> None:
    if file is None:
        return
    from pitboss.agents.counting import files  # which would slow every start

    if _is_another_file(file, source):  # which has appeared during the run
        raise WriteError(_refusal(file))
    if _is_the_source(file, source):
        text = files.updated_text(os.fspath(file), count, rules)
    else:
        text = files.file_text(count, rules)
    _COUNTER_FILE.write(file, text.encode())


def _is_the_source(file: FilePath, source: AgentSpec) -> bool:
    with suppress(OSError):
        return os.path.samefile(*map(os.path.expanduser, (file, counter_path(source) or "")))
    return False


def _is_another_file(file: FilePath, source: AgentSpec) -> bool:
    return os.path.isfile(os.path.expanduser(file)) and not _is_the_source(file, source)


def _refusal(file: FilePath) -> str:
    return (
        f"{file} exists, and --save replaces only the counter file that the command was given. "
        "Delete or rename it, or save under another name."
    )
