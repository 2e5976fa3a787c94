"""What `indices`, `bets` and `chart` share: reading a counter, and saving one."""

from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import CardCounter, misfit
from pitboss.agents.counting.files import file_text
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.runner.bots.factory import AgentFactory, FilePath
from pitboss.runner.engines.compiled.limits import fixed_counter, obstacle
from pitboss.runner.results.outputs import Output
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def read_counter(factory: AgentFactory, rules: Rules) -> tuple[Playbook, list[str]]:
    """Its playbook, and any notes for the user."""
    if not issubclass(factory.kind, CardCounter):
        raise _refusal(factory, "it is not a counter")
    if reason := obstacle(factory):
        raise _refusal(factory, reason)
    counter = fixed_counter(factory, 1, _refusal)
    return Playbook.of(counter, rules), [*filter(None, [misfit(counter)])]


def _refusal(factory: AgentFactory, reason: str) -> InputError:
    return InputError(
        f"{factory.name} cannot be studied: {reason}. Give {', '.join(SYSTEMS)}, a counter "
        "FILE.toml, or a CardCounter that only sets its tables."
    )


def check_counter_file(file: FilePath | None) -> None:
    if file is not None:
        _COUNTER_FILE.check(file)


def save_counter(count: Count, rules: Rules, file: FilePath | None) -> None:
    if file is not None:
        _COUNTER_FILE.write(file, file_text(count, rules).encode())
