"""The files that belong to a bot: its folder, the modules it imports, and the files it names.

They are found by reading its source, and never by running it.
"""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pitboss.authorship import is_pitboss, is_users

MAX_FILES = 5_000  # from one folder, the nearest first
IMPORTERS = {"import_module", "__import__"}
_LONGEST_NAME = 200


@dataclass
class Belongings:
    folders: set[Path] = field(default_factory=set)
    sources: set[Path] = field(default_factory=set)
    late: set[str] = field(default_factory=set)  # the modules that a function imports
    texts: set[str] = field(default_factory=set)  # any string may name a file or a variable

    def add_source(self, file: Path) -> None:
        """With the user's modules that it imports."""
        if file in self.sources or is_pitboss(file):  # a clone may be on the path
            return
        self.sources.add(file)
        for node, is_late in _nodes(syntax_of(file)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.texts.add(node.value)
            elif getattr(node, "attr", getattr(node, "id", None)) in IMPORTERS:
                for neighbour in file.parent.glob("*.py"):  # since any of them may be meant
                    self.add_source(neighbour)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                level = getattr(node, "level", 0)
                for name in _names_in(node):
                    self.add_module(name, list(file.parents)[level - 1 : level] if level else None)
                    self.late.update([name.partition(".")[0]] * (is_late and not level))

    def add_module(self, name: str, roots: list[Path] | None = None) -> None:
        parts = name.split(".")
        for root in roots or {*self.folders, *map(Path, filter(is_users, sys.path))}:
            for depth in range(1, len(parts) + 1):
                place = root.absolute().joinpath(*parts[:depth])
                for file in filter(os.path.isfile, [Path(f"{place}.py"), place / "__init__.py"]):
                    self.add_source(file)

    def files(self) -> set[Path]:
        """A name counts if it is relative, to the current folder or to one at or above a source."""
        homes = {Path.cwd(), *(home for file in self.sources for home in file.parents[:2])}
        names = [text for text in self.texts if _may_name_a_file(text)]
        named = {Path(os.path.abspath(home / name)) for home in homes for name in names}
        folders = [*self.folders, *filter(os.path.isdir, named)]
        inside = (file for folder in folders for file in islice(_files_in(folder), MAX_FILES))
        return {*self.sources, *filter(os.path.isfile, named), *inside}


def syntax_of(file: Path) -> ast.Module:
    # Importing it will say what is wrong with it.
    with suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return ast.parse(file.read_bytes())
    return ast.Module([], [])


def _nodes(tree: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Each, and whether it is inside a function."""
    pending = [(tree, False)]
    while pending:
        node, is_inside = pending.pop()
        yield node, is_inside
        is_inside |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        pending += [(child, is_inside) for child in ast.iter_child_nodes(node)]


def _names_in(statement: ast.Import | ast.ImportFrom) -> list[str]:
    package = getattr(statement, "module", None)
    return [f"{package}.{alias.name}" if package else alias.name for alias in statement.names]


def _may_name_a_file(text: str) -> bool:
    is_plain = text.isprintable() and text.strip("./\\") != ""
    return is_plain and len(text) < _LONGEST_NAME and not os.path.isabs(text)


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, bytecode and virtual environments."""
    folders = [folder]
    for folder in islice(folders, MAX_FILES):  # grows as it is read
        if os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta"):
            continue
        with suppress(OSError):
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                if entry.name.startswith(".") or entry.name == "__pycache__":
                    continue
                if entry.is_dir():
                    folders.append(Path(entry))
                elif entry.is_file():
                    yield Path(entry)
