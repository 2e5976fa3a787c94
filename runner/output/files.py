"""The files that a command writes. Each path is checked before the run, and written after it."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pitboss.runner.caller import on_early_end, with_partial
from pitboss.runner.checks import FilePath, require
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class WriteError(RunError):
    """A file could not be written, though its path had passed the check before the run."""


class Output(NamedTuple):
    option: str
    what: str
    suffixes: tuple[str, ...]

    def check(self, file: FilePath) -> None:
        path = Path(os.path.expanduser(file))
        if path.suffix.lower() not in self.suffixes:
            kinds = ", ".join(self.suffixes)
            raise InputError(f"{self.option} must name a {kinds} file, not {str(file)!r}.")
        target = Path(os.path.realpath(path))
        try:
            if target.exists():
                target.open("ab").close()  # which leaves it as it is
            else:
                target.touch()
                target.unlink()
        except OSError as error:
            raise InputError(self._cannot_write(file, error)) from None

    def write(self, file: FilePath, data: bytes) -> None:
        """Whole or not at all: a draft beside the file takes its place once it is complete."""
        target = Path(os.path.realpath(os.path.expanduser(file)))
        draft = target.with_name(f".pitboss-{os.getpid()}-{threading.get_ident()}")
        try:
            if target.exists() and not target.is_file():  # a device or a pipe, which must stay one
                target.write_bytes(data)
                return
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            raise WriteError(self._cannot_write(file, error)) from None
        finally:
            with suppress(OSError):
                draft.unlink()

    def append(self, file: FilePath, data: bytes) -> None:
        """Whole or not at all: a part that got through is cut off again."""
        path, size = Path(os.path.expanduser(file)), None
        try:
            with path.open("ab") as stream:
                size = os.fstat(stream.fileno()).st_size
                stream.write(data)
        except OSError as error:
            if size is not None:
                with suppress(OSError):
                    os.truncate(path, size)
            raise WriteError(self._cannot_write(file, error)) from None

    def _cannot_write(self, file: FilePath, error: OSError) -> str:
        return f"Cannot write the {self.what} {file}: {error.strerror}."


_PICTURE = Output("--plot", "picture", (".png", ".svg", ".pdf"))


def check_plot_file(file: FilePath | None) -> None:
    if file is not None:
        _PICTURE.check(file)
        _import_matplotlib()


def save_picture(figure: "Figure", file: FilePath) -> None:
    from pitboss.runner.output.pictures import picture_of

    picture, lacking = picture_of(figure, Path(file).suffix[1:].lower())
    _PICTURE.write(file, picture)
    if lacking:
        leave_note(
            f"No font here has the characters {lacking}, so {file} shows boxes. Install a font "
            "that has them, or draw an SVG, whose viewer chooses the font."
        )


@contextmanager
def writing_files_of(result: object) -> Iterator[None]:
    """If one cannot be written, the error has the result, so that it is not lost too."""
    with on_early_end(lambda ending: with_partial(ending, result)):
        yield


def _import_matplotlib() -> None:
    """It refuses to load if MPLBACKEND names a back end that it lacks, as Jupyter's may be."""
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        require("matplotlib", "plot", "--plot")
    finally:
        if backend:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):  # the user's own plots still get it
            sys.modules["matplotlib"].rcParams["backend"] = backend
