"""Makes any file a module, under a name that holds its whole path.

So old/bot.py, new/bot.py and random.py all keep apart. And a process that a bot spawns can import
the bot's functions by that name alone, since importing the name imports this package first.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from urllib.parse import quote, unquote_to_bytes

__path__: list[str] = []
_PREFIX = f"{__name__}."
folders_are_shared = False  # set by the host of an entrant that has no folder of its own


def import_file(file: Path) -> ModuleType:
    """Anew, even if it has been imported before."""
    name = quote(os.fsencode(file)).replace(".", "%2E")
    sys.modules.pop(_PREFIX + name, None)
    import_module(_PREFIX + name)
    module: ModuleType = globals().pop(name)  # where it would outlive its libraries at exit
    return module


def file_named_by(module: str) -> Path | None:
    file = (
        os.fsdecode(unquote_to_bytes(module[len(_PREFIX) :])) if module.startswith(_PREFIX) else ""
    )
    return Path(file) if os.path.isabs(file) else None


@contextmanager
def beside(folder: Path) -> Iterator[None]:
    """Let code import its neighbours, as a script would, unless they may be its rivals."""
    sys.path.insert(len(sys.path) if folders_are_shared else 0, str(folder))
    try:
        yield
    finally:
        with suppress(ValueError):
            sys.path.remove(str(folder))


class _Importer:
    """A finder and its loader. It keeps no bytecode, which can hide a quick edit."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        file = file_named_by(name)
        return ModuleSpec(name, self, origin=str(file)) if file else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        file = Path(module.__spec__.origin or "")
        module.__file__, module.__package__ = str(file), ""
        with beside(file.parent):
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))


sys.meta_path.insert(0, _Importer())
