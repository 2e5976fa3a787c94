"""`--save`, for `indices` and `bets`."""

from pitboss.agents.counting.count import Count
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.checks import FilePath
from pitboss.runner.output.files import Output
from pitboss.runner.simulation.inputs import rules_of
from pitboss.table.context import leave_note
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def check_counter_file(file: FilePath | None) -> None:
    if file is not None:
        _COUNTER_FILE.check(file)


def save_counter(count: Count, source: AgentSpec, rules: Rules, file: FilePath | None) -> None:
    """A saved file names the rules of this run alone, so no later command can warn of it."""
    if file is not None and (before := rules_of([source])) not in (None, rules):
        leave_note(
            f"{file} is saved as made for {rules}, though its starting count, and the indices or "
            f"bets that were not found just now, are for {before}. No later command will say so. "
            "For a counter that fits these rules, start from a system's name."
        )
    if file is not None:
        from pitboss.agents.counting.files import file_text  # which would slow every start

        _COUNTER_FILE.write(file, file_text(count, rules).encode())
