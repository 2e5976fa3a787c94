"""Imports a bot's file or module, and keeps a record from which a worker can do the same."""

import atexit
import importlib
import itertools
import os
import random
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

from pitboss.authorship import is_users, user_traceback
from pitboss.runner.bots.needs import Needs, is_users_module
from pitboss.table.errors import InputError
from pitboss.table.failures import describe_failure

# Code that uses these names may leave other values behind each time that it is imported.
_CHANCE = {"random", "secrets", "uuid", "urandom", "rand", "randn", "default_rng", "Random"}
_CLOCK = {"time", "time_ns", "now", "today"}


@dataclass(eq=False)
class Load:
    """One import of a bot's file (a path) or module (a name), and what it depended on."""

    place: Path | str
    folder: Path
    name: str
    start: Path = field(default_factory=Path.cwd)
    environment: dict[str, str] = field(default_factory=os.environ.copy)
    number: int = field(default_factory=itertools.count().__next__)
    needs: Needs = field(default_factory=Needs)
    data: dict[Path, object] = field(default_factory=dict)  # the files it read, and their stamps
    modules: dict[str, ModuleType] = field(default_factory=dict)  # the user's that it uses
    own: set[str] = field(default_factory=set)  # those that the calling script did not import
    # Whether importing it again is sure to give what this process now has.
    is_repeatable: bool = True

    def is_edited(self) -> bool:
        sources = self.needs.sources.items()
        return any(read(file) != source for file, source in sources) or any(
            _stamp(file) != stamp for file, stamp in self.data.items()
        )


_loads: dict[tuple[Path | str, Path], Load] = {}
# The modules that loads have imported or will, as opposed to the calling script, and which did.
_importers: dict[str, Load] = {}
_added_folders: set[str] = set()
_under_way: ContextVar[Load | None] = ContextVar("load", default=None)


def load(place: Path | str, folder: Path, shown: str, name: str | None = None) -> Load:
    """Import it, unless that was done and none of its files has changed since."""
    _forget_stale(folder)
    if (place, folder) not in _loads:
        new = Load(place, folder, name or _name_for(place))
        with _importing(shown, folder), _recorded(new):
            module = _execute(place, new.name, new.needs)
        if module is None:
            raise InputError(f"There is no module {place!r} here. For a file, write FILE.py:NAME.")
        new.modules[new.name] = module
        _loads[place, folder] = new
    _keep_on_path(str(folder))
    return _loads[place, folder]


def any_loaded() -> bool:
    return bool(_loads)


def begin_run() -> None:
    """Since an earlier run's loads, the calling script or the bots may have changed anything."""
    for earlier in [*_loads.values(), *_importers.values()]:
        earlier.is_repeatable = False


def _name_for(place: Path | str) -> str:
    # After the whole path, so that old/bot.py, new/bot.py and random.py all keep apart.
    return place if isinstance(place, str) else f"bot_{zlib.crc32(os.fsencode(place)):08x}"


def _execute(place: Path | str, name: str, needs: Needs) -> ModuleType | None:
    if isinstance(place, Path):
        needs.add_source(place, None)
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(place)
        exec(compile(needs.sources[place], place, "exec", dont_inherit=True), vars(module))
        # Last, as after any import, so that Python tears it down before the libraries it uses.
        sys.modules[name] = sys.modules.pop(name, module)
        return module
    needs.add_module(name)
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
    return None


@contextmanager
def _importing(shown: str, folder: Path) -> Iterator[None]:
    """Let the code import its neighbours as a script would, and word its failure."""
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    except (Exception, SystemExit) as error:
        text = f"{shown} does not import: it {describe_failure(error)}\n{user_traceback(error)}"
        raise InputError(text.rstrip()) from error
    finally:
        with suppress(ValueError):
            sys.path.remove(str(folder))


def _keep_on_path(folder: str) -> None:
    """Where it serves late imports but hides nothing, except the folders of earlier bots."""
    if folder in _added_folders or folder not in sys.path:
        _added_folders.add(folder)
        others = [entry for entry in sys.path if entry != folder]
        sys.path[:] = sorted([folder, *others], key=_added_folders.__contains__)


