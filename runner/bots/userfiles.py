"""Finds the user's own bot, given as FILE.py, FILE.py:NAME or MODULE:NAME."""

import ast
import importlib
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import permutations
from pathlib import Path
from types import ModuleType

from pitboss.runner.bots.factory import could_play
from pitboss.table.errors import InputError
from pitboss.table.failures import describe_failure, user_traceback

# The bot files that are loaded, with the source that each had, so that an edit reloads it.
loaded_files: dict[Path, tuple[bytes, ModuleType]] = {}
# The modules that bot files imported from beside them, with the folder and the source of each.
_neighbours: dict[str, tuple[Path, bytes]] = {}


def load_bot(place: str, name: str | None) -> object:
    is_file = place.lower().endswith(".py") or "/" in place or os.sep in place
    found: object = load_file(place) if is_file else _load_module(place)
    defined = _defined_in(found)
    name = name or ("bot" if hasattr(found, "bot") else _only_bot(place, defined))
    for part in name.split("."):
        if not hasattr(found, part):
            names = ", ".join(defined) or "nothing"
            raise InputError(f"{place} has no {name!r}. It defines: {names}.")
        found = getattr(found, part)
    return found


def _only_bot(place: str, defined: dict[str, object]) -> str:
    bots = [name for name, item in defined.items() if could_play(item)]
    if len(bots) == 1:
        return bots[0]
    if bots:
        raise InputError(f"{place} has several bots: {', '.join(bots)}. Say which: {place}:NAME.")
    raise InputError(
        f"{place} has no bot: no function of a Spot, and no class that extends pitboss.Agent. "
        f"It defines: {', '.join(defined) or 'nothing'}."
    )


def _path_of(place: str | Path) -> Path:
    return Path(os.path.expanduser(place)).resolve()


def load_file(place: str | Path) -> ModuleType:
    path = _path_of(place)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the bot file {place}: {error.strerror}.") from None
    _forget_if_edited(path.parent)
    if path not in loaded_files or loaded_files[path][0] != source:
        with _importing(str(place), path.parent):
            loaded_files[path] = (source, _execute(path, source))
    return loaded_files[path][1]


def _execute(path: Path, source: bytes) -> ModuleType:
    # Named after the whole path, so that old/bot.py, new/bot.py and random.py all keep apart.
    module = ModuleType(f"bot_{zlib.crc32(os.fsencode(path)):08x}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _load_module(name: str) -> ModuleType:
    with _importing(name, Path.cwd()):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    raise InputError(f"There is no module {name!r} here. For a file, write FILE.py:NAME.")


@contextmanager
def _importing(place: str, folder: Path) -> Iterator[None]:
    """Let the code import its neighbours as a script would, and word its failure."""
    _forget_namesakes(folder)
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    except (Exception, SystemExit) as error:
        text = f"{place} does not import: it {describe_failure(error)}\n{user_traceback(error)}"
        raise InputError(text.rstrip()) from error
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # last, where it serves late imports but hides nothing
        for name in set(sys.modules) - before:
            if _lives_in(folder, name):
                _neighbours[name] = (folder, _source_of(name))


def _forget_namesakes(folder: Path) -> None:
    """Two rivals in two folders may each have their own helpers.py."""
    for name, (home, _) in list(_neighbours.items()):
        if home != folder and _lives_in(folder, name):
            _forget(name)


def _forget_if_edited(folder: Path) -> None:
    """In a notebook, an edit to a helper must reach the next run as one to the bot file does."""
    helpers = {name: source for name, (home, source) in _neighbours.items() if home == folder}
    if any(_source_of(name) != source for name, source in helpers.items()):
        for name in helpers:
            _forget(name)
        for path in [path for path in loaded_files if path.parent == folder]:
            del loaded_files[path]


def _forget(module: str) -> None:
    del _neighbours[module]
    sys.modules.pop(module, None)


def _source_of(module: str) -> bytes:
    with suppress(KeyError, OSError):
        return Path(vars(sys.modules[module])["__file__"] or "").read_bytes()
    return b""


def _lives_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    if top == "pitboss":
        return False
    if (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file():
        return True
    # A plain folder is a package too, unless a real one has its name.
    return (folder / top).is_dir() and not getattr(sys.modules.get(top), "__file__", None)


def refuse_mixed_helpers(specs: Iterable[str]) -> None:
    """An import that runs in mid-game cannot be told which of two bots' folders it is for."""
    files = {_path_of(p) for spec in specs for p in (spec, spec.rpartition(":")[0])} & {
        *loaded_files
    }
    for file, other in permutations(sorted(files), 2):
        for name in _late_imports(loaded_files[file][0]) if file.parent != other.parent else ():
            if _lives_in(file.parent, name) and _lives_in(other.parent, name):
                raise InputError(
                    f"{file} imports {name} inside a function, and {other.parent} has one too. "
                    "Move that import to the top of the file, so that each bot gets its own."
                )


def _late_imports(source: bytes) -> Iterator[str]:
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            for node in ast.walk(function):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module:
                    yield node.module


def _defined_in(module: object) -> dict[str, object]:
    """The public classes and functions that the module did not just import."""
    home = getattr(module, "__name__", None)
    public = {name: item for name, item in vars(module).items() if not name.startswith("_")}
    return {name: item for name, item in public.items() if getattr(item, "__module__", "") == home}
