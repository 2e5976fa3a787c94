"""A fingerprint of the variables that bots can reach outside their agents.

It starts from a bot and follows what the user's code names: globals, closures, class attributes,
modules and environment variables. Each gets a digest that does not depend on the process, and
that tells two things. If a worker's digests differ, it does not have the same bot. If they change
during play, tables share state. What cannot be pickled, such as a lock, counts by its type alone.
"""

import dis
import gc
import hashlib
import inspect
import itertools
import os
import pickle
import sys
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, GeneratorType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from pitboss.authorship import is_built_in, is_users, is_users_class, is_users_module, users_file_of
from pitboss.runner.bots.belongings import IMPORTERS

ENVIRONMENT = "the environment"
_RESOURCE = "!"  # ends the digest of whatever holds something that cannot be pickled


class Variable(NamedTuple):
    name: str
    home: str  # a file, a class, a function or the environment

    def __str__(self) -> str:
        return f"`{self.name}` in {self.home}"


Digests = dict[Variable, set[str]]  # with several where two files have one name


@dataclass
class Fingerprint:
    digests: Digests = field(default_factory=lambda: defaultdict(set))
    sources: set[Path] = field(default_factory=set)  # of the modules that it went through
    imports: set[str] = field(default_factory=set)  # all that the functions import
    late: set[str] = field(default_factory=set)  # those of the user's that are imported already
    texts: set[str] = field(default_factory=set)


def fingerprint(bots: dict[str, object], root: Path | None = None) -> Fingerprint:
    """`root` is the folder of copies, if the bots' files have been sent here from elsewhere."""
    walk = _Walk(str(root or ""))
    with warnings.catch_warnings(action="ignore"):  # about what is pickled
        for name, bot in bots.items():
            walk.note(Variable(name, "its seat"), bot)
    return walk.found


def difference(ours: Digests, theirs: Digests) -> str | None:
    """Words for the first, between this process and another."""
    for variable in sorted(ours.keys() | theirs.keys()):
        if ours.get(variable) != theirs.get(variable):
            return (
                f"{variable} is not the same in another process: it differs with each import, or "
                "has been changed since"
            )
    return None


def changes(before: Digests, now: Digests) -> Iterator[Variable]:
    """A late import is no change, and nor is a connection or a pool that is made on first use."""
    homes = {variable.home for variable in before}
    for variable, digests in now.items():
        old = before.get(variable, set())
        is_first_use = _hold_resources(digests) and not _hold_resources(old)
        if digests != old and variable.home in homes and not is_first_use:
            yield variable


def _hold_resources(digests: Iterable[str]) -> bool:
    return any(digest.endswith(_RESOURCE) for digest in digests)


class _Mentions(NamedTuple):
    globals: frozenset[str]
    imports: frozenset[str]
    texts: frozenset[str]


