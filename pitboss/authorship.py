"""Tells whose code a file holds, by where it really is: Pitboss's, a library's or the user's."""

import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType

from pitboss.build import SOURCE_FOLDERS

LOOP_LIBRARIES = {"anyio", "asyncio", "trio"}
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_pitboss(file: str | Path) -> bool:
    return any(map(_real(file).is_relative_to, _own_folders()))


def library_of(file: str | Path) -> str | None:
    """The top-level name that an installed file is imported under. None if it is not installed."""
    path = _real(file)
    homes = [f for f in (path, *path.parents) if f.name in _PACKAGE_FOLDERS or f in _libraries()]
    return "".join(path.relative_to(homes[0]).parts[:1]) if homes else None


def may_hold_bots(folder: str) -> bool:
    """For a folder of `sys.path`. The one that Pitboss is run from counts as a library's."""
    return is_users(folder) and _real(folder) != _real(__file__).parents[1]


def is_users_source(file: str) -> bool:
    return file.endswith(".py") and is_users(file)


def users_file_of(module: object) -> Path | None:
    """The module's source, if that is the user's own."""
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return Path(file) if isinstance(file, str) and is_users_source(file) else None


def is_users_module(module: object) -> bool:
    """It may also be a plain folder, taken as a package."""
    if type(module) is not ModuleType or vars(module).get("__file__"):
        return users_file_of(module) is not None
    return any(map(is_users, vars(module).get("__path__", ())))


def is_users_class(kind: type) -> bool:
    home = sys.modules.get(kind.__module__)
    return home is None or kind.__module__ == "__main__" or is_users_module(home)


def is_built_in(item: object) -> bool:
    """Whether a function, a class or an object is Pitboss's own."""
    name = str(getattr(item, "__module__", ""))
    return name.startswith("pitboss.") and not name.startswith("pitboss.bot_files.")


def is_debugger(file: str) -> bool:
    # Editors' debuggers are built on pydevd, which is many packages.
    return os.path.basename(file) in ("bdb.py", "pdb.py") or "pydevd" in file


def is_users(file: str | Path) -> bool:
    return _is_users(os.path.abspath(file))


@cache  # this is asked of every imported module
def _is_users(file: str) -> bool:
    return library_of(file) is None and not is_pitboss(file)


def _real(file: str | Path) -> Path:
    return Path(os.path.realpath(file))


@cache
def _own_folders() -> list[Path]:
    return [*SOURCE_FOLDERS, _real(__file__).parent]


@cache
def _libraries() -> set[Path]:
    # Not `site.getsitepackages()`, which on Windows has the environment's own folder.
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return {*map(_real, [*folders, site.getusersitepackages()]), _real(os.__file__).parent}


def user_traceback(error: BaseException) -> str:
    """The error's traceback without Pitboss's frames, or "" if no others are left."""
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack = user_frames(link.stack)
        pending += filter(None, [link.__cause__, link.__context__, *(link.exceptions or [])])
    if not report.stack and not isinstance(error, SyntaxError):
        return ""
    return "".join(report.format()).rstrip()


def place_of(error: BaseException, file: Path | None) -> tuple[str, int] | None:
    """The innermost file and line of the error: in this file if possible, or else in the user's."""
    places = [(it.f_code.co_filename, line) for it, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    users = [place for place in places if is_users_source(place[0])]
    in_the_file = [place for place in places if file and _real(place[0]) == _real(file)]
    return next(reversed(in_the_file or users), None)


def user_frames(frames: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    return traceback.StackSummary.from_list([f for f in frames if not _is_ours(f.filename)])


def _is_ours(filename: str) -> bool:
    is_machinery = library_of(filename) in {*LOOP_LIBRARIES, "importlib"}
    return is_machinery or filename.startswith("<frozen importlib") or is_pitboss(filename)
