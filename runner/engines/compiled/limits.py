"""The compiled engine. This module, which says what it can play, does not import numba."""

from inspect import getattr_static

from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.engines.config import TableConfig
from pitboss.table.errors import InputError

COUNTER_TABLES = ("tags", "ramp", "insure_at", "deviations")
_COUNTER_BEHAVIOUR = ("observe", "bet", "insure", "decide", "true_count", "running_count", "unseen")


def obstacle(factory: AgentFactory) -> str | None:
    """Why the factory is not only data, as far as can be told without running it."""
    if factory.strategy is not None:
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


def refuse_uncompilable(config: TableConfig) -> None:
    for factory in config.factories:
        if reason := obstacle(factory):
            raise refusal(factory, reason)
