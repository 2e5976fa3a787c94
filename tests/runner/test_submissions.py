"""Submissions as a course site exports them."""

import csv
import json
import os
import sys
from pathlib import Path

import pytest

from pitboss import InputError, play, tournament
from pitboss.runner.bots.programs.folders import NoBot, bot_in
from tests.runner.bot_folders import write
from tests.runner.contests import function, page_of, scores
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("bot_folder")
needs_scripts = pytest.mark.skipif(os.name == "nt", reason="Windows does not run #! scripts")
SCRIPT = "#!/bin/sh"


def hand_in(*files):
    """Every file is marked as executable, as on a memory stick."""
    for file in files:
        write({f"dana/{file}": SCRIPT if file.endswith((".sh", "bot")) else "text"})
        Path("dana", file).chmod(0o755)


@pytest.mark.parametrize(
    ("bot", "others"),
    [
        ("bot.py", ["helpers.py", "bot.sh", "old/bot.py"]),
        ("BOT.PY", ["helpers.py"]),
        ("blackjack.py", ["test_blackjack.py", "b_test.py", "conftest.py", "_util.py", "README"]),
        ("bot (1).py", ["._bot (1).py", "__pycache__/bot.py"]),
        ("project/bot.py", ["README.md", "test_bot.py", "__MACOSX/project/bot.py", "setup.py"]),
        ("a/b/c/mine.py", ["venv/pyvenv.cfg", "venv/bin/activate_this.py"]),
        pytest.param("bot", ["helpers.py", "make.sh"], marks=needs_scripts),
        pytest.param("run.sh", ["README", "notes.txt"], marks=needs_scripts),
    ],
)
def test_a_subfolders_bot_is_found(bot, others):
    hand_in(bot, *others)
    assert bot_in("dana") == Path.cwd() / "dana" / bot


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["a.py", "b.py", "old/bot.py"], "several files that could be the bot: a.py, b.py."),
        (["v1/bot.py", "v2/bot.py"], "in several folders: v1/bot.py, v2/bot.py."),
        (["old/bot.py", "final/mine.py"], "in several folders: final/mine.py, old/bot.py."),
        (["_bot.py", "test_bot.py"], "only _bot.py, test_bot.py. Hand in the bot as bot.py"),
        (["work.zip"], "only work.zip. Unzip work.zip first."),
        (["bot.ipynb"], "only bot.ipynb. Save the bot in bot.ipynb as plain Python"),
        ([".DS_Store"], "it is empty."),
    ],
)
def test_a_subfolder_with_no_one_bot_is_told_what_to_do(files, words):
    hand_in(*files)
    with pytest.raises(NoBot) as caught:
        bot_in("dana")
    assert words in caught.value.reason
    with pytest.raises(InputError, match="dana gives no bot"):
        play("duel", agents=["hosted:dana"])


@needs_scripts
def test_a_script_that_may_not_be_run_does_not_give_way_to_its_helper():
    hand_in("bot.sh", "helpers.py")
    Path("dana/bot.sh").chmod(0o644)
    with pytest.raises(NoBot, match=r"If bot\.sh is the bot, make it executable"):
        bot_in("dana")


def test_everyone_who_handed_in_has_a_row(cli):
    own = function("int(open('limit.txt').read())")
    write({"class/ann/project/BOT.PY": own, "class/ann/project/limit.txt": "13"})
    write({"class/bo/essay.pdf": "", "class/cy.zip": "", "class/ann.zip": ""})
    write({"class/test_alice.py": function(), "class/README": "Hello"})
    Path("class/README").chmod(0o755)
    line = "tournament duel class class/test_alice.py stand-on:13 --rounds 50 --seed 1"
    result = json.loads(cli(f"{line} --report site --format json").out)
    ann, bo, cy = (os.path.join("class", name) for name in ("ann", "bo", "cy.zip"))
    found = {standing["agent"]: standing["score"] for standing in result["standings"]}
    assert (found, result["disqualified"]) == (dict.fromkeys([ann, "stand-on:13"], found[ann]), [])
    assert [it["agent"] for it in result["passed_over"]] == [bo, cy]
    rows = list(csv.DictReader(Path("site/standings.csv").read_text().splitlines()))
    assert [(row["agent"], row["rank"]) for row in rows[2:]] == [
        ("class/bo", ""),
        ("class/cy.zip", ""),
    ]
    assert "only essay.pdf" in rows[2]["reason"]
    assert "Unzip cy.zip first" in page_of("class-cy-zip").text


def test_a_copy_of_the_rivals_file_is_nobodys_bot():
    rival = function(12)
    write({"rival.py": rival, "class/ann/rival.py": rival, "class/ann/src/mine.py": function(17)})
    write({"class/bo/rival.py": f"{rival}\r\n", "class/bo/work.zip": "", "class/marks.csv": "a,b"})
    write({"class/cy_4815.py.txt": function(), "class/di/bot.py": function(17)})
    options = {"players": 2, "rounds": 20, "seed": 1, "report": "site"}
    result = tournament("showdown", ["class"], against="rival.py", **options)
    assert (len(result.standings), len({*scores(result).values()})) == (2, 1)
    assert [Path(it.agent).name for it in result.passed_over] == ["bo", "cy_4815.py.txt"]
    assert result.disqualified == []
    assert "Its bot is the file src/mine.py." in page_of("class-ann").text
    assert any("src/mine.py for class" in note for note in result.notes)


def test_a_named_folder_with_no_bot_is_passed_over():
    write({"gus/essay.pdf": ""})
    result = tournament("duel", {"Gus": "gus", "Ann": "random"}, rounds=9)
    assert ([*scores(result)], [it.agent for it in result.passed_over]) == (["Ann"], ["Gus"])


@needs_scripts
def test_the_example_programs_enter_from_a_folder(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    examples = ROOT / "examples" / "exec"
    assert (examples / "bot.js").read_text().startswith("#!/usr/bin/env node")
    write({"class/dana/bot": (examples / "bot.py").read_text()})
    Path("class/dana/bot").chmod(0o755)
    assert [*scores(tournament("duel", ["class"], rounds=9))] == ["class/dana"]


def test_a_long_name_stays_on_its_line_in_a_pipe(cli):
    name = "Maria Fernanda de Oliveira_4815162_assignsubmission_file_.py"
    write({name: function()})
    assert f"1  {name}  " in cli("tournament duel --rounds 9", name).out
