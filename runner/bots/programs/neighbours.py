"""Keeps a rival's file from hiding a module from a Python program in the same folder."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path

from pitboss.authorship import may_hold_bots
from pitboss.runner.bots.programs.command import Command


def among_rivals(command: Command, scratch: Path) -> Command:
    """Python looks first in a script's folder. If that would hide a module, it is told to look in
    `scratch` instead, which gets a link to each of the folder's other files.
    """
    scripts = [word for word in command.words if os.path.isfile(word)]
    files = _files_beside(scripts[-1]) if scripts else []
    harmless = [file for file in files if not _hides_a_module(file)]
    if harmless == files:
        return command
    scratch.mkdir()
    for file in harmless:
        with suppress(OSError):
            _make_importable(file, scratch / file.name)
    path = os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")]))
    return replace(command, variables=(("PYTHONSAFEPATH", "1"), ("PYTHONPATH", path)))


def _make_importable(file: Path, place: Path) -> None:
    """Windows allows most users no links, so there each module and package is copied."""
    if os.name != "nt":
        place.symlink_to(file)
    elif os.path.isfile(file / "__init__.py"):
        shutil.copytree(file, place)
    elif file.suffix in (".py", ".pyd"):
        shutil.copy(file, place)


def _files_beside(script: str) -> list[Path]:
    with suppress(OSError):
        return list(Path(script).resolve().parent.iterdir())
    return []


def _hides_a_module(file: Path) -> bool:
    if file.suffix != ".py" and not os.path.isfile(file / "__init__.py"):
        return False
    libraries = [it for it in sys.path if isinstance(it, str) and not may_hold_bots(it)]
    return PathFinder.find_spec(file.stem, libraries) is not None
