"""Checks a file's path before a run, and writes the file after it."""

import os
from pathlib import Path
from typing import NamedTuple

from pitboss.runner.bots.factory import FilePath
from pitboss.table.errors import InputError


class Output(NamedTuple):
    option: str
    what: str
    suffixes: tuple[str, ...]

    def check(self, file: FilePath) -> None:
        path = Path(os.path.expanduser(file))
        if path.suffix.lower() not in self.suffixes:
            kinds = ", ".join(self.suffixes)
            raise InputError(f"{self.option} must name a {kinds} file, not {str(file)!r}.")
        existed = os.path.lexists(path)
        self.write(file, b"", "ab")  # appending leaves an old file as it is, should the run fail
        if not existed:
            path.unlink()

    def write(self, file: FilePath, data: bytes, mode: str = "wb") -> None:
        try:
            with open(os.path.expanduser(file), mode) as stream:
                stream.write(data)
        except OSError as error:
            raise InputError(f"Cannot write the {self.what} {file}: {error.strerror}.") from None
