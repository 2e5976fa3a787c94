"""Pickles the user's code by value, as it is now. It mends what cloudpickle does with modules."""

import functools
import io
import marshal
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from pitboss.authorship import is_users
from pitboss.runner.bots.needs import Needs, is_users_module

_IDENTITY = ("__package__", "__file__")
_LEFT_BEHIND = ("__builtins__", "__loader__", "__spec__")


class Call:
    """Is unpickled as the result of this call."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self._reduced = (function, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """The receiver has the modules that are named in `there`, and gets copies of `copied`."""

    def __init__(self, there: Collection[str], copied: dict[str, ModuleType]) -> None:
        self.stream = io.BytesIO()
        super().__init__(self.stream)
        self.needs = Needs()  # of the functions that it has pickled
        self.modules: dict[str, ModuleType] = {}  # those that it has pickled whole
        self.homes: set[str] = set()  # those of `there` that it has referred to
        self.stand_ins: dict[int, Call] = {}  # by the `id` of what they stand for
        self._there = there
        # Functions get their module's own globals, so that each sees what the others change.
        self._blanks = {id(module): _blank_of(module) for module in copied.values()}
        for module in copied.values():
            self.globals_ref[id(vars(module))] = Call(vars, self._blanks[id(module)])
        for name in there:
            if hasattr(sys.modules.get(name), "__dict__"):
                self.globals_ref[id(vars(sys.modules[name]))] = Call(_globals_of, name)

    def pickled(self, item: object) -> bytes:
        self.dump(item)
        return self.stream.getvalue()

    def reducer_override(self, item: Any) -> Any:
        if id(item) in self.stand_ins:
            return self.stand_ins[id(item)].__reduce__()
        if isinstance(item, ModuleType | FunctionType | type | functools._lru_cache_wrapper):
            home = item.__name__ if isinstance(item, ModuleType) else item.__module__
            self.homes.update([home] if home in self._there else [])
        if id(item) in self._blanks:
            return self._reduce_module(item)
        # A function under `functools.cache` always pickles as a name, which a worker may not have.
        if isinstance(item, functools._lru_cache_wrapper) and self._is_copied(item.__module__):
            return _cached, (item.__wrapped__, item.cache_parameters())
        if isinstance(item, functools.cached_property):  # under Python 3.11 it holds a lock
            return functools.cached_property, (item.func,), {"attrname": item.attrname}
        if isinstance(item, CodeType):  # cloudpickle would drop the file's name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        reduced = super().reducer_override(item)
        if reduced is NotImplemented:
            return reduced
        if isinstance(item, FunctionType):
            self._note_function(item, reduced[2][1])
        elif len(reduced) > 2:
            # With cloudpickle's number for it, a class would overwrite its original or last copy.
            make, (*arguments, _number, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced

    def _is_copied(self, name: str) -> bool:
        return name == "__main__" or id(sys.modules.get(name)) in self._blanks

    def _reduce_module(self, module: ModuleType) -> tuple[Any, ...]:
        """The contents come last, since they may lead back to the module."""
        self.modules[module.__name__] = module
        contents = {
            name: item
            for name, item in vars(module).items()
            if name not in _LEFT_BEHIND and f"{module.__name__}.{name}" not in self._there
        }
        if "__path__" in contents:
            contents["__path__"] = list(contents["__path__"])
        return _same, (self._blanks[id(module)],), contents

    def _note_function(self, function: FunctionType, slots: dict[str, Any]) -> None:
        if function.__globals__.get("__name__") in self._there:
            slots["__globals__"] = {}
        elif is_users(function.__code__.co_filename):
            self.needs.add_code(function.__code__, function.__globals__.get("__package__"))


@contextmanager
def copying(but: Collection[str]) -> Iterator[dict[str, ModuleType]]:
    """Have all the user's modules go by value, but for these."""
    modules = {
        name: module
        for name, module in list(sys.modules.items())
        if name not in but and is_users_module(name, module)
    }
    added = modules.keys() - cloudpickle.list_registry_pickle_by_value()
    for name in added:
        cloudpickle.register_pickle_by_value(modules[name])
    try:
        yield modules
    finally:
        for name in added:
            cloudpickle.unregister_pickle_by_value(modules[name])


def _blank_of(module: ModuleType) -> Call:
    return Call(_blank, module.__name__, {key: vars(module).get(key) for key in _IDENTITY})


def _blank(name: str, identity: dict[str, object]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(identity)
    return module


def _same(item: object) -> object:
    return item


def _globals_of(module: str) -> dict[str, Any]:
    return vars(import_module(module))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
