"""A rule, a game or a command goes in one place."""

import re
import sys

import pytest

from pitboss import InputError, Rules, odds, play, simulate
from pitboss.runner import checks
from pitboss.runner.cli.main import COMMANDS
from pitboss.table.rules import CHOICES
from tests.support import ROOT


def test_no_private_name_of_another_library_is_used():
    """`os._exit` and a named tuple's `_replace` are public. The files that need others say so."""
    files = [f for top in ("table", "agents", "runner") for f in (ROOT / top).rglob("*.py")]
    sources = [file.read_text(encoding="utf-8") for file in (*files, *ROOT.glob("pitboss/*.py"))]
    unmarked = "\n".join(source for source in sources if "PRIVATE NAME" not in source)
    used = set(re.findall(r"(?:\.|import )(_[a-z]\w*)", unmarked))
    ours = set(re.findall(r"(?:def |self\.|^\s*|, )(_\w+)(?:\(| =|:|,)", unmarked, re.MULTILINE))
    assert used - ours == {"_exit", "_replace"}
    assert "addaudithook" not in unmarked
    assert sum("PRIVATE NAME" in source for source in sources) == 2


def test_a_rule_that_only_the_table_knows_is_refused_elsewhere(monkeypatch):
    monkeypatch.setitem(CHOICES, "charlie", {"NC": None, "5CC": 5})
    assert play("casino", agents=["stand-on:17"], rules="5CC", seed=1).messages[0].rules.has("5CC")
    with pytest.raises(InputError, match="exact odds cannot play 5CC"):
        odds("casino", rules="5CC")
    with pytest.raises(InputError, match="compiled engine cannot play 5CC"):
        simulate("casino", agents=["stand-on:17"], rules=Rules("5CC"), engine="compiled")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_groups_the_options_and_shows_an_example(cli, command):
    status, out, _ = cli(f"{command} -h")
    assert status == 0
    assert "\nOutput:\n" in out
    assert f"Example:\n    pitboss {command}" in out


def test_the_first_help_fits_one_screen_and_leaves_casino_to_play(cli):
    status, out, _ = cli("-h")
    assert status == 0
    assert len(out.splitlines()) < 24
    assert max(map(len, out.splitlines())) < 80
    assert all(word in out for word in ("showdown", "duel", "pitboss --players 5", *COMMANDS))
    of_play = cli("play --help").out
    for option in ("--rules", "--limits", "--penetration", "--system", "hilo"):
        assert (option in out, option in of_play) == (False, True)
    assert {*re.findall(r"--\w+", out)} - {*re.findall(r"--\w+", of_play)} == {"--version"}


def test_a_list_of_bots_gives_the_everyday_ones_first(cli):
    err = cli("--agent nobody").err
    assert "Allowed: stand-on:N, random, human, best" in err
    assert err.index("FILE.py") < err.index("hilo")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("si", "plain,simulate"),
        ("--pla", "plain,--players"),
        ("play d", "plain,duel"),
        ("compare duel --eng", "plain,--engine"),
        ("simulate duel --engine c", "plain,compiled"),
        ("play casino --agent bas", "plain,basic"),
        ("chart mine", "file,mine"),
    ],
)
def test_the_shell_completes(cli, monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("_PITBOSS_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"pitboss {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        cli("")
    assert capsys.readouterr().out.split() == [offered]


def test_the_hint_for_an_extra_names_the_python_that_is_running(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my work/.venv/bin/python")
    monkeypatch.setattr(checks, "is_installed", lambda _module: True)
    assert checks.install_hint("rl").endswith('"/my work/.venv/bin/python" -m pip install ".[rl]"')
    monkeypatch.setattr(checks, "is_installed", lambda _module: False)
    assert 'uv pip install ".[rl]" --python "/my work/' in checks.install_hint("rl")
