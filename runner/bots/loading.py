"""Imports a user's file or module afresh, with its own copy of each helper that it imports.

So no two seats share a variable, two bots may each have a helpers.py, and an edit reaches the next
run. Installed libraries, and modules that the caller has already imported, are shared as usual.

Python keeps one module under each name, in `sys.modules`. So each `Load` keeps its helpers itself,
and puts them there while one of its `import` statements runs, even one in mid-game. In between, a
helper stays there only if no other load has one of that name. `pickle` looks for it there.
"""

import builtins
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from pitboss.authorship import is_users, is_users_source
from pitboss.bot_files import SourceLoader, beside, free_name_for, spec_for
from pitboss.runner.bots.chance import seed_chance

_open: list["Load"] = []  # in the whole process, since that has one `sys.modules`
_one_at_a_time = threading.RLock()
_IMPORTING: ContextVar["Load | None"] = ContextVar("importing", default=None)
_OF_THIS_RUN: ContextVar[list["Load"]] = ContextVar("loads")
was_ever_used = False


class Load:
    """One import of a file (a path) or a module (a name), whose neighbours are in `folder`.

    `chance` seeds the global generators, so that each process draws the same as it imports.
    """

    module: ModuleType

    def __init__(self, source: Path | str, folder: Path, chance: str) -> None:
        global was_ever_used
        was_ever_used = True
        self.source, self.folder, self.chance = source, folder, chance
        self.helpers: dict[str, ModuleType] = {}
        self._found: set[str] = set()  # the names of the helpers, with any whose import failed
        # An `import` statement calls the `__import__` among its own module's built-in names.
        self._globals: dict[str, object] = {
            "__builtins__": vars(builtins) | {"__import__": self._import}
        }
        self._file_name = self._path_entry = ""
        is_users(folder)  # its first call imports modules, which `_Finder` would ask it about
        self._open()
        _OF_THIS_RUN.get([]).append(self)
        importlib.invalidate_caches()
        seed_chance(chance)
        with self._in_place():
            if isinstance(source, Path):
                self._import_file(source)
            else:
                self.module = importlib.import_module(source)

    def _import_file(self, file: Path) -> None:
        self._file_name = free_name_for(file)
        spec: Any = spec_for(self._file_name, str(file), self._globals)
        self.module = sys.modules[self._file_name] = module_from_spec(spec)
        spec.loader.exec_module(self.module)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = _top_of(name)
        is_shared = not level and top in sys.modules and not any(it.has(top) for it in _open)
        if is_shared or _IMPORTING.get() is self:
            return builtins.__import__(name, globals, locals, fromlist, level)
        with self._in_place():
            return builtins.__import__(name, globals, locals, fromlist, level)

    @contextmanager
    def _in_place(self) -> Iterator[None]:
        """Within the block, `sys.modules` has this load's helpers and no other load's."""
        with _one_at_a_time, beside(self.folder):
            is_closed = self not in _open  # as when a bot's thread outlasts the run
            if is_closed:
                self._open()
            token = _IMPORTING.set(self)
            _arrange_helpers()
            try:
                yield
            finally:
                _IMPORTING.reset(token)
                self.close() if is_closed else _arrange_helpers()

    def _open(self) -> None:
        # At the end of the path the folder hides nothing, and serves any process that a bot spawns.
        self._path_entry = str(self.folder)
        sys.path.append(self._path_entry)
        _open.append(self)

    def close(self) -> None:
        with _one_at_a_time:
            self.collect_helpers()
            self.withdraw_helpers()
            sys.modules.pop(self._file_name, None)
            self._file_name = ""  # which a later load may take
            if self._path_entry in sys.path:
                del sys.path[-1 - sys.path[::-1].index(self._path_entry)]
            _open.remove(self)
            _arrange_helpers()

    def adopt(self, spec: ModuleSpec) -> None:
        """Take a module that is about to be imported as one of its helpers."""
        self._found.add(spec.name)
        if type(spec.loader) is SourceFileLoader:
            spec.loader = SourceLoader(spec.name, str(spec.origin), self._globals)

    def collect_helpers(self) -> None:
        self.helpers |= {name: sys.modules[name] for name in self._found if name in sys.modules}
        self._found.clear()

    def withdraw_helpers(self) -> None:
        for name, module in self.helpers.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    def has(self, top: str) -> bool:
        """Whether it has a helper of this top-level name, or is importing one."""
        return top in self.helpers or top in self._found


def _arrange_helpers() -> None:
    importing = _IMPORTING.get()
    for load in _open:
        load.collect_helpers()
    for load in _open:
        for name, module in load.helpers.items():
            is_alone = sum(other.has(_top_of(name)) for other in _open) == 1
            if load is importing or (importing is None and is_alone):
                sys.modules[name] = module
            elif sys.modules.get(name) is module:
                del sys.modules[name]


class _Finder:
    """Finds each module as Python would, and gives those of the user's to the load that asks."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not _open:
            return None
        others = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec = next(filter(None, (it.find_spec(name, path, target) for it in others)), None)
        is_top, top = path is None, _top_of(name)
        if spec is None or (is_top and not _is_users(spec)):
            return spec
        # What is inside a package belongs to whoever the package belongs to.
        owners = [it for it in _open if it.has(top)]
        if importing := _IMPORTING.get():
            owners = [importing] if is_top or importing in owners else []
        elif is_top:
            owners = [it for it in _open if it in owners or _is_in(it.folder, top)]
        if len(owners) > 1:
            raise ImportError(
                f"Several bots or games each have their own {top}, so it cannot be fetched by its "
                "name in mid-game. Use an `import` statement, or do this at the top of the file.",
                name=name,
            )
        for owner in owners:
            owner.adopt(spec)
        return spec


sys.meta_path.insert(0, _Finder())


def _top_of(name: str) -> str:
    return name.partition(".")[0]


def _is_users(spec: ModuleSpec) -> bool:
    """A plain folder is a package too, and has no origin."""
    if spec.origin:
        return is_users_source(spec.origin)
    return all(map(is_users, spec.submodule_search_locations or [__file__]))


def _is_in(folder: Path, name: str) -> bool:
    return PathFinder.find_spec(name, [str(folder)]) is not None


@contextmanager
def own_imports() -> Iterator[None]:
    """Whatever is loaded within the block is gone from `sys.modules` after it."""
    loads: list[Load] = []
    token = _OF_THIS_RUN.set(loads)
    try:
        yield
    finally:
        _OF_THIS_RUN.reset(token)
        for load in loads:
            load.close()


def is_a_loads(module: ModuleType) -> bool:
    """As opposed to one that the caller imported."""
    return any(module in load.helpers.values() for load in _open)
