"""What the commands share about counters: reading one, its notes, and saving one."""

from contextlib import suppress

from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import CardCounter, misfit
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.authorship import is_built_in
from pitboss.runner.bots.counter_notes import counter_notes, counter_path, saved_rules
from pitboss.runner.bots.factory import AgentFactory, AgentSpec, FilePath
from pitboss.runner.bots.programs.seat import HOSTED
from pitboss.runner.bots.specs import player_for
from pitboss.runner.engines.compiled.limits import fixed_counter, obstacle
from pitboss.runner.engines.table_config import TableConfig
from pitboss.runner.results.outputs import Output
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.money import Limits
from pitboss.table.rules import Rules

_COUNTER_FILE = Output("--save", "counter file", (".toml",))


def read_counter(
    spec: AgentSpec, factory: AgentFactory, rules: Rules
) -> tuple[Playbook, list[str]]:
    """The playbook of what the SPEC seats, and any notes for the user."""
    if not issubclass(factory.kind, CardCounter):
        raise _refusal(factory, "it is not a counter")
    if reason := obstacle(factory):
        raise _refusal(factory, reason)
    counter = fixed_counter(factory, 1, _refusal)
    notes = [*counter_notes(spec, rules), *filter(None, [misfit(counter)])]
    return Playbook.of(counter, rules), notes


def known_book(factory: AgentFactory, game: GameConfig) -> Playbook | None:
    """A counter's playbook, if it can be had without running any of the user's code."""
    spec = (factory.spec or "").removeprefix(HOSTED)
    if spec != factory.spec and (counter_path(spec) or spec.partition(":")[0] in SYSTEMS):
        with suppress(InputError):  # which its host reports
            factory = player_for(spec, game)
    kind = factory.kind
    if not issubclass(kind, CardCounter) or obstacle(factory) or factory.is_instance:
        return None
    if kind.__init__ is not CardCounter.__init__ and not is_built_in(kind):
        return None
    return Playbook.of(fixed_counter(factory, 1), game.rules)


def limits_note(name: str, book: Playbook | None, limits: Limits) -> str | None:
    if book is None or (held := book.within(limits)).bets == book.bets:
        return None
    own, made = (", ".join(map(str, sorted({*dict(it.bets).values()}))) for it in (book, held))
    return f"The limits {limits} are in units, and change the bets of {name} from {own} to {made}."


def limits_notes(config: TableConfig) -> set[str]:
    game = config.game
    notes = (limits_note(it.name, known_book(it, game), game.limits) for it in config.factories)
    return set(filter(None, notes))


def _refusal(factory: AgentFactory, reason: str) -> InputError:
    return InputError(
        f"{factory.name} cannot be studied: {reason}. Give {', '.join(SYSTEMS)}, a counter "
        "FILE.toml, or a CardCounter that only sets its tables."
    )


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
