import importlib.metadata
import os
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from pitboss.runner.cli.main import run
from tests.support import ROOT, Outcome, needs_trio, run_pitboss, words_of

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compiles each game once, or every one of pytest's workers would do so at the same time."""

    def compile_game(game):
        run_pitboss(
            "simulate", game, "--agent=stand-on:17", "--rounds=1", "--engine=compiled", **own
        )

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        own = {"PITBOSS_CACHE_DIR": folder}
        list(pool.map(compile_game, ("casino", "duel", "showdown")))


@pytest.fixture(params=["asyncio", pytest.param("trio", marks=needs_trio)])
def anyio_backend(request):
    return request.param


@pytest.fixture(autouse=True, scope="session")
def cache_folder(tmp_path_factory):
    """Keeps the tests, and the programs that they start, out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PITBOSS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def found_from_any_folder():
    """The tests also run in a clone that has not been installed."""
    with pytest.MonkeyPatch.context() as patch:
        if not any(importlib.metadata.distributions(name="pitboss")):
            patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True)
def plain_output(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONUTF8", "1")


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores it, and so would these tests' commands."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process. Arguments after the first are not split."""

    def run_line(line, *more):
        status = run([*words_of(line), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run_line


@pytest.fixture
def bot_folder(tmp_path, monkeypatch):
    """A current folder for bots, whose modules are forgotten afterwards."""
    folder = tmp_path / "bots"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", [*sys.path])
    with mock.patch.dict(os.environ):
        yield folder
    for name, module in list(sys.modules.items()):
        if repr(str(tmp_path))[1:-1] in repr(module):  # which doubles any backslash
            del sys.modules[name]