class _Walk:
    def __init__(self, root: str) -> None:
        self.found = Fingerprint()
        self._root = root
        self._seen: dict[int, tuple[object, str]] = {}  # holding each keeps its id its own
        self._sets: dict[int, Set[object]] = {}  # among the globals so far

    def note(self, variable: Variable, value: object) -> None:
        with suppress(Exception):  # such as a bot's thread that changes a dict just now
            self.found.digests[variable].add(_hashed([self._digest(value)]))

    def _digest(self, item: Any) -> str:
        kind = type(item)
        if issubclass(kind, str | PurePath):
            return repr(str(item).replace(self._root, ""))
        if item is None or issubclass(kind, int | float | bytes):
            return repr(item)
        if id(item) not in self._seen:
            self._seen[id(item)] = (item, "")  # for whatever leads back to it
            self._seen[id(item)] = (item, _hashed(list(self._parts(item, kind))))
        return self._seen[id(item)][1]

    def _parts(self, item: Any, kind: type) -> Iterator[str]:
        if kind is FunctionType and is_users(item.__code__.co_filename):
            self._note_function(item)
            yield self._digest(item.__code__)
        elif kind is CodeType:
            yield from map(self._digest, (item.co_code, item.co_names, item.co_consts))
        elif issubclass(kind, type):
            self._note_class(item)
            yield item.__name__
        elif issubclass(kind, ModuleType):
            self._note_module(item)
        elif issubclass(kind, set | frozenset | dict | list | tuple | deque):
            yield from self._members(item)
            extras = (getattr(item, name, None) for name in ("__dict__", "default_factory"))
            yield from map(self._digest, (kind, *filter(None, extras)))
        elif (contents := _contents(item, kind)) is not None:
            yield from map(self._digest, (kind, *contents))
        else:
            yield getattr(item, "__name__", "") if inspect.isroutine(item) else _pickled(item)

    def _members(self, container: Any) -> Iterable[str]:
        """A set's order differs in each process, and so does that of a dict made from one."""
        if isinstance(container, dict):
            items = [f"{self._digest(k)}:{self._digest(v)}" for k, v in container.items()]
            return sorted(items) if container.keys() in self._sets.values() else items
        members = map(self._digest, list(container))
        return sorted(members) if isinstance(container, set | frozenset) else members

    def _note_sets(self, scope: dict[str, Any]) -> None:
        self._sets |= {id(it): it for it in list(scope.values()) if type(it) in (set, frozenset)}

    def _note_function(self, function: FunctionType) -> None:
        code, scope = function.__code__, function.__globals__
        mentions, file = _mentions(code), os.path.basename(code.co_filename)
        self._note_source(sys.modules.get(scope.get("__name__", "")))
        self.found.imports |= mentions.imports
        self.found.texts |= mentions.texts
        self._note_sets(scope)
        may_use_any = mentions.globals & {"globals", "eval", "exec"}
        for name in sorted(scope.keys() if may_use_any else mentions.globals & scope.keys()):
            if not name.startswith("__"):
                self.note(Variable(name, file), scope[name])
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # an empty one
                self.note(Variable(name, file), cell.cell_contents)
        extras = (function.__defaults__, function.__kwdefaults__, vars(function))
        self.note(Variable(code.co_name, file), extras)
        for name in mentions.texts & os.environ.keys():
            self.note(Variable(name, ENVIRONMENT), os.environ[name])
        for name in sorted(sys.modules) if mentions.imports else ():
            if name.rpartition(".")[2] in mentions.imports and is_users_module(sys.modules[name]):
                self.found.late.add(name)
                self._digest(sys.modules[name])

    def _note_class(self, kind: type) -> None:
        for base in filter(is_users_class, kind.__mro__):
            self._note_source(sys.modules.get(base.__module__))
            for name, value in list(vars(base).items()):
                is_method = type(value) is FunctionType and not name.startswith("__annotate")
                if is_method or not (name.startswith("_") and name.endswith("_")):
                    self.note(Variable(name, f"class {base.__name__}"), value)

    def _note_module(self, module: ModuleType) -> None:
        if not is_users_module(module):
            return
        file = users_file_of(module)
        self._note_source(module)
        self._note_sets(vars(module))
        for name, value in list(vars(module).items()):
            if type(value) is ModuleType:  # a package gains one with each late import
                self._digest(value)
            elif file and not name.startswith("__"):
                self.note(Variable(name, file.name), value)

    def _note_source(self, module: ModuleType | None) -> None:
        if module is not sys.modules["__main__"] and (file := users_file_of(module)):
            self.found.sources.add(file)


def _contents(item: Any, kind: type) -> Iterable[object] | None:
    """What the item holds, unless it is a library's own affair."""
    if kind is GeneratorType:
        frame = item.gi_frame
        return (frame.f_lasti, dict(frame.f_locals)) if frame else ()
    if kind.__module__ == "itertools":  # which Python 3.14 no longer pickles
        return [repr(item)] if kind is itertools.count else gc.get_referents(item)
    if kind is partial:
        return item.func, item.args, item.keywords
    if kind is MethodType:
        return (item.__func__, item.__self__) if _is_open(type(item.__self__)) else None
    if kind is property:
        return item.fget, item.fset
    if kind is cached_property:
        return [item.func]
    if kind in (staticmethod, classmethod):
        return [item.__func__]
    if _is_open(kind):
        return [_fields(item)]
    # As under `functools.cache`, whose memory changes no answer.
    return [item.__wrapped__] if callable(item) and hasattr(item, "__wrapped__") else None


def _is_open(kind: type) -> bool:
    return kind is SimpleNamespace or is_built_in(kind) or is_users_class(kind)


def _fields(item: object) -> dict[str, object]:
    """Without those that a `cached_property` has filled in."""
    state: Any = object.__getstate__(item)
    plain, slots = state if type(state) is tuple else (state, {})
    fields = {**(plain or {}), **slots}.items()
    return {k: v for k, v in fields if type(getattr(type(item), k, None)) is not cached_property}


@lru_cache(1024)
def _mentions(code: CodeType) -> _Mentions:
    steps = list(dis.get_instructions(code))
    inner = [_mentions(constant) for constant in code.co_consts if type(constant) is CodeType]
    names = {s.argval for s in steps if s.opname.endswith("_GLOBAL") or s.opname == "LOAD_NAME"}
    texts = {constant for constant in code.co_consts if type(constant) is str}
    imports = {step.argval for step in steps if step.opname in ("IMPORT_NAME", "IMPORT_FROM")}
    imports |= texts if IMPORTERS & {*code.co_names} else set()
    own = (names, {part for name in imports for part in name.split(".")}, texts)
    return _Mentions(*(frozenset().union(*each) for each in zip(own, *inner, strict=True)))


def _pickled(item: object) -> str:
    digest = hashlib.blake2b()
    try:
        pickle.Pickler(SimpleNamespace(write=digest.update), 5).dump(item)
    except Exception:
        return type(item).__name__ + _RESOURCE
    return digest.hexdigest()


def _hashed(parts: list[str]) -> str:
    digest = hashlib.blake2b(" ".join(parts).encode(errors="replace"), digest_size=12)
    return digest.hexdigest() + _RESOURCE * _hold_resources(parts)
