"""Makes any file a module, under a name that holds its whole path.

So old/bot.py, new/bot.py and random.py all keep apart. And a process that a bot spawns can import
the bot's functions by that name alone, since importing the name imports this package first.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from urllib.parse import quote, unquote_to_bytes

__path__: list[str] = []
_PREFIX = f"{__name__}."
_SETTLING_SECONDS = 3
folders_are_shared = False  # set by the host of an entrant that has no folder of its own


def free_name_for(file: Path) -> str:
    """Each copy after the first has one more dash in front of the path."""
    name = quote(os.fsencode(file)).replace(".", "%2E")
    while _PREFIX + name in sys.modules:
        name = f"-{name}"
    return _PREFIX + name


@contextmanager
def beside(folder: Path) -> Iterator[None]:
    """Let code import its neighbours, as a script would, unless they may be its rivals."""
    sys.path.insert(len(sys.path) if folders_are_shared else 0, str(folder))
    try:
        yield
    finally:
        with suppress(ValueError):
            sys.path.remove(str(folder))


class SourceLoader(SourceFileLoader):
    """Loads a file that may have been edited a moment ago. `names` are its first globals."""

    def __init__(self, name: str, file: str, names: dict[str, object]) -> None:
        super().__init__(name, file)
        self._names = names

    def get_code(self, name: str) -> CodeType | None:
        # Bytecode is dated to the second, so it would hide a quick edit that keeps the size.
        if time.time() - os.path.getmtime(self.path) < _SETTLING_SECONDS:
            return self.source_to_code(self.get_data(self.path), self.path)
        return super().get_code(name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self._names)
        if not module.__name__.startswith(_PREFIX):
            super().exec_module(module)
            return
        module.__package__ = ""  # a file is no part of this package, whatever its name says
        with beside(Path(self.path).parent):
            super().exec_module(module)


class _Finder:
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        file = os.fsdecode(unquote_to_bytes(name.removeprefix(_PREFIX).lstrip("-")))
        if not (name.startswith(_PREFIX) and os.path.isabs(file)):
            return None
        return spec_for(name, file, {})


def spec_for(name: str, file: str, names: dict[str, object]) -> ModuleSpec | None:
    loader = SourceLoader(name, file, names)
    return spec_from_file_location(name, file, loader=loader, submodule_search_locations=None)


sys.meta_path.insert(0, _Finder())
