"""What another process needs of a bot: its pickle, and the user's modules that it imports."""

import ast
import dis
import functools
import io
import marshal
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from pitboss.authorship import is_users, is_users_source, users_file_of
from pitboss.runner.bots.loading import Load, is_a_loads

_CACHED = type(functools.cache(int))


class Sources:
    """Some of the user's source files, with all that their `import` statements lead to.

    Statements inside functions count too. A module that is fetched in any other way is missed,
    unless a load has fetched it already.
    """

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self._names: set[str] = set()

    def add_load(self, load: Load) -> None:
        if isinstance(load.source, str):
            self.add_module(load.source, load.folder)
        for file in filter(None, map(users_file_of, [load.module, *load.helpers.values()])):
            self.add_file(file, load.folder)

    def add_module(self, name: str, folder: Path | None = None) -> None:
        """With the packages that it is in. `folder` is searched before the path."""
        folders = [it for it in [folder, *sys.path] if it is not None and is_users(it)]
        parts = name.split(".")
        for depth in range(1, len(parts) + 1):
            self._names.add(name := ".".join(parts[:depth]))
            module = sys.modules.get(name)
            if module and not is_a_loads(module):
                file = users_file_of(module)
            else:
                file = next(
                    filter(None, (_file_at(Path(it, *parts[:depth])) for it in folders)), None
                )
            if file and name != "__main__":
                self.add_file(file, folder)

    def add_file(self, file: Path, folder: Path | None = None) -> None:
        file = Path(os.path.abspath(file))
        if file in self.files or not is_users_source(str(file)):
            return
        self.files.add(file)
        self.add_imports_of(file, folder)

    def add_imports_of(self, file: Path, folder: Path | None = None) -> None:
        for name, level in _imports_in(file):
            if not level:
                self.add_module(name, folder)
                continue
            place = file.joinpath(*[os.pardir] * level)
            for part in name.split("."):
                place = Path(os.path.abspath(place / part))
                if found := _file_at(place):
                    self.add_file(found, folder)

    def callers_modules(self) -> dict[str, ModuleType]:
        """Those of these files that the caller has imported, and so may have changed."""
        tops = {name.partition(".")[0] for name in self._names} - {"__main__", "pitboss"}
        modules = {n: it for n, it in list(sys.modules.items()) if n.partition(".")[0] in tops}
        files = {name: users_file_of(module) for name, module in modules.items()}
        return {
            name: modules[name]
            for name, file in files.items()
            if file and Path(os.path.abspath(file)) in self.files and not is_a_loads(modules[name])
        }


def _file_at(place: Path) -> Path | None:
    return next(filter(os.path.isfile, [place / "__init__.py", Path(f"{place}.py")]), None)


def _imports_in(file: Path) -> Iterator[tuple[str, int]]:
    """Each name that may be a module, and how many dots stand in front of it."""
    tree = ast.Module([], [])
    # Importing the file will say what is wrong with it.
    unreadable = (OSError, SyntaxError, ValueError, RecursionError, MemoryError)
    with suppress(*unreadable), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            yield from ((package + alias.name, node.level) for alias in node.names)


class BotPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Mends what cloudpickle cannot send, and adds the modules that a pickle needs to `sources`."""

    def __init__(self, sources: Sources) -> None:
        self._stream, self._sources = io.BytesIO(), sources
        super().__init__(self._stream)

    def dumps(self, item: object) -> bytes:
        self.dump(item)
        return self._stream.getvalue()

    def reducer_override(self, item: Any) -> Any:
        for name in _modules_named_by(item):
            self._sources.add_module(name)
        if type(item) is _CACHED and not _is_importable(item):  # it would go by its name
            return _cached, (item.__wrapped__, item.cache_parameters())
        if type(item) is functools.cached_property:  # under Python 3.11 it holds a lock
            return functools.cached_property, (item.func,), {"attrname": item.attrname}
        if type(item) is CodeType:  # cloudpickle would drop the file's name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        return super().reducer_override(item)


def _modules_named_by(item: Any) -> list[str]:
    """A function of a script or a notebook travels as code, which may import in mid-game."""
    if isinstance(item, ModuleType):
        return [item.__name__]
    if type(item) is CodeType:
        own = [it.argval for it in dis.get_instructions(item) if it.opname == "IMPORT_NAME"]
        inner = (constant for constant in item.co_consts if type(constant) is CodeType)
        return [*filter(None, own), *(name for code in inner for name in _modules_named_by(code))]
    is_named = isinstance(item, type | FunctionType | _CACHED) and _is_importable(item)
    return [item.__module__] if is_named else []


def _is_importable(function: Any) -> bool:
    found = sys.modules.get(function.__module__) if function.__module__ != "__main__" else None
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
