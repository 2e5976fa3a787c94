"""The files that a command writes. Each path is checked before the run, and written after it."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from pitboss.runner.bots.factory import FilePath
from pitboss.runner.checks import require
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


_PICTURE = Output("--plot", "picture", (".png", ".svg", ".pdf"))


def check_plot_file(file: FilePath | None) -> None:
    if file is not None:
        _PICTURE.check(file)
        _import_matplotlib()


def figure_of(result: Any) -> Any:
    kind = type(result).__name__.lower().replace("counterchart", "chart").removesuffix("report")
    pictures = import_module(type(result).__module__.replace("reports", "pictures"))
    return getattr(pictures, f"{kind}_figure")(result)


def draw(result: object, file: FilePath | None) -> str | None:
    """Returns a note for the user, if there is cause for one."""
    if file is None:
        return None
    from pitboss.runner.output.pictures import picture_of

    picture, lacking = picture_of(figure_of(result), Path(file).suffix[1:].lower())
    _PICTURE.write(file, picture)
    advice = "Install a font that has them, or draw an SVG, whose viewer chooses the font."
    return (
        f"No font here has the characters {lacking}, so {file} shows boxes. {advice}"
        if lacking
        else None
    )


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
