"""Reads the playbook of a counter that is only tables, for whatever studies or compiles it."""

from collections.abc import Callable
from contextlib import suppress
from inspect import getattr_static

from pitboss.agents.counting.counter import CardCounter, check_tables
from pitboss.agents.counting.playbook import BookCounter, Playbook
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs import HOSTED
from pitboss.runner.bots.specs import counter_path, player_for
from pitboss.runner.caller import describe_with_traceback
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError, seat_name
from pitboss.table.games.game import GameConfig
from pitboss.table.money import Limits
from pitboss.table.rules import Rules

COUNTER_TABLES = ("tags", "ramp", "insure_at", "deviations")
_COUNTER_BEHAVIOUR = (
    "observe",
    "bet",
    "insure",
    "decide",
    "aclose",
    "true_count",
    "running_count",
    "unseen",
)


def obstacle(factory: AgentFactory) -> str | None:
    """Why the agent is not only data, as far as can be told without running it."""
    if factory.sees_rivals:
        return "it sees its rivals"
    if factory.strategy is not None or factory.kind is BookCounter:
        return None
    if not issubclass(factory.kind, CardCounter):
        return "it is an Agent, which may keep state or await"
    return counter_obstacle(factory.kind)


def counter_obstacle(counter: object) -> str | None:
    for name in _COUNTER_BEHAVIOUR:
        if getattr_static(counter, name) is not getattr_static(CardCounter, name):
            return f"it overrides `{name}`"
    for name in COUNTER_TABLES:
        if hasattr(getattr_static(counter, name), "__get__"):
            return f"it computes `{name}`"
    return None


def refusal(factory: AgentFactory, reason: str) -> InputError:
    return InputError(
        f"{factory.name} cannot be compiled: {reason}. The compiled engine takes pure functions "
        "of a Spot, charts, and counters that only set their tables. Use --engine agents."
    )


def fixed_counter(
    factory: AgentFactory, seat: int, refusal: Callable[[AgentFactory, str], InputError] = refusal
) -> CardCounter:
    """One counter to stand for those of all tables, which two made apart must agree with."""
    try:
        counter, twin = factory.build(), factory.build()
    except (Exception, SystemExit) as error:
        text = f"{seat_name(seat, factory.name)} {describe_with_traceback(error)}"
        raise AgentError(text, seat, kind="exception") from error
    assert isinstance(counter, CardCounter)
    if isinstance(counter, BookCounter):
        return counter
    if reason := counter_obstacle(counter):
        raise refusal(factory, reason)
    if "rng" in vars(counter):
        raise refusal(factory, "it uses `rng`")
    check_tables(counter, factory.name)
    for table in COUNTER_TABLES:
        if getattr(counter, table) != getattr(twin, table):
            raise refusal(factory, f"its `{table}` differs from one table to the next")
    return counter


def read_counter(factory: AgentFactory, rules: Rules) -> Playbook:
    if not issubclass(factory.kind, CardCounter):
        raise _refusal(factory, "it is not a counter")
    if reason := obstacle(factory):
        raise _refusal(factory, reason)
    return Playbook.of(fixed_counter(factory, 1, _refusal), rules)


def known_book(factory: AgentFactory, game: GameConfig) -> Playbook | None:
    """A counter's playbook, if it can be had without running any of the user's code."""
    spec = (factory.spec or "").removeprefix(HOSTED)
    if spec != factory.spec and (counter_path(spec) or spec.partition(":")[0] in SYSTEMS):
        with suppress(InputError):  # which its host reports
            factory = player_for(spec, game)
    if not issubclass(factory.kind, CardCounter) or factory.is_users_class or factory.is_instance:
        return None
    return None if obstacle(factory) else Playbook.of(fixed_counter(factory, 1), game.rules)


def note_limits(name: str, book: Playbook, limits: Limits, more: str = "") -> None:
    """Leave a note if the table's limits change the counter's bets. `more` ends that note."""
    held = book.within(limits)
    if held.bets != book.bets:
        own, made = (", ".join(map(str, sorted({*dict(it.bets).values()}))) for it in (book, held))
        leave_note(
            f"The limits {limits} are in units, and change the bets of {name} from {own} to "
            f"{made}.{more}"
        )


def _refusal(factory: AgentFactory, reason: str) -> InputError:
    return InputError(
        f"{factory.name} cannot be studied: {reason}. Give {', '.join(SYSTEMS)}, a counter "
        "FILE.toml, or a CardCounter that only sets its tables."
    )
