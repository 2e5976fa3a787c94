"""A named way to make an agent, from a user's function, class or instance."""

import inspect
import os
import reprlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from pitboss.agents.agent import Agent, StrategyAgent
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import ReportedCounts
from pitboss.authorship import is_built_in
from pitboss.runner.bots.loading import Load
from pitboss.runner.bots.programs.seat import Program
from pitboss.table.errors import InputError
from pitboss.table.spots import UsersStrategy

FilePath = str | os.PathLike[str]
AgentSpec = FilePath | Agent | Count | Callable[[], Agent] | UsersStrategy


@dataclass(frozen=True)
class Origin:
    """Where a SPEC found a user's bot."""

    load: Load
    name: str

    def find(self) -> object:
        return attrgetter(self.name)(self.load.module)


@dataclass(frozen=True)
class UsersCode:
    """A bot or a game. `start` leads to all that its tables share, and `scope` is its globals."""

    name: str
    start: object
    scope: dict[str, object] = field(default_factory=dict)
    load: Load | None = None


@dataclass(frozen=True)
class AgentFactory:
    name: str
    spec: str | None  # how the command line would name it, if it can
    build: Callable[[], Agent]
    kind: type[Agent]
    strategy: UsersStrategy | None = None
    is_instance: bool = False
    origin: Origin | None = None
    reported: ReportedCounts = ReportedCounts()  # noqa: RUF009  (it is a tuple)

    @property
    def users_code(self) -> UsersCode | None:
        """None if it runs none in this process."""
        if self.origin is None and is_built_in(self.strategy or self.kind):
            return None
        scope = getattr(self.strategy or self.kind.decide, "__globals__", {})
        start = self.kind if self.is_instance else self.build
        return UsersCode(self.name, start, scope, self.origin.load if self.origin else None)

    @classmethod
    def of(cls, bot: Any, spec: str | None = None) -> "AgentFactory":
        if isinstance(bot, Origin):
            return replace(cls.of(bot.find(), spec), origin=bot)
        name = spec or _name(bot)
        spec = spec or spec_of(bot)
        target = _unwrapped(bot)
        if isinstance(bot, Agent):
            return cls(name, spec, lambda: bot, type(bot), is_instance=True)
        if isinstance(target, type):
            _check_class(bot, target, name)
            return cls(name, spec, bot, target)
        _check_strategy(bot, name)
        return cls(name, spec, partial(StrategyAgent, bot), StrategyAgent, bot)


def could_play(item: object) -> bool:
    """Whether this is an agent class, or a function that could be a strategy."""
    if isinstance(item, type):
        return issubclass(item, Agent)
    return isinstance(item, Count) or (callable(item) and _accepts(item, "spot"))


def _check_class(bot: Any, kind: type, name: str) -> None:
    if not issubclass(kind, Agent):
        raise InputError(f"{name} is a class, so it must extend pitboss.Agent.")
    if kind.decide is Agent.decide and not issubclass(kind, Program):
        raise InputError(f"{name} has no `async def decide(self, turn)`.")
    if not _accepts(bot):
        raise InputError(
            f"{name} needs arguments to be made. Give them defaults, or use functools.partial."
        )


def _check_strategy(bot: Any, name: str) -> None:
    if not callable(bot):
        raise InputError(f"{name} is not a bot. Give a function of a Spot, or an Agent class.")
    if inspect.iscoroutinefunction(bot):
        raise InputError(
            f"{name} is `async`, but a strategy is a plain function of a Spot. "
            "To await, extend pitboss.Agent."
        )
    if not _accepts(bot, "spot"):
        raise InputError(
            f"{name} must take one argument, the Spot. "
            "To make agents, give their class or a functools.partial of it."
        )


def _accepts(function: Any, *arguments: object) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # it has no signature to check, so the call will tell
        pass
    return True


def _unwrapped(bot: Any) -> Any:
    return _unwrapped(bot.func) if isinstance(bot, partial) else bot


def _name(bot: Any) -> str:
    """A name with no memory address in it, since reports must not differ between runs."""
    if isinstance(bot, partial):
        arguments = [*map(_shown, bot.args), *(f"{k}={_shown(v)}" for k, v in bot.keywords.items())]
        return f"{_name(bot.func)}({', '.join(arguments)})"
    if callable(bot) or isinstance(bot, Agent):
        return str(getattr(bot, "__name__", type(bot).__name__))
    return reprlib.repr(bot)


def _shown(argument: object) -> str:
    return "..." if " at 0x" in repr(argument) else reprlib.repr(argument)


def spec_of(bot: Any) -> str | None:
    """FILE.py:NAME for a bot or a game that stands under a name at the top of its file."""
    target = type(bot) if isinstance(bot, Agent) else bot
    module = sys.modules.get(getattr(_unwrapped(target), "__module__", ""))
    file = getattr(module, "__file__", None)
    if not file or not os.path.isfile(file):
        return None
    names = (name for name, item in vars(module).items() if item is target)
    return next((f"{file}:{name}" for name in names), None)
