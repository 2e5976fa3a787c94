"""Checks a picture's path before a run, and writes the picture after it."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from pitboss.runner.bots.factory import FilePath
from pitboss.runner.extras import require
from pitboss.table.errors import InputError

_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot_file(file: FilePath | None) -> None:
    if file is None:
        return
    path = Path(os.path.expanduser(file))
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"--plot must name a {', '.join(_SUFFIXES)} file, not {str(file)!r}.")
    _import_matplotlib()
    existed = os.path.lexists(path)
    try:
        path.open("ab").close()  # appending leaves an old picture as it is, should the run fail
    except OSError as error:
        raise _unwritable(file, error) from None
    if not existed:
        path.unlink()


def draw(result: object, file: FilePath | None) -> None:
    if file is None:
        return
    from pitboss.runner.results.figures import figure_of

    try:
        path, picture = Path(os.path.expanduser(file)), io.BytesIO()
        figure_of(result).savefig(picture, format=path.suffix[1:].lower(), dpi=130)
        path.write_bytes(picture.getvalue())
    except OSError as error:
        raise _unwritable(file, error) from None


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


def _unwritable(file: FilePath, error: OSError) -> InputError:
    return InputError(f"Cannot write the picture {file}: {error.strerror}.")
