"""A checksum of the data at the top of a bot's modules and classes.

It tells whether another process has the same bot, and whether a module that two seats share has
changed in play. It covers numbers, text, `Spot`s, NumPy arrays, containers and the user's own
objects of those, and what a `functools.cache` function of no arguments has returned.
"""

import inspect
import os
import sys
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from numbers import Number
from types import SimpleNamespace
from typing import Any
from zlib import crc32

from pitboss.authorship import is_users_class
from pitboss.table.choices import Info
from pitboss.table.spots import Spot

Scopes = Mapping[str, Mapping[str, Any]]  # the globals of some modules, each under a name
Checksums = dict[str, dict[str, int]]  # for each of those, by variable

_PLAIN = {int, float, bool, str, type(None)}
_NO_DATA = 0  # which None is too, since it often stands in for a client that is made on first use


def scopes_named(modules: Iterable[str]) -> Scopes:
    """For another process. A module that it cannot import is one that its bot cannot use."""
    scopes = {}
    for name in modules:
        with suppress(ImportError):
            scopes[name] = vars(import_module(name))
    return scopes


def checksums_of(scopes: Scopes) -> Checksums:
    summer = _Summer("")
    return {
        label: {
            name: summer.of_variable(value() if _is_cache(value) else value)
            for name, value in _variables(scope)
            if not _is_cache(value) or value.cache_info().currsize
        }
        for label, scope in scopes.items()
    }


def first_change(before: Checksums, scopes: Scopes, root: str = "") -> str | None:
    """Words for a variable that is not as it was. Paths are compared without `root`."""
    summer = _Summer(root)
    for label, scope in scopes.items():
        sums, now = before.get(label, {}), dict(_variables(scope))
        for name in sorted(sums.keys() | now.keys()):
            then, value = sums.get(name, _NO_DATA), now.get(name)
            if _is_cache(value):
                then, value = _through_cache(value, sums.get(name), summer)
            if summer.of_variable(value) != then:
                return f"`{name}` in {os.path.basename(scope.get('__file__') or label)}"
    return None


def _through_cache(function: Any, then: int | None, summer: "_Summer") -> tuple[int, object]:
    """The sum to expect, and the value. A value that is new since is set against a fresh one."""
    if then:
        return then, function()
    if then is None and function.cache_info().currsize and summer.of_variable(function()):
        return summer.of_variable(function.__wrapped__()), function()
    return _NO_DATA, None


def _variables(scope: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in list(scope.items()):
        if name.startswith("__"):
            continue
        yield name, value
        if issubclass(type(value), type) and is_users_class(value):
            for attribute, item in list(vars(value).items()):
                if not (attribute.startswith("_") and attribute.endswith("_")):
                    is_static = type(item) is staticmethod
                    yield f"{name}.{attribute}", item.__func__ if is_static else item


def _is_cache(value: Any) -> bool:
    return hasattr(type(value), "cache_info") and not inspect.signature(value).parameters


class _Summer:
    def __init__(self, root: str) -> None:
        self._root = root
        self._known: dict[int, tuple[object, int]] = {}  # holding each keeps its id its own

    def of_variable(self, value: object) -> int:
        try:
            return self._sum(value)
        except (RecursionError, RuntimeError, ValueError):  # too deep, in use, or too many digits
            return _NO_DATA

    def _sum(self, value: Any) -> int:
        kind = type(value)
        if kind in (tuple, list) and _PLAIN.issuperset(map(type, value)):  # as in a large table
            return self._of_text(repr(value))
        if issubclass(kind, str | bytes | Number):
            return self._of_text(repr(value))
        if id(value) not in self._known:
            self._known[id(value)] = (value, _NO_DATA)  # for whatever leads back to it
            self._known[id(value)] = (value, self._of_container(value, kind))
        return self._known[id(value)][1]

    def _of_container(self, value: Any, kind: type) -> int:
        """A set's order differs in each process, and so does that of a dict made from one."""
        if issubclass(kind, dict | Info):
            pairs = (_mixed([self._sum(key), self._sum(item)]) for key, item in value.items())
            return 1 + sum(pairs)
        if issubclass(kind, set | frozenset):
            return 1 + sum(_mixed([self._sum(item)]) for item in value)
        if issubclass(kind, list | tuple | deque):
            return _mixed(map(self._sum, value))
        if issubclass(kind, Spot):
            return self._sum([getattr(value, field.name) for field in fields(value)])
        if (numpy := sys.modules.get("numpy")) and issubclass(kind, numpy.ndarray):
            if value.dtype.hasobject:
                return self._sum(value.tolist())
            return crc32(value.tobytes(), self._sum(value.shape))
        if issubclass(kind, bytearray | array):
            return crc32(value)
        if kind is SimpleNamespace or (is_users_class(kind) and not issubclass(kind, type)):
            return self._sum(object.__getstate__(value))  # its attributes, with any in slots
        return _NO_DATA

    def _of_text(self, text: str) -> int:
        return crc32(text.replace(self._root, "").encode(errors="replace"))


def _mixed(sums: Iterable[int]) -> int:
    return hash(tuple(sums)) % 2**32  # the hash of whole numbers is the same in every process
