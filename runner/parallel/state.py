"""Carries the state of modules, as it is now, to a worker that has imported them anew."""

import pickle
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from types import CellType, FunctionType, ModuleType
from typing import Any

from pitboss.runner.parallel.pickling import Pickler, copying

# A module, and the way from it to an attribute.
Key = tuple[str, ...]
Modules = dict[str, ModuleType]


@dataclass(frozen=True)
class State:
    """Globals, class attributes and defaults. What cannot be pickled, the worker makes itself."""

    modules: list[str]
    values: bytes  # in one pickle, so that what was shared stays shared
    paths: set[Key]  # the values that hold a path of this machine

    @classmethod
    def of(cls, modules: Modules, there: Collection[str], folders: list[bytes]) -> "State":
        values, paths = {}, set()
        with _imported(modules), copying(but=there) as copied:
            for way, owner in _owners(modules):
                for name, value in _values(way, owner):
                    with suppress(Exception):
                        pickled = Pickler(there, copied).pickled(value)
                        values[*way, name] = value
                        if any(folder in pickled for folder in folders):
                            paths.add((*way, name))
            return cls([*modules], Pickler(there, copied).pickled(values), paths)

    def restore(self, known: Modules, is_moved: bool) -> None:
        with _imported(known):
            owners = dict(_owners({name: import_module(name) for name in self.modules}))
            for key, value in pickle.loads(self.values).items():
                if key[:-1] in owners and not (is_moved and key in self.paths):
                    setattr(owners[key[:-1]], key[-1], value)


def _owners(modules: Modules) -> Iterator[tuple[Key, Any]]:
    """Each module, and the classes, functions and closures that it defines."""
    pending: list[tuple[Key, Any]] = [((name,), module) for name, module in modules.items()]
    while pending:
        way, owner = pending.pop()
        yield way, owner
        if isinstance(owner, FunctionType):
            pending += [((*way, str(i)), cell) for i, cell in enumerate(owner.__closure__ or ())]
        elif not isinstance(owner, CellType):
            for name, item in list(vars(owner).items()):
                is_enum = isinstance(item, type) and issubclass(item, Enum)
                may_hold = isinstance(item, type | FunctionType) and not is_enum
                if may_hold and _is_defined(item, (*way, name)):
                    pending.append(((*way, name), item))


def _values(way: Key, owner: Any) -> Iterator[tuple[str, object]]:
    if isinstance(owner, CellType):
        with suppress(ValueError):  # an empty one
            yield "cell_contents", owner.cell_contents
        return
    if isinstance(owner, FunctionType):
        yield from ((name, getattr(owner, name)) for name in ("__defaults__", "__kwdefaults__"))
    for name, item in list(vars(owner).items()):
        is_slot = isinstance(owner, type) and hasattr(type(item), "__set__")
        if not (name.startswith("__") or is_slot or _is_defined(item, (*way, name))):
            yield name, item


def _is_defined(item: object, key: Key) -> bool:
    """Whether a `def` or a `class` put it there."""
    home, name = key[0], ".".join(key[1:])
    return callable(item) and getattr(item, "__qualname__", "") == name and item.__module__ == home


@contextmanager
def _imported(modules: Modules) -> Iterator[None]:
    """Another bot's helpers may have taken these modules' names since."""
    displaced = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in modules.keys() - displaced:
            del sys.modules[name]
        sys.modules.update(displaced)
