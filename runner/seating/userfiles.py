"""Finds the user's own bot, given as FILE.py:NAME or MODULE:NAME."""

import importlib
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from pitboss.table.errors import InputError, misdeed, user_traceback

# The bot files that are loaded, with the source that each had, so that an edit reloads it.
loaded_files: dict[Path, tuple[bytes, ModuleType]] = {}
# The modules that bot files imported from beside them, and the folder that each came from.
_neighbours: dict[str, Path] = {}


def load_bot(place: str, name: str) -> object:
    is_file = place.lower().endswith(".py") or "/" in place or os.sep in place
    found: object = load_file(place) if is_file else _load_module(place)
    defined = _names_defined_in(found)
    for part in name.split("."):
        if not hasattr(found, part):
            raise InputError(f"{place} has no {name!r}. It defines: {defined or 'nothing'}.")
        found = getattr(found, part)
    return found


def load_file(place: str | Path) -> ModuleType:
    path = Path(os.path.expanduser(place)).resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the bot file {place}: {error.strerror}.") from None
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
        text = f"{place} does not import: it {misdeed(error)}\n{user_traceback(error)}"
        raise InputError(text.rstrip()) from error
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # last, where it serves late imports but hides nothing
        new = set(sys.modules) - before
        _neighbours.update({name: folder for name in new if _lives_in(folder, name)})


def _forget_namesakes(folder: Path) -> None:
    """Two rivals in two folders may each have their own helpers.py."""
    for name, home in list(_neighbours.items()):
        if home != folder and _lives_in(folder, name):
            del _neighbours[name]
            sys.modules.pop(name, None)


def _lives_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    found = (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file()
    return found and top != "pitboss"


def _names_defined_in(module: object) -> str:
    home = getattr(module, "__name__", None)
    own = (name for name, item in vars(module).items() if getattr(item, "__module__", "") == home)
    return ", ".join(name for name in own if not name.startswith("_"))
