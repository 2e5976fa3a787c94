"""The pictures. They use matplotlib's `Figure` alone, which needs no screen and no global state."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from pitboss.runner.output.results import Estimate
from pitboss.table.records import printable

_WIDTH = 8  # inches


def picture_of(figure: Figure, form: str) -> tuple[bytes, str]:
    """The file's contents, and any characters in it that no font could draw."""
    picture = io.BytesIO()
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    fonts, lacking = _fonts_for({letter for text in texts for letter in text.get_text()} - {"\n"})
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *fonts])
    as_text: Any = {"svg.fonttype": "none"} if lacking else {}
    with warnings.catch_warnings(), matplotlib.rc_context(as_text):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format=form, dpi=130)
    return picture.getvalue(), "" if form == "svg" else "".join(sorted(lacking))


def _fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """The fonts that have what the usual one lacks, and the letters that none has."""
    names = []
    usual = font_manager.FontEntry(font_manager.findfont(font_manager.FontProperties()))
    for entry in (usual, *font_manager.fontManager.ttflist) if letters else ():
        with suppress(OSError, RuntimeError):  # a font that is gone or damaged
            font = font_manager.get_font(entry.fname)
            found = {letter for letter in letters if font.get_char_index(ord(letter))}
            if found and "Last Resort" not in entry.name:  # whose every letter is a box
                letters = letters - found
                if entry is not usual:
                    names.append(entry.name)
    return names, letters


def new_panels(title: str, heights: Sequence[float]) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, sum(heights) + 0.5), layout="constrained")
    figure.suptitle(title, fontweight="bold", parse_math=False)
    panels = [
        part.subplots()
        for part in figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    ]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def draw_intervals(panel: Axes, names: list[str], estimates: list[Estimate]) -> None:
    for row, estimate in enumerate(estimates):
        if estimate.value is not None:
            panel.errorbar(
                estimate.value, row, xerr=estimate.margin, fmt="o", color=f"C{row}", capsize=4
            )
    panel.set_yticks(range(len(names)), names)
    panel.set_ylim(len(names) - 0.5, -0.5)
    panel.grid(axis="x", alpha=0.3)
    panel.xaxis.set_major_locator(MaxNLocator(6))


def label_for(agent: str) -> str:
    """Short enough for a label, and with no dollar sign that would start a formula."""
    agent = printable(agent).replace("\n", " ")
    return (agent if len(agent) <= 32 else f"…{agent[-31:]}").replace("$", r"\$")
