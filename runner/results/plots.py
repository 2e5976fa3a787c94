"""Checks a picture's path before a run, and writes the picture after it."""

import os
from pathlib import Path

from pitboss.runner.bots.factory import FilePath
from pitboss.runner.extras import require
from pitboss.table.errors import InputError

_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot_file(file: FilePath | None) -> None:
    if file is None:
        return
    path = Path(file).expanduser()
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"--plot must name a {', '.join(_SUFFIXES)} file, not {str(file)!r}.")
    require("matplotlib", "plot", "--plot")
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
        figure_of(result).savefig(Path(file).expanduser(), dpi=130)
    except OSError as error:
        raise _unwritable(file, error) from None


def _unwritable(file: FilePath, error: OSError) -> InputError:
    return InputError(f"Cannot write the picture {file}: {error.strerror}.")
