"""Finds the user's own bot or game, given as FILE.py, FILE.py:NAME or MODULE:NAME."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from pitboss.runner.bots.loading import Load
from pitboss.runner.caller import describe_with_traceback
from pitboss.table.errors import InputError

# Picks the likeliest names among those that a module defines.
Search = Callable[[dict[str, Any]], list[str]]
_WANTED = {
    "bot": "no function of a Spot, and no class that extends pitboss.Agent",
    "game": "no class that extends pitboss.Game",
}


@dataclass(frozen=True)
class Origin:
    """Where a SPEC found a user's bot or game."""

    load: Load
    name: str

    def find(self) -> Any:
        return attrgetter(self.name)(self.load.module)

    def afresh(self) -> "Origin":
        """The same in a new import, which remembers nothing."""
        return Origin(Load(self.load.source, self.load.folder, self.load.chance), self.name)


def find_in(source: str, name: str | None, noun: str, search: Search, chance: str) -> Origin:
    """With no name, it is the one that is called by this noun, or else the only one."""
    load = _load(source, noun, chance)
    defined = _defined_in(load.module)
    listed = ", ".join(defined) or "nothing"
    found = [name or noun] if name or hasattr(load.module, noun) else search(defined)
    if len(found) > 1:
        raise InputError(
            f"{source} has several {noun}s: {', '.join(found)}. Say which: {source}:NAME."
        )
    if not found:
        raise InputError(f"{source} has no {noun}: {_WANTED[noun]}. It defines: {listed}.")
    origin = Origin(load, found[0])
    try:
        origin.find()
    except AttributeError:
        raise InputError(f"{source} has no {name!r}. It defines: {listed}.") from None
    return origin


def file_named(source: str) -> Path | None:
    """None if the source names a module."""
    is_file = source.lower().endswith(".py") or "/" in source or os.sep in source
    return Path(os.path.expanduser(source)).resolve() if is_file else None


def _load(source: str, noun: str, chance: str) -> Load:
    if file := file_named(source):
        try:
            file.open("rb").close()
        except OSError as error:
            raise InputError(f"Cannot read the {noun} file {source}: {error.strerror}.") from None
    try:
        return Load(file or source, file.parent if file else Path.cwd(), chance)
    except (Exception, SystemExit) as error:
        is_missing = isinstance(error, ModuleNotFoundError) and not file
        if is_missing and f"{source}.".startswith(f"{getattr(error, 'name', '')}."):
            text = f"There is no module {source!r} here. For a file, write FILE.py:NAME."
            raise InputError(text) from None
        deed = describe_with_traceback(error)
        raise InputError(f"{source} does not import: it {deed}") from error


def _defined_in(module: object) -> dict[str, object]:
    """The public classes and functions that the module did not just import."""
    home = getattr(module, "__name__", None)
    public = {name: item for name, item in vars(module).items() if not name.startswith("_")}
    return {name: item for name, item in public.items() if getattr(item, "__module__", "") == home}
