"""`--save`, for `indices` and `bets`."""

from pitboss.agents.counting.count import Count
from pitboss.runner.bots.counter_notes import saved_rules
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.output.files import Output
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def check_counter_file(file: FilePath | None) -> None:
    if file is not None:
        _COUNTER_FILE.check(file)


def relabelling_notes(spec: AgentSpec, rules: Rules, file: FilePath | None) -> list[str]:
    """A saved file names the rules of this run alone, so that no later command can warn of it."""
    before = saved_rules([spec]) if file is not None else None
    if before in (None, rules):
        return []
    return [
        f"{file} is saved as made for {rules}, though its starting count, and the indices or bets "
        f"that were not found just now, are for {before}. No later command will say so. For a "
        "counter that fits these rules, start from a system's name."
    ]


def save_counter(count: Count, rules: Rules, file: FilePath | None) -> None:
    if file is not None:
        from pitboss.agents.counting.files import file_text  # which would slow every start

        _COUNTER_FILE.write(file, file_text(count, rules).encode())
