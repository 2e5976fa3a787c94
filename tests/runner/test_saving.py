"""No command loses a file, or plays one that was made for another game."""

import os
import shutil
from pathlib import Path

import pytest

from pitboss import InputError, Rules, bets, indices, simulate, tournament
from pitboss.agents.counting.files import read_counter_file
from pitboss.runner.counting.saving import check_counter_file
from tests.support import COMMAND, DATA, run_program

pytestmark = pytest.mark.usefixtures("bot_folder")

SHORT = {"tables": 1, "shoes": 1}
MINE = """# Dana\N{RIGHT SINGLE QUOTATION MARK}s count: from +2 = raise
System = "hilo"  # the usual tags
plays = [
    "16 v 10: stand 0",  # the big one
]

[bets]
+1 = 1  # waiting
+3 = 8
"""


@pytest.mark.parametrize("command", ["indices", "bets"])
def test_save_replaces_no_other_file(cli, command):
    Path("mine.toml").write_text(MINE)
    status, out, err = cli(f"{command} hilo --save mine.toml")
    assert (status, out, Path("mine.toml").read_text()) == (2, "", MINE)
    assert "Delete or rename it" in err


@pytest.mark.long
def test_save_keeps_the_comments_of_its_own_input():
    Path("mine.toml").write_text(MINE, "utf-8")
    found = indices("mine.toml", top=3, save="./mine.toml").count
    assert read_counter_file("mine.toml").count == found
    assert "1 = 1  # waiting\n" in Path("mine.toml").read_text()
    found = bets("mine.toml", spread="1-4", rounds=1e5, seed=1, save="mine.toml").count
    assert read_counter_file("mine.toml").count == found
    text = Path("mine.toml").read_text("utf-8")
    assert text.startswith("".join(MINE.splitlines(keepends=True)[:2]))
    assert (text.count("# the big one"), text.count("# waiting")) == (1, 1)


@pytest.mark.skipif(os.name == "nt", reason="it limits the size of files")
@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("indices mine.toml --save mine.toml", "Insure from"),
        ("simulate duel --rounds 99 --plot old.png", "Units won"),
        ("tournament duel stand-on:12 stand-on:17 --rounds 99 --report site", "Rank"),
    ],
)
@pytest.mark.long
def test_a_failed_write_keeps_the_old_file_and_the_results(line, shown):
    before = {"mine.toml": MINE, "old.png": "a picture"}
    for name, text in before.items():
        Path(name).write_text(text)
    limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", *COMMAND]
    status, out, err = run_program(*limited, *line.split(), PYTHONDONTWRITEBYTECODE="1")
    assert (status, shown in out, "File too large" in err) == (1, True, True)
    assert {file.name: file.read_text() for file in Path().iterdir()} == before


@pytest.mark.skipif(os.name == "nt", reason="it limits the size of files")
def test_a_saved_game_that_runs_out_of_room_ends_with_a_whole_round():
    limited = ["sh", "-c", 'ulimit -f 20; exec "$@"', "sh", *COMMAND]
    line = ("grade", "duel", "--save", "run.jsonl")
    status, out, _ = run_program(*limited, *line, PYTHONDONTWRITEBYTECODE="1")
    assert (status, "decisions" in out) == (1, True)
    assert Path("run.jsonl").read_text().splitlines()[-1].startswith('{"type": "round_ended"')


@pytest.mark.parametrize(
    "start", ['rules = "2D"\n', "# A Pitboss counter, made for 2D S17 DAS.\nversion = 1\n"]
)
def test_a_running_count_for_other_decks_is_refused(start):
    Path("ko.toml").write_text(f'{start}system = "ko"\nstart = -4\nplays = []\ninsure = 3')
    refusal = "starting count for 2 decks, but this game has 6"
    with pytest.raises(InputError, match=refusal):
        simulate("casino", agents=["ko.toml"], rules="6D", **SHORT)
    with pytest.raises(InputError, match=refusal):
        indices("ko.toml", rules="6D", save="ko.toml")
    (out,) = tournament("casino", ["ko.toml", "basic"], rounds=40).disqualified
    assert refusal in out.reason
    assert simulate("casino", agents=["ko.toml"], rules="2D H17", **SHORT).complete


@pytest.mark.parametrize("start", ['rules = "2D"\n', "# A Pitboss counter, made for 2D S17 DAS.\n"])
@pytest.mark.parametrize(
    ("command", "stale"),
    [
        ("indices", "`bets`"),
        ("bets --spread 1-4", "`insure` and `plays`"),
        ("bets", "`insure`, `plays` and `bets`"),
    ],
)
def test_nothing_found_for_other_rules_is_saved_as_made_for_these(cli, start, command, stale):
    Path("mine.toml").write_text(text := f"{start}insure = 0\n{MINE}")
    status, out, err = cli(f"{command} mine.toml --rules '2D H17' --save mine.toml")
    assert (status, out, Path("mine.toml").read_text()) == (2, "", text)
    assert f"keep the {stale} that mine.toml has for 2D S17 DAS." in err


@pytest.mark.parametrize("keys", ["", "plays = []\ninsure = false\nbets = { 0 = 5 }", "insure = 3"])
def test_a_counter_that_suits_other_rules_is_saved_under_them(keys):
    Path("mine.toml").write_text(f'rules = "2D"\nsystem = "hilo"\n{keys}')
    bets("mine.toml", rules="6D", rounds=1, seed=1, engine="agents", save="new.toml")
    assert read_counter_file("new.toml").made_for == "6D S17 DAS"


def test_the_usual_bets_of_a_saved_counter_suit_any_rules():
    bets("hilo", rules="2D", rounds=1, seed=1, engine="agents", save="mine.toml")
    check_counter_file("mine.toml", "mine.toml", Rules("6D"), found=["insure", "plays"])


def test_a_count_whose_start_suits_any_shoe_is_played():
    Path("ko.toml").write_text('rules = "2D"\nsystem = "ko"\nplays = []\ninsure = 3')
    shutil.copy(DATA / "release" / "dbe6111" / "counter.toml", "zen.toml")
    assert simulate("casino", agents=["ko.toml", "zen.toml"], rules="6D", **SHORT).complete


@pytest.mark.parametrize("text", ["", "# to do\nversion = 2", 'rules = "6D"'])
def test_an_empty_counter_file_is_refused(text):
    Path("mine.toml").write_text(text)
    with pytest.raises(InputError, match="says nothing of how to count"):
        simulate("casino", agents=["mine.toml"], **SHORT)
