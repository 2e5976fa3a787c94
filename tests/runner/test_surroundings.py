"""Odd terminals, file names and installs give no traceback."""

import errno
import os
import shutil
import subprocess
import sys

import pytest

from pitboss import compare
from pitboss.runner.output import screen
from tests.support import COMMAND, DATA, PATIENCE, ROOT, run_pitboss, run_program

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such shell or file name")


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "--agent human <&-",
        "simulate duel --rounds 200 --workers 2 --format json >&-",
        "simulate duel --rounds 200 --workers 2 <&- 2>&-",
    ],
)
def test_a_closed_stream(line):
    status, out, err = run_program("sh", "-c", f'"$@" {line}', "sh", *COMMAND)
    assert (status, "Traceback" in err) == (0, False)
    assert bool(out) == (" >&-" not in line)


def test_the_results_outlast_a_reader_of_the_notes():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, stdout=subprocess.PIPE, stderr=writer, timeout=PATIENCE)
    os.close(writer)
    assert (done.returncode, b"inner" in done.stdout) == (0, True)


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        errors = (OSError(errno.EINVAL, "?"), OSError(errno.EINVAL, "?", "a<b.png"))
        verdicts = [screen._is_closed_pipe(error) for error in errors]
    assert verdicts == [True, False]


@posix_only
@pytest.mark.parametrize("name", ["~old", "caf\udce9", "a\x1b[2J\x9b$x^$\x07"])
def test_a_name_stays_text(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORCE_COLOR", "1")
    shutil.copy(DATA / "charts" / "basic-s17.csv", f"{name}.csv")
    status, out, _ = cli(
        "simulate duel --rounds 99", "--agent", f"{name}.csv", "--plot", f"{name}.svg"
    )
    assert status == 0
    assert ascii(name.strip("\a"))[1:-1] in out  # rich leaves a bell out
    assert "\a" not in out
    assert (tmp_path / f"{name}.svg").read_bytes().startswith(b"<?xml")
    assert ascii(name)[1:-1] in cli("--agent", f"{name}.py").err


def test_a_picture_under_a_notebooks_back_end(tmp_path):
    line = ("simulate", "duel", "--rounds", 99, "--plot", tmp_path / "a.png")
    status, _, err = run_pitboss(*line, MPLBACKEND="module://matplotlib_inline.backend_inline")
    assert (status, "Traceback" in err, (tmp_path / "a.png").exists()) == (0, False, True)


def test_a_picture_of_twelve_rivals(tmp_path):
    rivals = [f"stand-on:{total}" for total in range(9, 21)]
    compare("duel", agents=rivals, tables=2, shoes=1, plot=tmp_path / "a.svg")
    assert all(rival in (tmp_path / "a.svg").read_text("utf-8") for rival in rivals)


def test_a_clone_without_symbolic_links(tmp_path):
    shutil.copytree(ROOT / "pitboss", tmp_path / "pitboss", symlinks=True)
    for name in ("agents", "runner", "table"):
        shutil.copytree(ROOT / name, tmp_path / name)
        (tmp_path / "pitboss" / name).unlink()
        (tmp_path / "pitboss" / name).write_text(f"../{name}")
    code = "import pitboss; print(pitboss.play_table.__code__.co_filename, pitboss.play().game)"
    status, out, _ = run_program(sys.executable, "-c", code, cwd=tmp_path)
    assert (status, out) == (0, f"{tmp_path / 'runner' / 'simulation' / 'play.py'} showdown\n")
