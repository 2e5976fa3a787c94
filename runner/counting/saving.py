"""`--save`, for `indices` and `bets`. It replaces no file but the command's own input."""

import os
from contextlib import suppress

from pitboss.agents.counting.count import Count
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import counter_path
from pitboss.runner.checks import FilePath
from pitboss.runner.output.files import Output, WriteError
from pitboss.runner.simulation.inputs import rules_of
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def check_counter_file(file: FilePath | None, source: AgentSpec) -> None:
    if file is not None:
        _COUNTER_FILE.check(file)
        if _is_another_file(file, source):
            raise InputError(_refusal(file))


def save_counter(count: Count, source: AgentSpec, rules: Rules, file: FilePath | None) -> None:
    if file is None:
        return
    from pitboss.agents.counting import files  # which would slow every start

    if _is_another_file(file, source):  # which has appeared during the run
        raise WriteError(_refusal(file))
    if (before := rules_of([source])) not in (None, rules):
        leave_note(
            f"{file} is saved as made for {rules}, though the indices or bets that were not found "
            f"just now are for {before}. No later command will say so. For a counter that fits "
            "these rules, start from a system's name."
        )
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
