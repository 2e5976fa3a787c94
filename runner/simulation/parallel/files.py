"""Copies of the bots' belongings, for a worker that may be on another machine."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from pitboss.authorship import is_users
from pitboss.runner.bots.belongings import Belongings
from pitboss.runner.bots.factory import UsersCode
from pitboss.runner.bots.variables import Fingerprint

# Past this, the largest files must be on each machine already.
MAX_BYTES = 100_000_000


@dataclass(frozen=True)
class Files:
    host: str
    contents: dict[PurePath, bytes | None]  # None for a file that does not travel
    start: PurePath
    path: list[PurePath | None]  # `sys.path`, with None for the folders of installed code
    environment: dict[str, str]  # the variables that the bots' code names

    @classmethod
    def gather(cls, bots: Sequence[UsersCode], found: Fingerprint) -> "Files":
        loads = [bot.load for bot in bots if bot.load]
        folders = {it.folder for it in loads} | {file.parent for file in found.sources}
        belongings = Belongings(folders, texts=set(found.texts))
        for file in found.sources.union(*(it.belongings.sources for it in loads)):
            belongings.add_source(file)
        for name in found.imports:
            belongings.add_module(name)
        return cls(
            socket.gethostname(),
            _contents(belongings),
            PurePath(os.getcwd()),
            [PurePath(os.path.abspath(entry)) if is_users(entry) else None for entry in sys.path],
            {name: os.environ[name] for name in belongings.texts & os.environ.keys()},
        )

    @contextmanager
    def laid_out(self, scratch: str) -> Iterator[Path | None]:
        """A folder with copies of the files, or None if this machine has the very ones."""
        if self._are_here():
            yield None
            return
        with tempfile.TemporaryDirectory("", "pitboss-", scratch, True) as folder:
            root = Path(folder).resolve()
            moved(self.start, root).mkdir(parents=True, exist_ok=True)
            for file, content in self.contents.items():
                copy = moved(file, root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.symlink_to(file) if content is None else copy.write_bytes(content)
            yield root

    def enter(self, root: Path | None) -> None:
        """Take on the sender's folder, variables and modules, in place of this machine's."""
        os.chdir(moved(self.start, root))
        os.environ.update(self.environment)
        installed = [entry for entry in sys.path if not is_users(entry)]
        theirs = [e for it in self.path for e in ([str(moved(it, root))] if it else installed)]
        sys.path[:] = dict.fromkeys([*theirs, *installed])

    def _are_here(self) -> bool:
        return (
            self.host == socket.gethostname()
            and all(map(os.path.exists, [self.start, *self.contents]))
            and all(_read(file) == it for file, it in self.contents.items() if file.suffix == ".py")
        )


def moved(path: PurePath, root: Path | None) -> Path:
    """Where a path of the sender's is here. Copies keep their places towards each other."""
    return root.joinpath(*path.parts[1:]) if root else Path(path)


def _contents(belongings: Belongings) -> dict[PurePath, bytes | None]:
    """The code first, and then the smallest files."""
    sizes = {file: os.path.getsize(file) for file in filter(os.path.isfile, belongings.files())}
    contents, room = {}, MAX_BYTES
    for file in sorted(sizes, key=lambda file: (file not in belongings.sources, sizes[file])):
        room -= sizes[file]
        contents[PurePath(file)] = _read(file) if room >= 0 else None
    return contents


def _read(file: PurePath) -> bytes | None:
    with suppress(OSError):
        return Path(file).read_bytes()
    return None
