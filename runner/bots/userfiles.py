"""Finds the user's own bot or game, given as FILE.py, FILE.py:NAME or MODULE:NAME."""

import ast
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from pathlib import Path
from types import ModuleType

from pitboss.authorship import users_file_of
from pitboss.runner.bots.belongings import syntax_of
from pitboss.runner.bots.factory import AgentFactory, Origin, likeliest_bots
from pitboss.runner.bots.loading import Load, lives_in, load
from pitboss.table.errors import InputError
from pitboss.table.games.game import Game

_Search = Callable[[dict[str, object]], list[str]]
_WANTED = {
    "bot": "no function of a Spot, and no class that extends pitboss.Agent",
    "game": "no class that extends pitboss.Game",
}


def load_bot(place: str, name: str | None) -> Origin:
    return _find(place, name, "bot", likeliest_bots)


def load_game(place: str, name: str | None = None) -> object:
    return _find(place, name, "game", _games_in).find()


def _find(place: str, name: str | None, noun: str, search: _Search) -> Origin:
    """With no name, it is the one called by this noun, or else the only one."""
    is_file = place.lower().endswith(".py") or "/" in place or os.sep in place
    loaded = _load_file(place, noun) if is_file else load(place, Path.cwd(), place)
    defined = _defined_in(loaded.module)
    listed = ", ".join(defined) or "nothing"
    found = [name or noun] if name or hasattr(loaded.module, noun) else search(defined)
    if len(found) > 1:
        raise InputError(
            f"{place} has several {noun}s: {', '.join(found)}. Say which: {place}:NAME."
        )
    if not found:
        raise InputError(f"{place} has no {noun}: {_WANTED[noun]}. It defines: {listed}.")
    origin = Origin(loaded, found[0])
    try:
        origin.find()
    except AttributeError:
        raise InputError(f"{place} has no {name!r}. It defines: {listed}.") from None
    return origin


def _games_in(defined: dict[str, object]) -> list[str]:
    return [name for name, it in defined.items() if isinstance(it, type) and issubclass(it, Game)]


def _load_file(place: str, noun: str) -> Load:
    path = Path(os.path.expanduser(place)).resolve()
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read the {noun} file {place}: {error.strerror}.") from None
    return load(path, path.parent, place)


def refuse_mixed_helpers(factories: Iterable[AgentFactory]) -> None:
    """Bots at one table share one interpreter, where a name can stand for only one module."""
    loads = {f.origin.load.place: f.origin.load for f in factories if f.origin}
    for one, other in permutations(loads.values(), 2):
        for name in sorted(one.belongings.late) if one.folder != other.folder else ():
            if lives_in(one.folder, name) and lives_in(other.folder, name):
                raise InputError(
                    f"{one.place} imports {name} inside a function, and {other.folder} has one "
                    "too. Move that import to the top of the file, so that each bot gets its own."
                )
        for module, setting in _settings(one):
            is_shared = users_file_of(module) in other.belongings.sources
            if is_shared and (module, setting) not in _settings(other):
                raise InputError(
                    f"{one.place} sets `{setting}`, which would also change {other.place}, since "
                    f"they share {module.__name__}. Give each bot a folder with its own copy."
                )


def _settings(loaded: Load) -> Iterator[tuple[ModuleType, str]]:
    """The statements with which a bot's file changes another module as it is imported."""
    module = loaded.module
    file = users_file_of(module)
    for statement in syntax_of(file).body if file else ():
        if isinstance(statement, ast.Assign | ast.AugAssign):
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
                changed = vars(module).get(getattr(target, "id", ""))
                if isinstance(changed, ModuleType):
                    yield changed, ast.unparse(statement)


def _defined_in(module: object) -> dict[str, object]:
    """The public classes and functions that the module did not just import."""
    home = getattr(module, "__name__", None)
    public = {name: item for name, item in vars(module).items() if not name.startswith("_")}
    return {name: item for name, item in public.items() if getattr(item, "__module__", "") == home}