@contextmanager
def _recorded(new: Load) -> Iterator[None]:
    _listen_for_files()
    before, path, chance = dict(sys.modules), [*sys.path], random.getstate()
    token = _under_way.set(new)
    try:
        yield
    except BaseException:
        for name in _users_modules_since(before):  # they may be mended before the next try
            del sys.modules[name]
        raise
    finally:
        _under_way.reset(token)
    needs = new.needs
    for name in set(_users_modules_since(before)) - {new.name}:
        needs.add_module(name)
    if sys.path != path:  # late imports may be found there
        for file in list(needs.sources):
            needs.add_source(file, None)
    _importers.update({name: new for name in needs.modules if name not in before})
    new.own = needs.modules & _importers.keys()
    new.modules = {name: sys.modules[name] for name in needs.modules if name in sys.modules}
    importers = {_importers[name] for name in new.own}
    for importer in importers:
        new.data |= importer.data
    new.data = {file: _stamp(file) for file in new.data}
    is_untouched = new.own == needs.modules and all(it.is_repeatable for it in importers)
    may_vary = random.getstate() != chance or needs.names & _CHANCE or needs.words & _CLOCK
    new.is_repeatable &= is_untouched and not may_vary


def _users_modules_since(before: dict[str, ModuleType]) -> list[str]:
    modules = list(sys.modules.items())
    return [name for name, it in modules if name not in before and is_users_module(name, it)]


@cache
def _listen_for_files() -> None:
    sys.addaudithook(_on_event)
    # The hook is never released, and must not keep a bot's objects past the libraries they need.
    atexit.register(_loads.clear)
    atexit.register(_importers.clear)


def _on_event(event: str, details: tuple[Any, ...]) -> None:
    """Notes the user's files that an import runs or reads, however it came by their names."""
    if event not in ("open", "exec", "sqlite3.connect") or not (new := _under_way.get()):
        return
    name = getattr(details[0], "co_filename", details[0])
    if not isinstance(name, str | bytes | os.PathLike) or not os.path.isfile(name):
        return
    file = Path(os.path.abspath(os.fsdecode(name)))
    if event == "exec":
        if file.suffix == ".py" and file not in new.needs.sources and is_users(file):
            new.needs.sources[file] = read(file) or b""
        return
    is_written = event == "open" and details[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND)
    if is_written and file in new.data:  # the next import will read something else
        new.is_repeatable = False
    elif not is_written and file.suffix not in (".py", ".pyc") and _is_near(file, new):
        new.data[file] = None


def _is_near(file: Path, new: Load) -> bool:
    """Libraries read the system's files and hidden settings, which are not the bot's."""
    homes = [home for home in (new.folder, new.start, new.folder.parent) if home != home.parent]
    ways = [file.parent.relative_to(home).parts for home in homes if file.is_relative_to(home)]
    return is_users(file) and any(all(part[0] != "." for part in way) for way in ways)


def _forget_stale(folder: Path) -> None:
    """Edits must reach a notebook's next run, and two bots may each have their own helpers.py."""
    edited = {old for old in {*_loads.values(), *_importers.values()} if old.is_edited()}
    held = {id(item) for item in vars(sys.modules["__main__"]).values()}
    for name, importer in list(_importers.items()):
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None)
        source = file and importer.needs.sources.get(Path(file))
        homes = {importer.folder, folder}
        is_namesake = len(homes) == 2 and all(lives_in(home, name) for home in homes)
        # The calling script may have taken it up since, and then its changes must stay.
        is_kept = id(module) in held and file and read(Path(file)) == source
        if file and source is None:  # the script has imported another of that name
            del _importers[name]
        elif is_namesake or (importer in edited and not is_kept):
            del _importers[name]
            sys.modules.pop(name, None)
    for key, old in list(_loads.items()):
        if old in edited or not old.own <= _importers.keys():
            del _loads[key]
    for file, source in (item for old in edited for item in old.needs.sources.items()):
        if read(file) != source:  # bytecode hides an edit in the same second that keeps the size
            with suppress(OSError):
                os.remove(cache_from_source(str(file)))


def lives_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    if (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file():
        return True
    # A plain folder is a package too, unless a real one has its name.
    return (folder / top).is_dir() and not getattr(sys.modules.get(top), "__file__", None)


def read(file: Path) -> bytes | None:
    with suppress(OSError):
        return file.read_bytes()
    return None


def _stamp(file: Path) -> object:
    with suppress(OSError):
        return file.stat().st_mtime_ns, file.stat().st_size
    return None
