"""Tells whose code a file holds, by where the file really is."""

import os
import site
import sysconfig
from functools import cache
from pathlib import Path

from pitboss.table.build import SOURCE_FOLDERS

_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_pitboss(file: str | Path) -> bool:
    return any(map(_real(file).is_relative_to, _own_folders()))


def library_of(file: str | Path) -> str | None:
    """The top-level name that an installed file is imported under. None if it is not installed."""
    path = _real(file)
    homes = [f for f in (path, *path.parents) if f.name in _PACKAGE_FOLDERS or f in _libraries()]
    return "".join(path.relative_to(homes[0]).parts[:1]) if homes else None


def is_users(file: str | Path) -> bool:
    return _is_users(os.path.abspath(file))


@cache  # sending a job to workers asks this of every imported module, several times over
def _is_users(file: str) -> bool:
    return library_of(file) is None and not is_pitboss(file)


def _real(file: str | Path) -> Path:
    return Path(os.path.realpath(file))


@cache
def _own_folders() -> list[Path]:
    return [*map(_real, SOURCE_FOLDERS), _real(SOURCE_FOLDERS[0].parent / "pitboss")]


@cache
def _libraries() -> set[Path]:
    # Not `site.getsitepackages()`, which on Windows has the environment's own folder.
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return {*map(_real, [*folders, site.getusersitepackages()]), _real(os.__file__).parent}
