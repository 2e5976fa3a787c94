"""Refuses a run in which two seats would keep one count between them.

A seat that names a file has its own import of it. A class that is given as an object does not, so
in two seats it would add each card to the same global twice.
"""

from __future__ import annotations

import sys
from collections import Counter
from types import ModuleType
from typing import Any

from pitboss.authorship import is_users_class, is_users_module
from pitboss.runner.bots.checksum import Scopes, checksums_of, first_change
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError


class SharedModules:
    """The globals and classes that two or more seats with an `observe` can reach."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes, self._before = scopes, checksums_of(scopes)
        self._rounds = 0
        self._is_first_shoe = True

    @classmethod
    def of(cls, config: TableConfig) -> SharedModules | None:
        listeners = [factory for factory in config.factories if factory.may_keep_count]
        if len(listeners) < 2:
            return None
        reached = [_scopes_of(factory) for factory in listeners]
        seats = Counter(key for scopes in reached for key in scopes)
        # A module in which just one seat's `observe` stands is that seat's, whoever imports it.
        homes = Counter(id(_home_of(factory)) for factory in listeners)
        shared = {key: it for scopes in reached for key, it in scopes.items() if seats[key] > 1}
        named = dict(it for key, it in shared.items() if homes[key] != 1)
        return cls(named) if named else None

    def check_after_round(self, shoe_is_over: bool) -> None:
        """Within the first shoe too, since a count may be back at 0 when the shoe ends."""
        self._rounds += 1
        is_due = self._is_first_shoe and (shoe_is_over or self._rounds.bit_count() == 1)
        self._is_first_shoe &= not shoe_is_over
        if is_due and (variable := first_change(self._before, self._scopes)):
            raise InputError(
                f"{variable} changed during play, and two seats or rivals share it, so their "
                "figures would be wrong. Name each bot by its file, as FILE.py:NAME, which gives "
                "it its own copy of every module that you have not imported yourself. Or keep the "
                "value in `self`. If they are meant to share it, as in self-play, give "
                "--concurrency 1."
            )


def _home_of(factory: AgentFactory) -> dict[str, Any]:
    return getattr(factory.kind.observe, "__globals__", {})


def _scopes_of(factory: AgentFactory) -> dict[int, tuple[str, dict[str, Any]]]:
    """Each scope that the bot can reach, with a name for it, by the identity of its owner."""
    from pitboss.runner.bots.sources import Sources  # which loads cloudpickle

    home, sources = _home_of(factory), Sources()
    classes = list(filter(is_users_class, factory.kind.__mro__))
    modules: dict[str, ModuleType] = {}
    if factory.origin:
        sources.add_load(factory.origin.load)
    else:
        for item in [*classes, *home.values()]:
            name = item.__name__ if isinstance(item, ModuleType) else _module_of(item)
            if name == "__main__":
                modules[name] = sys.modules[name]
            elif is_users_module(sys.modules.get(name)):
                sources.add_module(name)
    modules |= sources.callers_modules()
    scopes = {id(vars(module)): (name, vars(module)) for name, module in modules.items()}
    if not str(home.get("__name__")).startswith("pitboss.agents."):
        scopes.setdefault(id(home), (f"the module of {factory.name}", home))
    return scopes | {
        id(kind): (f"its class {kind.__name__}", {kind.__name__: kind}) for kind in classes
    }


def _module_of(item: object) -> str:
    return str(getattr(item, "__module__", "")) if callable(item) else ""
