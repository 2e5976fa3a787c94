"""A counter's saved rules, and the notes that keep its figures from misleading."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from pitboss import (
    AgentError,
    Count,
    InputError,
    Rules,
    bets,
    chart,
    compare,
    grade,
    play,
    simulate,
    tournament,
)
from pitboss.agents.counting.files import read_counter_file
from tests.support import DATA

OLD, SAVED = (str(DATA / "counters" / f"version-{number}.toml") for number in (1, 2))
ITS_RULES = Rules("2D H17 DAS LS")
SHORT = {"rounds": 1, "seed": 1}
BASIC = "plays = []\ninsure = false\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_text(text)
        return tmp_path / "mine.toml"

    return write


def test_a_command_takes_the_rules_of_a_counter_file():
    results = [
        bets(SAVED, rounds=1, seed=1),
        chart(SAVED),
        simulate("casino", agents=[OLD, SAVED], **SHORT),
        compare("casino", agents=["basic", SAVED], **SHORT),
        compare("casino", agents=["basic", "hilo"], against=SAVED, **SHORT),
        grade("casino", agent=SAVED, counting=True, **SHORT),
        grade("casino", system=SAVED, **SHORT),
    ]
    assert {result.rules for result in results} == {ITS_RULES}
    assert not any("made for" in note for result in results for note in result.notes)
    assert play("casino", agents=[SAVED], **SHORT).messages[0].rules == ITS_RULES


def test_a_saved_file_keeps_its_rules_but_a_count_has_none(tmp_path):
    found = bets(SAVED, save=tmp_path / "again.toml", **SHORT)
    assert read_counter_file(str(tmp_path / "again.toml")) == read_counter_file(SAVED)
    assert "version = 2\n" in (tmp_path / "again.toml").read_text()
    with pytest.raises(InputError, match="This Count has the starting count for 2 decks"):
        simulate("casino", agents=[found.count], **SHORT)
    for counter in (replace(found.count, start=-20), OLD):
        assert simulate("casino", agents=[counter], **SHORT).rules == Rules()


@pytest.mark.parametrize(
    "line",
    [
        "bets {} --rounds 1",
        "chart {} --format csv",
        "play casino --rounds 1 --agent {}",
        "simulate casino --rounds 1 --engine compiled --agent {}",
        "grade casino --rounds 1 --system {}",
    ],
)
def test_other_rules_get_a_note_that_names_both(cli, line):
    status, _, err = cli(f"{line.format(SAVED)} --rules 2D")
    assert status == 0
    assert "was made for 2D H17 DAS LS, but this game is 2D S17 DAS." in err


def test_a_replay_keeps_rules_that_differ_from_the_file_s(file):
    with pytest.raises(AgentError) as caught:
        simulate("casino", rules="6D", agents=[file(f'{BASIC}rules = "2D"'), "script:"], **SHORT)
    assert "--rules '6D S17 DAS'" in caught.value.replay.replace('"', "'")


def test_files_that_disagree_are_refused_without_rules(file):
    agents = [SAVED, file(f'{BASIC}rules = "6d"')]
    with pytest.raises(InputError, match=r"disagree: .*2D H17 DAS LS, and .*6D S17 DAS.*--rules"):
        compare("casino", agents=agents, **SHORT)
    assert compare("casino", agents=agents, rules="2D", **SHORT).rules == Rules("2D")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (BASIC + "tags = { 5 = 1, 6 = 1, T = -1 }", "sum to -8 over a deck"),
        (BASIC + 'tags = { 5 = 1 }\ncount = "running"', None),
        (BASIC + "tags = { 5 = 1, A = -1 }", None),
        (BASIC + 'system = "ko"', None),
    ],
)
def test_a_file_that_may_not_say_what_was_meant_gets_a_note(file, text, note):
    notes = simulate("casino", agents=[file(text)], rounds=60, seed=1).notes
    assert [note in it for it in notes] == [True] * bool(note)


def test_a_count_with_unbalanced_tags_gets_a_note():
    assert "running count" in bets(Count(tags={5: 1}, plays=[], insure=False), **SHORT).notes[0]


@pytest.mark.parametrize(
    "command", ["bets", "play casino --agent", "simulate casino --agent", "grade casino --agent"]
)
def test_limits_that_change_the_bets_get_a_note(cli, command):
    line = f"{command} hilo:0=0,2=8 --rounds 1 --limits"
    assert "change the bets of hilo:0=0,2=8 from 0, 8 to 1, 6." in cli(f"{line} 1-6").err
    assert "change the bets" not in cli(f"{line} 0-8").err


@pytest.mark.parametrize(("rules", "plays"), [("H17 LS", 19), ("LS", 21), ("6D", 17), ("D10", 15)])
def test_reports_count_the_index_plays_that_the_rules_allow(cli, rules, plays):
    assert bets("hilo", rules=rules, **SHORT).index_plays == plays
    line = f"compare casino --agent basic --agent hilo --rounds 1 --rules '{rules}'"
    rivals = json.loads(cli(f"{line} --format json").out)["agents"]
    assert [rival["index_plays"] for rival in rivals] == [None, plays]
    assert f"Index plays {plays} " in " ".join(cli(line).out.split())


@pytest.mark.parametrize(
    ("written", "share"),
    [("75%", 0.75), ("62,5 %", 0.625), ("4.5/6", 0.75), ("5 / 6", 5 / 6), ("0.75", 0.75)],
)
def test_penetration_as_players_write_it(written, share):
    assert simulate("casino", penetration=written, **SHORT).penetration == share


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("75", "0.75, 75% or 4.5/6"),
        ("101%", "from 0 to 1"),
        ("%", "from 0 to 1"),
        ("7/6", "from 0 to 6"),
        ("6/8", "out of 8, but the rules have 6D"),
    ],
)
def test_a_bad_penetration_is_refused(written, cause):
    with pytest.raises(InputError, match=cause):
        simulate("casino", penetration=written)


def test_a_contest_gives_its_counters_notes_and_goes_on_without_a_bad_file(tmp_path):
    (tmp_path / "empty.toml").write_text("")
    (tmp_path / "bad.toml").write_text("tags = 3")
    result = tournament("casino", [tmp_path, "hilo:0=0,2=8"], rounds=50, seed=1)
    assert [Path(out.agent).name for out in result.disqualified] == ["bad.toml", "empty.toml"]
    assert any("change the bets of hilo:0=0,2=8 from 0, 8 to 1, 8." in it for it in result.notes)


def test_a_contest_tells_who_makes_more_index_plays(file):
    (note,) = tournament("casino", ["hilo", file(BASIC)], rounds=1, seed=1).notes[:1]
    assert note.endswith("mine.toml 0, hilo 17.")


def test_a_hosted_counter_gets_the_same_note_and_count():
    own, hosted = (
        simulate("casino", agents=[it], limits="25-500", **SHORT) for it in ("hilo", "hosted:hilo")
    )
    assert [note.replace("hosted:", "") for note in hosted.notes] == own.notes != []
    assert hosted.seats[0].index_plays == 17


def test_a_chip_has_a_least_size():
    with pytest.raises(InputError, match=r"--chip must be at least 0\.000000001"):
        bets("hilo", bankroll=1e12, risk="5%", chip=1e-320)
