"""A contest's report: pages that need no server, script or network, and a CSV."""

import csv
import io
import math
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pitboss.runner.checks import FilePath
from pitboss.runner.contest import reports as standings
from pitboss.runner.contest.progress import Habits
from pitboss.runner.contest.reports import Standing, Tournament
from pitboss.runner.grading.text import cost_text
from pitboss.runner.output.files import WriteError
from pitboss.runner.output.results import counted
from pitboss.runner.output.sheets import UTF_8_MARK, as_cell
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
    "worst_rank": "worst_rank",
}
_HABITS_SHOWN = 10
_MOST_COLUMNS = 10  # in one grid of pairs, which must fit on paper


@dataclass(frozen=True)
class Report:
    """All that the pages are made from, none of which may be private.

    For an entrant with no habits to show, `habits` has the reason. `command` repeats the contest.
    """

    result: Tournament
    habits: Mapping[str, Habits | str]
    average_bets: Mapping[str, float | None]
    files: Mapping[str, str | None]  # which played, for an entrant with a folder of its own
    command: str | None
    stand_word: str


def check_folder(folder: FilePath, plot: FilePath | None) -> None:
    """Before the contest, so that none is played in vain. It is made now if the plot goes in it."""
    path = Path(os.path.expanduser(folder))
    nearest = next(it for it in (path, *path.absolute().parents) if os.path.lexists(it))
    try:
        if nearest == path and any(path.iterdir()):
            raise InputError(f"--report needs a new or empty folder, and {folder} is not empty.")
        # Not with `tempfile`, which on Windows takes a refusal for a name in use, and tries on.
        probe = nearest / f".pitboss-{os.urandom(8).hex()}"
        probe.touch(exist_ok=False)
        probe.unlink()
        if plot is not None and Path(plot).expanduser().resolve().parent == path.resolve():
            path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(_cannot_write(folder, error)) from None


def write_report(report: Report, folder: FilePath) -> None:
    """Whole or not at all: if one file fails, the others are taken away again."""
    path = Path(os.path.expanduser(folder))
    try:
        with ExitStack() as undo:
            if not path.is_dir():
                path.mkdir(parents=True)
                undo.callback(path.rmdir)
            for name, text in _files(report):
                with (path / name).open("xb") as file:
                    undo.callback((path / name).unlink)
                    file.write(text.encode())
            undo.pop_all()
    except OSError as error:
        raise WriteError(_cannot_write(folder, error)) from None


def _cannot_write(folder: FilePath, error: OSError) -> str:
    return f"Cannot write the report to {folder}: {error.strerror}."


def _files(report: Report) -> Iterator[tuple[str, str]]:
    import jinja2  # which a contest with no report need not wait for

    result = report.result
    names = [it.agent for it in result.standings] + [it.agent for it in result.disqualified]
    names += result.unfinished + [it.agent for it in result.passed_over]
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
        "terms_words": standings.terms_words(result),
        "ranks": standings.ranks,
        "counted": counted,
        "cost_text": cost_text,
        "command": report.command,
        "stand_word": report.stand_word,
        "grids": _grids(result.standings),
        "scale": _Scale.of(result),
    }
    yield "standings.csv", _csv(result)
    yield "index.html", templates.get_template("index.html").render(shared)
    for name, page in pages.items():
        own = {
            "name": name,
            "standing": next((it for it in result.standings if it.agent == name), None),
            "out": next((it for it in result.disqualified if it.agent == name), None),
            "passed_over": next((it for it in result.passed_over if it.agent == name), None),
            "found": report.habits.get(name, "the contest ended before they were graded"),
            "file": report.files.get(name),
            "average_bet": report.average_bets.get(name),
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


def _grids(everyone: list[Standing]) -> list[list[Standing]]:
    """The columns of each grid. The grids are of about one size."""
    if len(everyone) < 2:
        return []
    size = math.ceil(len(everyone) / math.ceil(len(everyone) / _MOST_COLUMNS))
    return [everyone[first : first + size] for first in range(0, len(everyone), size)]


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
        elif row["passed_over"]:
            row["disqualified"] = f"passed over: {row['passed_over']}"
        elif row["rank"] and not result.complete:  # so that nobody marks by it unawares
            row["disqualified"] = "the contest ended early"
        writer.writerow(as_cell(row[name]) for name in _COLUMNS.values())
    return ("" if text.getvalue().isascii() else UTF_8_MARK) + text.getvalue()
