"""Works out which of the user's modules and files some code needs, without running it."""

import dis
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from inspect import CO_OPTIMIZED
from pathlib import Path
from pkgutil import iter_modules
from types import CodeType, ModuleType

from pitboss.authorship import is_users

_USES = ("LOAD_NAME", "LOAD_ATTR", "LOAD_METHOD")
_IMPORTERS = {"import_module", "__import__"}


@dataclass
class Needs:
    modules: set[str] = field(default_factory=set)
    late: set[str] = field(default_factory=set)  # those of them that a function imports
    sources: dict[Path, bytes] = field(default_factory=dict)
    roots: set[str] = field(default_factory=set)  # the folders that they are imported from
    texts: set[str] = field(default_factory=set)  # any string may name a file or a variable
    words: set[str] = field(default_factory=set)  # the names that it uses as it is imported
    names: set[str] = field(default_factory=set)  # those that it uses anywhere

    def add_source(self, file: Path, package: str | None) -> None:
        # Importing it will say what is wrong with it.
        with suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            self.sources[file] = source = self.sources.get(file) or file.read_bytes()
            self.add_code(compile(source, file, "exec", dont_inherit=True), package)

    def add_code(self, code: CodeType, package: str | None) -> None:
        parts = list(_nested(code))
        self.texts |= {text for part in parts for text in _texts(part.co_consts)}
        names = {name for part in parts for name in part.co_names}
        self.names |= names
        for part in parts:
            steps = [step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG"]
            found = [m for name in _imports(steps, package) for m in self.add_module(name)]
            if part.co_flags & CO_OPTIMIZED:  # a function
                self.late.update(found)
            else:
                self.words.update(step.argval for step in steps if step.opname in _USES)
        if names & _IMPORTERS:
            # It may work a name out, so any module beside it or named in it could be meant.
            folder = os.path.dirname(code.co_filename)
            beside = iter_modules([folder], f"{package}." if package else "")
            for name in [*(module.name for module in beside), *self.texts]:
                self.add_module(name, whole=True)

    def add_module(self, name: str, whole: bool = False) -> list[str]:
        """Returns those of the module and its packages that are the user's."""
        found = []
        for module, file, folders in _locate(name):
            found.append(module)
            if module not in self.modules:
                self.modules.add(module)
                if "." not in module:
                    self.roots.update(map(os.path.dirname, folders or [str(file)]))
                if file:
                    self.add_source(Path(file), module if folders else module.rpartition(".")[0])
            for child in iter_modules(folders) if whole and module == name else ():
                self.add_module(f"{name}.{child.name}", whole)
        return found

    def named_files(self, start: Path) -> set[Path]:
        """The files that its strings name, from the folder it starts in or from a source's own."""
        names = [text for text in self.texts if len(text) < 200 and not os.path.isabs(text)]
        folders = {start, *(file.parent for file in self.sources)}
        folders |= {f / name for f in folders for name in names if os.path.isdir(f / name)}
        paths = (os.path.join(folder, name) for folder in folders for name in names)
        return {Path(os.path.abspath(path)) for path in paths if os.path.isfile(path)}


def is_users_module(name: str, module: object) -> bool:
    """Whether the module is the user's own source, as opposed to something installed."""
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    return _is_users(name, vars(module).get("__file__"), list(vars(module).get("__path__", ())))


def _is_users(name: str, file: str | None, folders: list[str]) -> bool:
    if name.partition(".")[0] in ("pitboss", "__mp_main__"):
        return False
    if file:
        return str(file).endswith(".py") and is_users(file)
    return bool(folders) and all(map(is_users, folders))


def _locate(name: str) -> Iterator[tuple[str, str | None, list[str]]]:
    """The name, file and folders of each package down to this module, while they are the user's."""
    module = ""
    folders: list[str] = []
    for part in name.split("."):
        if not part.isidentifier() or part == "__main__":
            return
        module = f"{module}.{part}".lstrip(".")
        if module in sys.modules:
            contents = getattr(sys.modules[module], "__dict__", {})
            file, folders = contents.get("__file__"), list(contents.get("__path__", ()))
        else:
            spec = PathFinder.find_spec(part, folders) if "." in module else find_spec(module)
            file = spec and spec.origin
            folders = list((spec and spec.submodule_search_locations) or ())
        if not _is_users(module, file, folders):
            return
        yield module, file, folders


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _texts(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, tuple | frozenset):
        for item in constant:
            yield from _texts(item)


def _imports(steps: list[dis.Instruction], package: str | None) -> Iterator[str]:
    """Each name that an import statement in the code could mean as a module."""
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError):
                name = resolve_name("." * level.argval + step.argval, package)
                yield from (name, *(f"{name}.{member}" for member in members.argval or ()))
