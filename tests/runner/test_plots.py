import os
import re

import pytest

from pitboss import InputError, simulate
from pitboss.runner.simulation.pictures import figure_of
from tests.support import BOTS


@pytest.mark.parametrize(
    ("line", "file", "start"),
    [
        ("simulate casino --agent hilo --rounds 500", "a.png", b"\x89PNG"),
        ("simulate showdown --rounds 1", "a.pdf", b"%PDF"),
        ("compare duel --agent random --agent stand-on:16 --rounds 200", "a.svg", b"<?xml"),
        ("chart basic --format csv", "a.png", b"\x89PNG"),
    ],
)
def test_each_command_draws(cli, tmp_path, line, file, start):
    assert cli(line, "--plot", tmp_path / file).status == 0
    assert (tmp_path / file).read_bytes().startswith(start)


def test_the_picture_holds_the_reports_figures():
    report = simulate("casino", agents=["hilo"], rounds=500, seed=1)
    results, totals, counts = figure_of(report).axes
    assert list(results.lines[0].get_xdata()) == [report.seats[0].ev.value]
    assert len(totals.patches) == len(report.seats[0].winning_totals)
    assert "True count" in counts.get_xlabel()


@pytest.mark.parametrize("file", ["no/such/folder.png", "picture.bmp"])
def test_a_bad_path_is_refused_before_the_run(tmp_path, file):
    with pytest.raises(InputError, match=re.escape(os.path.normpath(file))):
        simulate("duel", agents=[f"{BOTS}:raises"], plot=tmp_path / file)


def test_a_failed_run_leaves_the_old_picture(cli, tmp_path):
    (tmp_path / "a.png").write_bytes(b"old")
    line = ("--agent", f"{BOTS}:raises", "--plot", tmp_path / "a.png")
    assert cli("simulate duel --rounds 9", *line).status == 1
    assert (tmp_path / "a.png").read_bytes() == b"old"
