"""The user's files that a job needs, for a worker that may be on another machine."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath

from pitboss.authorship import is_users
from pitboss.runner.bots.loading import read
from pitboss.runner.bots.needs import Needs

# Larger data files must be on each machine already.
MAX_DATA_BYTES = 100_000_000


@dataclass(frozen=True)
class Files:
    host: str
    sources: dict[PurePath, bytes]
    data: dict[PurePath, bytes | None]  # None for a file that does not travel
    start: PurePath
    path: list[PurePath | None]  # `sys.path`, with None for the folders of installed code

    @classmethod
    def gather(cls, needs: list[Needs], data: set[Path], same_disk: bool) -> "Files":
        sources = {file: source for it in needs for file, source in it.sources.items()}
        path = [*sys.path, *sorted({root for it in needs for root in it.roots})]
        room = 0 if same_disk else MAX_DATA_BYTES
        contents: dict[PurePath, bytes | None] = {}
        for file in sorted(filter(os.path.isfile, data - sources.keys()), key=os.path.getsize):
            room -= file.stat().st_size
            contents[PurePath(file)] = read(file) if room >= 0 else None
        return cls(
            socket.gethostname(),
            {PurePath(file): source for file, source in sources.items()},
            contents,
            PurePath(os.getcwd()),
            [PurePath(os.path.abspath(entry)) if is_users(entry) else None for entry in path],
        )

    @contextmanager
    def laid_out(self, scratch: str | None = None) -> Iterator[Path | None]:
        """A folder with copies of the files, or None if this machine has the very ones."""
        if self._are_here():
            yield None
            return
        with tempfile.TemporaryDirectory("", "pitboss-", scratch, True) as folder:
            root = Path(folder).resolve()
            for file, content in {**self.data, **self.sources}.items():
                copy = moved(file, root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if content is not None:
                    copy.write_bytes(content)
                else:
                    copy.symlink_to(_found(file))
            yield root

    def _are_here(self) -> bool:
        return (
            self.host == socket.gethostname()
            and all(map(os.path.exists, [self.start, *self.data]))
            and all(read(Path(file)) == source for file, source in self.sources.items())
        )

    def enter(self, root: Path | None) -> None:
        """Make imports find the user's modules, and not this machine's of the same names."""
        installed = [entry for entry in sys.path if not is_users(entry)]
        theirs = [e for it in self.path for e in ([str(moved(it, root))] if it else installed)]
        sys.path[:] = dict.fromkeys([*theirs, *map(os.path.abspath, sys.path)])


def moved(path: PurePath, root: Path | None) -> Path:
    """Where a path of the sender's is here. Copies keep their places towards each other."""
    return root.joinpath(*path.parts[1:]) if root else Path(path)


def change_folder(folder: PurePath, root: Path | None) -> None:
    moved(folder, root).mkdir(parents=True, exist_ok=True)
    os.chdir(moved(folder, root))


def _found(file: PurePath) -> Path:
    if not os.path.isfile(file):
        raise FileNotFoundError(
            f"{file} is not there. At most {MAX_DATA_BYTES // 10**6} MB of data files travel with "
            "a bot, so put this one at that path on each machine."
        )
    return Path(file)
