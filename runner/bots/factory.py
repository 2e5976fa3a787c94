"""A named way to make an agent, from a user's function, class or instance."""

import inspect
import os
import reprlib
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pitboss.agents.agent import Agent, RivalsAgent, StrategyAgent
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import CardCounter, ReportedCounts
from pitboss.authorship import is_built_in
from pitboss.runner.bots.userfiles import Origin
from pitboss.runner.checks import FilePath
from pitboss.table.choices import Option
from pitboss.table.errors import InputError
from pitboss.table.spots import Rivals, Spot, UsersStrategy

if TYPE_CHECKING:
    from pitboss.runner.bots.programs.command import Command
    from pitboss.runner.bots.programs.process import Pool

AgentSpec = (
    FilePath
    | Agent
    | Count
    | Callable[[], Agent]
    | UsersStrategy
    | Callable[[Spot, Rivals], Option]
)


@dataclass(frozen=True)
class AgentFactory:
    name: str
    spec: str | None  # how the command line would name it, if it can
    build: Callable[[], Agent] = Agent
    kind: type[Agent] = Agent
    is_instance: bool = False
    strategy: Callable[..., Any] | None = None  # if it is a plain function
    origin: Origin | None = None  # if a SPEC named its file or its module
    command: "Command | None" = None  # if it is a program, which takes the place of `build`
    pool: "Pool | None" = None  # of that program's processes, if not the run's own
    reported: ReportedCounts = ReportedCounts()  # noqa: RUF009  (it is a tuple)

    @property
    def sees_rivals(self) -> bool:
        return self.kind is RivalsAgent

    @property
    def is_users(self) -> bool:
        """Whether it runs any of the user's code in this process."""
        return self.origin is not None or not is_built_in(self.strategy or self.kind)

    @property
    def is_users_class(self) -> bool:
        """A counter that only sets its tables does not count, since it has no code of its own."""
        if issubclass(self.kind, CardCounter):
            return not has_only_tables(self.kind)
        return not is_built_in(self.kind)

    @property
    def may_keep_count(self) -> bool:
        """Whether the user's code follows the table, and so may remember the cards anywhere."""
        return self.is_users_class and self.kind.observe is not Agent.observe

    @classmethod
    def of(cls, bot: Any, spec: str | None = None, has_rivals: bool = False) -> "AgentFactory":
        """`has_rivals` says that the game has no dealer."""
        if isinstance(bot, Origin):
            return replace(cls.of(bot.find(), spec, has_rivals), origin=bot)
        name = spec or _name(bot)
        spec = spec or spec_of(bot)
        target = _unwrapped(bot)
        if isinstance(bot, Agent):
            return cls(name, spec, lambda: bot, bot.__class__, is_instance=True)  # as a mock claims
        if isinstance(target, type):
            _check_class(bot, target, name)
            return cls(name, spec, bot, target)
        _check_strategy(bot, name)
        if _accepts(bot, "spot") and not (has_rivals and _asks_for_rivals(bot)):
            return cls(name, spec, partial(StrategyAgent, bot), StrategyAgent, strategy=bot)
        if not _accepts(bot, "spot", "rivals"):
            bot = partial(_with_rivals_by_name, bot)
        return cls(name, spec, partial(RivalsAgent, bot), RivalsAgent, strategy=bot)


def has_only_tables(counter: type[CardCounter]) -> bool:
    """Whether the user's subclasses, if there are any, define no method or property."""
    own = (base for base in counter.__mro__[:-1] if not is_built_in(base))
    items = (item for base in own for name, item in vars(base).items() if name[:10] != "__annotate")
    return not any(inspect.isfunction(item) or isinstance(item, property) for item in items)


def text_of(spec: object) -> str | None:
    """The SPEC as text, unless it is an object."""
    if isinstance(spec, str | os.PathLike) and not callable(spec):  # a mock may be both
        return os.fspath(spec)
    return None


def likeliest_bots(defined: dict[str, Any]) -> list[str]:
    """A file's agent classes, or else its functions of a spot, or else those of two things."""
    classes = [n for n, it in defined.items() if isinstance(it, type) and issubclass(it, Agent)]
    others = {n: it for n, it in defined.items() if not isinstance(it, type)}
    strategies = [n for n, it in others.items() if isinstance(it, Count) or _accepts(it, "spot")]
    return (
        classes or strategies or [n for n, it in others.items() if _accepts(it, "spot", "rivals")]
    )


def _check_class(bot: Any, kind: type, name: str) -> None:
    if not issubclass(kind, Agent):
        raise InputError(f"{name} is a class, so it must extend pitboss.Agent.")
    if kind.decide is Agent.decide:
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


def _asks_for_rivals(bot: Any) -> bool:
    with suppress(TypeError, ValueError):
        return _has_rivals(_signature(bot))
    return False


def _with_rivals_by_name(bot: Any, spot: Spot, rivals: Rivals) -> Any:
    return bot(spot, rivals=rivals)


def _accepts(function: Any, *arguments: object) -> bool:
    try:
        _signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # it has no signature to check, so the call will tell
        pass
    return True


def _signature(function: Any) -> inspect.Signature:
    """A decorator that takes anything may add arguments of its own, but it cannot add `rivals`."""
    wrapped = inspect.signature(function)
    with suppress(ValueError):  # as for `functools.cache`, which hands everything on
        own = inspect.signature(function, follow_wrapped=False)
        takes_anything = any(it.kind is it.VAR_POSITIONAL for it in own.parameters.values())
        if not (takes_anything and _has_rivals(wrapped)):
            return own
    return wrapped


def _has_rivals(signature: inspect.Signature) -> bool:
    return list(signature.parameters)[1:2] == ["rivals"]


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
