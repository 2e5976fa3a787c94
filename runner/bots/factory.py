"""A named way to make an agent, from a user's function, class or instance."""

import inspect
import os
import reprlib
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from pitboss.agents.agent import Agent, RivalsAgent, StrategyAgent
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import ReportedCounts
from pitboss.authorship import is_built_in
from pitboss.runner.bots.loading import Load
from pitboss.runner.bots.programs.seat import Program
from pitboss.table.errors import InputError
from pitboss.table.spots import Rivals, Spot, UsersStrategy

FilePath = str | os.PathLike[str]
AgentSpec = (
    FilePath | Agent | Count | Callable[[], Agent] | UsersStrategy | Callable[[Spot, Rivals], str]
)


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
    strategy: Callable[..., str] | None = None  # if it is a plain function
    is_instance: bool = False
    origin: Origin | None = None
    reported: ReportedCounts = ReportedCounts()  # noqa: RUF009  (it is a tuple)

    @property
    def sees_rivals(self) -> bool:
        return self.kind is RivalsAgent

    @property
    def note(self) -> str | None:
        """Of what the user may have meant otherwise."""
        if self.kind is StrategyAgent and _parameters(self.strategy)[1:2] == ["rivals"]:
            return f"{self.name} is given no `rivals`, because that has a default. Take it out."
        return None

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
            return cls(name, spec, lambda: bot, bot.__class__, is_instance=True)  # as a mock claims
        if isinstance(target, type):
            _check_class(bot, target, name)
            return cls(name, spec, bot, target)
        _check_strategy(bot, name)
        kind = StrategyAgent if _takes_a_spot_alone(bot) else RivalsAgent
        return cls(name, spec, partial(kind, bot), kind, bot)


def text_of(spec: object) -> str | None:
    """The SPEC as text, unless it is an object."""
    if isinstance(spec, str | os.PathLike) and not callable(spec):  # a mock may be both
        return os.fspath(spec)
    return None


def likeliest_bots(defined: dict[str, Any]) -> list[str]:
    """A file's agent classes, or else its functions of a spot, or else those of two things."""
    classes = [n for n, it in defined.items() if isinstance(it, type) and issubclass(it, Agent)]
    others = {n: it for n, it in defined.items() if not isinstance(it, type)}
    strategies = [n for n, it in others.items() if isinstance(it, Count) or _takes_a_spot_alone(it)]
    return (
        classes or strategies or [n for n, it in others.items() if _accepts(it, "spot", "rivals")]
    )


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
    if not _accepts(bot, "spot") and not _accepts(bot, "spot", "rivals"):
        raise InputError(
            f"{name} must take one argument, the Spot, or two, the Spot and its Rivals. "
            "To make agents, give their class or a functools.partial of it."
        )


def _takes_a_spot_alone(bot: Any) -> bool:
    """A decorator that takes anything may supply a second argument itself, but not `rivals`."""
    inner = inspect.unwrap(bot) if callable(bot) else bot
    hands_on = hasattr(bot, "cache_info") or _parameters(inner)[1:2] == ["rivals"]
    is_open = _accepts(bot, "spot", "rivals") and hands_on
    return _accepts(bot, "spot") and (not is_open or _accepts(inner, "spot"))


def _accepts(function: Any, *arguments: object) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # it has no signature to check, so the call will tell
        pass
    return True


def _parameters(function: Any) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(function, follow_wrapped=False).parameters)
    return []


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
