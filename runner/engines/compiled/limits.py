"""What the compiled engine can play."""

from collections.abc import Callable
from contextvars import copy_context
from importlib import import_module
from inspect import getattr_static

from pitboss.agents.agent import create
from pitboss.agents.counting.counter import CardCounter, check_tables
from pitboss.agents.counting.playbook import BookCounter
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.checks import is_installed
from pitboss.runner.endings import describe_with_traceback
from pitboss.runner.engines.table_config import TableConfig
from pitboss.runner.judges import judges_name
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError, seat_name
from pitboss.table.rules import refuse_unlisted

_RULES = (
    "1D 2D 3D 4D 5D 6D 7D 8D S17 H17 DAS NDAS DA2 D9 D10 NS LS ES10 ES SPL0 SPL1 SPL2 SPL3 "
    "NRSA RSA NHSA HSA PEEK ENHC NOBO OBO 3:2 6:5 1:1 7:5 2:1"
)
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


def can_compile() -> bool:
    """This loads numba."""
    return is_installed("numba") and not import_module("numba").config.DISABLE_JIT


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
        counter, twin = (copy_context().run(create, factory.build, seed) for seed in "ab")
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


def refuse_uncompilable(config: TableConfig) -> None:
    judges_name(config.game, "The compiled engine")  # which is also its entry point's
    refuse_unlisted(config.game.rules, _RULES, "The compiled engine")
    for factory in config.factories:
        if reason := obstacle(factory):
            raise refusal(factory, reason)
