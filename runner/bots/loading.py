"""Imports a bot's file or module: once, and again when any of its belongings has changed."""

import atexit
import importlib
import inspect
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import cache_from_source
from pathlib import Path
from traceback import walk_stack
from types import ModuleType

from pitboss.authorship import is_users_module, users_file_of
from pitboss.bot_files import beside, import_file
from pitboss.runner.bots.belongings import Belongings
from pitboss.runner.caller import describe_with_traceback
from pitboss.table.errors import InputError


@dataclass(frozen=True, eq=False)
class Load:
    """One import of a bot's file (a path) or module (a name)."""

    place: Path | str
    folder: Path
    module: ModuleType
    belongings: Belongings


class _Loader:
    def __init__(self) -> None:
        self.loads: dict[tuple[Path | str, Path], Load] = {}
        self._stamps: dict[Path, object] = {}
        self._helpers: dict[str, ModuleType] = {}  # those that bots imported, and not the caller
        self._known: set[str] = set()  # all the modules that there were after the last load
        self._folders: set[str] = set()  # those that were put on the path

    def load(self, place: Path | str, folder: Path, shown: str) -> Load:
        sources = {file for old in self.loads.values() for file in old.belongings.sources}
        late = {n: it for n, it in self._new_modules().items() if users_file_of(it) in sources}
        self._helpers = {
            n: it for n, it in (self._helpers | late).items() if sys.modules.get(n) is it
        }
        self._forget_if_edited()
        self._forget_namesakes(folder)
        if (place, folder) not in self.loads:
            self.loads[place, folder] = self._import(place, folder, shown)
            self._stamps = self._stamps_now()
        self._keep_on_path(str(folder))
        self._known = set(sys.modules)
        return self.loads[place, folder]

    def let_go(self) -> None:
        """At exit, so that a bot's objects do not outlive the libraries that they need."""
        self.loads.clear()
        self._helpers.clear()

    def _import(self, place: Path | str, folder: Path, shown: str) -> Load:
        self._known = set(sys.modules)
        try:
            module = _imported(place, folder, shown)
        except BaseException:
            for name in self._new_modules():
                del sys.modules[name]  # they may be mended before the next try
            raise
        helpers = self._new_modules()
        self._helpers |= {n: it for n, it in helpers.items() if n == place or it is not module}
        belongings = Belongings({folder})
        for source in map(users_file_of, [module, *helpers.values()]):
            if source:
                belongings.add_source(source)
        return Load(place, folder, module, belongings)

    def _new_modules(self) -> dict[str, ModuleType]:
        names = sys.modules.keys() - self._known if self._known else set()
        return {name: sys.modules[name] for name in names if is_users_module(sys.modules[name])}

    def _stamps_now(self) -> dict[Path, object]:
        files = {file for old in self.loads.values() for file in old.belongings.files()}
        return {file: _stamp(file) for file in files}

    def _forget_if_edited(self) -> None:
        """But a module that the calling code holds keeps its changes, unless it is edited."""
        before, now = self._stamps, self._stamps_now()
        if not (edited := {f for f in before.keys() | now.keys() if before.get(f) != now.get(f)}):
            return
        self.loads.clear()
        self._stamps, held = {}, _held_by_callers()
        for name, module in list(self._helpers.items()):
            if users_file_of(module) in edited or id(module) not in held:
                self._forget(name)
        for file in (file for file in edited if file.suffix == ".py"):
            with suppress(OSError):  # bytecode hides an edit in the same second that keeps the size
                os.remove(cache_from_source(str(file)))

    def _forget_namesakes(self, folder: Path) -> None:
        """Two bots may each have their own helpers.py."""
        for key, old in list(self.loads.items()):
            both = [n for n in self._helpers if lives_in(folder, n) and lives_in(old.folder, n)]
            if old.folder != folder and both:
                del self.loads[key]
                for name in both:
                    self._forget(name)
                self._stamps = self._stamps_now()

    def _forget(self, name: str) -> None:
        del self._helpers[name]
        sys.modules.pop(name, None)

    def _keep_on_path(self, folder: str) -> None:
        """Where it serves late imports but hides nothing, except the folders of earlier bots."""
        if folder in self._folders or folder not in sys.path:
            self._folders.add(folder)
            others = [entry for entry in sys.path if entry != folder]
            sys.path[:] = sorted([folder, *others], key=self._folders.__contains__)


_loader = _Loader()
load = _loader.load
atexit.register(_loader.let_go)


def any_loaded() -> bool:
    return bool(_loader.loads)


def lives_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    if (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file():
        return True
    # A plain folder is a package too, unless a real one has its name.
    return (folder / top).is_dir() and not getattr(sys.modules.get(top), "__file__", None)


def _imported(place: Path | str, folder: Path, shown: str) -> ModuleType:
    importlib.invalidate_caches()
    try:
        with beside(folder):
            return import_file(place) if isinstance(place, Path) else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            text = f"There is no module {place!r} here. For a file, write FILE.py:NAME."
            raise InputError(text) from None
        raise InputError(f"{shown} does not import: it {describe_with_traceback(error)}") from error


def _held_by_callers() -> set[int]:
    frames = [frame for frame, _ in walk_stack(inspect.currentframe())]
    own = [frame for frame in frames if frame.f_globals is not globals()]
    scopes = [vars(sys.modules["__main__"]), *(s for f in own for s in (f.f_globals, f.f_locals))]
    return {id(item) for scope in scopes for item in list(scope.values())}


def _stamp(file: Path) -> object:
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None
