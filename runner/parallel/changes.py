"""Carries what has changed in a module since it was imported to a worker that imports it anew."""

import pickle
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from importlib import import_module
from types import ModuleType

from pitboss.runner.parallel.pickling import Pickler, copying

# Pickled values, by their module, their class (or "") and their name.
Values = dict[tuple[str, str, str], bytes]


def values_in(modules: dict[str, ModuleType], there: Collection[str]) -> Values:
    """The globals and class attributes. What cannot be pickled stays as the worker makes it."""
    values = {}
    with _imported(modules), copying(but=there) as copied:
        for key, value in _contents(modules):
            with suppress(Exception):
                pickler = Pickler(there, copied)
                pickler.dump(value)
                values[key] = pickler.stream.getvalue()
    return values


def take_values(values: Values, modules: dict[str, ModuleType], there: Collection[str]) -> None:
    """Equal ones are left alone, because other objects may share them."""
    with _imported(modules):
        modules = {name: import_module(name) for name, _, _ in values}
        own = values_in(modules, there)
        for (module, kind, name), value in values.items():
            if value != own.get((module, kind, name)):
                owner = getattr(modules[module], kind) if kind else modules[module]
                setattr(owner, name, pickle.loads(value))


def _contents(modules: dict[str, ModuleType]) -> Iterator[tuple[tuple[str, str, str], object]]:
    for home, module in modules.items():
        for name, item in _named(module):
            if (getattr(item, "__module__", ""), getattr(item, "__qualname__", "")) != (home, name):
                yield (home, "", name), item
            elif isinstance(item, type) and not issubclass(item, Enum):
                yield from (((home, name, key), value) for key, value in _named(item))


def _named(owner: object) -> list[tuple[str, object]]:
    return [(name, item) for name, item in vars(owner).items() if not name.startswith("__")]


@contextmanager
def _imported(modules: dict[str, ModuleType]) -> Iterator[None]:
    """Another bot's helpers may have taken these modules' names since."""
    displaced = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in modules.keys() - displaced:
            del sys.modules[name]
        sys.modules.update(displaced)
