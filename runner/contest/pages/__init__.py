"""A contest's report: pages that need no server, script or network, and a CSV."""

import csv
import io
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pitboss.runner.checks import FilePath
from pitboss.runner.contest import reports as standings
from pitboss.runner.contest.reports import Disqualification, Habits, Standing, Tournament
from pitboss.runner.output.files import WriteError
from pitboss.table.errors import InputError
from pitboss.table.records import printable

# Each column of the CSV, with its name in `Tournament.to_rows`.
_COLUMNS = {
    "rank": "rank",
    "agent": "agent",
    "rounds": "rounds",
    "score": "score",
    "low": "score_low",
    "high": "score_high",
    "tied_with": "tied_with",
    "reason": "disqualified",
}
_HABITS_SHOWN = 10


def check_folder(folder: FilePath, plot: FilePath | None) -> None:
    """Before the contest, so that none is played in vain. It is made now if the plot goes in it."""
    path = Path(os.path.expanduser(folder))
    nearest = next(it for it in (path, *path.absolute().parents) if os.path.lexists(it))
    try:
        if nearest == path and any(path.iterdir()):
            raise InputError(f"--report needs a new or empty folder, and {folder} is not empty.")
        tempfile.TemporaryFile(dir=nearest).close()
        if plot is not None and Path(plot).expanduser().resolve().parent == path.resolve():
            path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(_cannot_write(folder, error)) from None


def write_report(result: Tournament, habits: dict[str, Habits], folder: FilePath) -> None:
    """Whole or not at all: if one file fails, the others are taken away again."""
    path = Path(os.path.expanduser(folder))
    try:
        with ExitStack() as undo:
            if not path.is_dir():
                path.mkdir(parents=True)
                undo.callback(path.rmdir)
            for name, text in _files(result, habits):
                with (path / name).open("xb") as file:
                    undo.callback((path / name).unlink)
                    file.write(text.encode())
            undo.pop_all()
    except OSError as error:
        raise WriteError(_cannot_write(folder, error)) from None


def _cannot_write(folder: FilePath, error: OSError) -> str:
    return f"Cannot write the report to {folder}: {error.strerror}."


def _files(result: Tournament, habits: dict[str, Habits]) -> Iterator[tuple[str, str]]:
    import jinja2  # which a contest with no report need not wait for

    result = replace(result, disqualified=list(map(_without_this_folder, result.disqualified)))
    names = [it.agent for it in result.standings] + [it.agent for it in result.disqualified]
    names += result.unfinished
    pages = {name: _file_name(number, name) for number, name in enumerate(sorted(names), start=1)}
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared = {
        "result": result,
        "title": standings.title(result),
        "score_words": standings.score_words(result),
        "pages": pages,
        "close_calls": list(standings.close_calls(result.standings)),
        "scale": _Scale.of(result),
    }
    yield "standings.csv", _csv(result)
    yield "index.html", templates.get_template("index.html").render(shared)
    for name, page in pages.items():
        own = {
            "name": name,
            "standing": next((it for it in result.standings if it.agent == name), None),
            "out": next((it for it in result.disqualified if it.agent == name), None),
            "found": habits.get(name),
        }
        yield page, templates.get_template("entrant.html").render(shared | own, most=_HABITS_SHOWN)


class _Scale(NamedTuple):
    """How scores are written, and where they lie across a picture."""

    low: float
    high: float
    is_share: bool

    @classmethod
    def of(cls, result: Tournament) -> "_Scale":
        ends = [end for it in result.standings for end in _ends(it)] or [0.0]
        margin = (max(ends) - min(ends)) / 30 or 0.01
        return cls(min(ends) - margin, max(ends) + margin, standings.is_share(result))

    def bar(self, standing: Standing) -> list[str]:
        """The places of its low end, its score and its high end."""
        return [f"{(end - self.low) / (self.high - self.low):.2%}" for end in _ends(standing)]

    def text(self, score: float | None) -> str:
        return "n/a" if score is None else f"{score:.2%}" if self.is_share else f"{score:+.4f}"

    def gap(self, one: Standing, other: Standing) -> str:
        gap = (one.score.value or 0) - (other.score.value or 0)
        return f"{100 * gap:+.2f}" if self.is_share else f"{gap:+.4f}"


def _ends(standing: Standing) -> list[float]:
    score = standing.score
    return [
        score.value or 0 if end is None else end for end in (score.low, score.value, score.high)
    ]


def _without_this_folder(out: Disqualification) -> Disqualification:
    """A traceback need not tell the world in which folder the contest was held."""
    here = f"{Path.cwd()}{os.sep}" if Path.cwd().name else ""
    return replace(out, reason=out.reason.replace(here, ""), details=out.details.replace(here, ""))


def _shown(value: object) -> object:
    return printable(value) if type(value) is str else value


def _file_name(number: int, agent: str) -> str:
    """The number keeps apart names that differ only in what a file's name cannot hold."""
    letters = unicodedata.normalize("NFKD", agent).encode("ascii", "ignore").decode().lower()
    words = re.sub(r"[^a-z0-9]+", "-", letters)[-40:].strip("-")
    return f"{number}-{words or 'entrant'}.html"


def _csv(result: Tournament) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for row in result.to_rows():
        if row["agent"] in result.unfinished:
            row["disqualified"] = "did not finish"
        writer.writerow(_cell(row[name]) for name in _COLUMNS.values())
    mark = "" if text.getvalue().isascii() else "\N{BYTE ORDER MARK}"  # which tells Excel of UTF-8
    return mark + text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet takes some text for a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
