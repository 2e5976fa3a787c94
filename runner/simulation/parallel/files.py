"""Copies of the user's files, for a cluster."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from pitboss.authorship import is_users
from pitboss.table.errors import InputError

MAX_BYTES, MAX_FILES = 100_000_000, 5_000
SEND_HINT = (
    "A cluster gets only the source that the bots and the game import. To give it any other file "
    "or module, add --send PATH."
)


def files_to_send(paths: Sequence[Any]) -> tuple[Path, ...]:
    """The files that `--send` names, or that are in the folders which it names."""
    files: dict[Path, int] = {}
    for given in paths:
        if not isinstance(given, str | os.PathLike) or not os.fspath(given):
            raise InputError(f"--send must name a file or a folder, not {given!r}.")
        path = Path(os.path.abspath(os.path.expanduser(given)))
        if not path.is_dir() and not path.is_file():
            raise InputError(f"--send {given}: there is no such file or folder.")
        for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
            files[file] = file.stat().st_size
            if len(files) > MAX_FILES or files[file] > MAX_BYTES:
                break
    if len(files) > MAX_FILES or sum(files.values()) > MAX_BYTES:
        raise InputError(
            f"--send takes at most {MAX_FILES:,} files and {MAX_BYTES // 10**6} MB. Put more than "
            "that on each machine, and have the bot open it by its full path."
        )
    return tuple(files)


@dataclass(frozen=True)
class Files:
    contents: dict[PurePath, bytes]
    start: PurePath  # the current folder
    path: list[PurePath | None]  # `sys.path`, with None for the folders of installed code

    @classmethod
    def gather(cls, files: Iterable[Path]) -> "Files":
        try:
            contents = {PurePath(file): file.read_bytes() for file in files}
        except OSError as error:
            raise InputError(f"Cannot send {error.filename}: {error.strerror}.") from None
        path = [PurePath(os.path.abspath(it)) if is_users(it) else None for it in sys.path]
        return cls(contents, PurePath(os.getcwd()), path)

    @contextmanager
    def laid_out(self, scratch: str) -> Iterator[Path]:
        """A folder of copies, even on the sender's own machine, so that all clusters act alike."""
        with tempfile.TemporaryDirectory("", "pitboss-", scratch, True) as folder:
            root = Path(folder).resolve()
            moved(self.start, root).mkdir(parents=True, exist_ok=True)
            for file, content in self.contents.items():
                moved(file, root).parent.mkdir(parents=True, exist_ok=True)
                moved(file, root).write_bytes(content)
            yield root

    def enter(self, root: Path | None) -> None:
        """Take on the sender's current folder and path, in place of this machine's."""
        os.chdir(moved(self.start, root))
        installed = [entry for entry in sys.path if not is_users(entry)]
        theirs = [e for it in self.path for e in ([str(moved(it, root))] if it else installed)]
        sys.path[:] = dict.fromkeys([*theirs, *installed])


def moved(path: PurePath, root: Path | None) -> Path:
    """Where a path of the sender's is here. Copies keep their places towards each other."""
    return root.joinpath(*path.parts[1:]) if root else Path(path)
