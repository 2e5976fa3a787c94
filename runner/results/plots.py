"""Checks a picture's path before a run, and writes the picture after it."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from pitboss.runner.bots.factory import FilePath
from pitboss.runner.extras import require
from pitboss.runner.results.outputs import Output

_PICTURE = Output("--plot", "picture", (".png", ".svg", ".pdf"))


def check_plot_file(file: FilePath | None) -> None:
    if file is not None:
        _PICTURE.check(file)
        _import_matplotlib()


def draw(result: object, file: FilePath | None) -> None:
    if file is None:
        return
    from pitboss.runner.results.figures import figure_of

    picture = io.BytesIO()
    figure_of(result).savefig(picture, format=Path(file).suffix[1:].lower(), dpi=130)
    _PICTURE.write(file, picture.getvalue())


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
