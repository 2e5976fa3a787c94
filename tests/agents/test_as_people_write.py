"""Bots and tests, as people write them."""

import os
import subprocess
import sys
from unittest.mock import AsyncMock, MagicMock, create_autospec

import pytest

from pitboss import (
    Agent,
    AgentError,
    CardShown,
    Game,
    InputError,
    compare,
    odds,
    play,
    play_table,
    simulate,
)
from pitboss.runner.bots.programs.command import Command, exec_spec
from tests import bots
from tests.support import BOTS, COMMAND, DATA, PATIENCE, run_pitboss


def program(value):
    code = (
        "import json, sys\nfor line in sys.stdin:\n    m = json.loads(line)\n"
        "    if m['type'] == 'turn':\n"
        f"        print(json.dumps({{'number': m['number'], 'value': {value}}}))"
    )
    return exec_spec(sys.executable, "-u", "-c", code)


@pytest.mark.parametrize("word", ["stick", "STAY", "Stand"])
def test_any_word_for_standing_from_any_kind_of_bot(word, tmp_path):
    class Class(Agent):
        async def decide(self, turn):
            return word

    (tmp_path / "bot.py").write_text(f"def bot(spot): return {word!r}")
    table = {"game": "duel", "cards": "K 9 5 8"}
    expected = play(**table, agents=["stand-on:0"]).messages
    hosted = f"hosted:{tmp_path / 'bot.py'}"
    for bot in (lambda _: word, Class, f"script:{word}", program(repr(word)), hosted):
        assert play(**table, agents=[bot]).messages == expected
    assert odds("duel", agent=lambda _: word).ev == odds("duel", agent="stand-on:0").ev
    run = {"game": "duel", "rounds": 100, "seed": 1, "engine": "compiled"}
    compiled = [simulate(**run, agents=[bot]).seats[0].ev for bot in (lambda _: word, "stand-on:0")]
    assert compiled[0] == compiled[1]


def test_a_games_own_word_for_standing_is_taken(tmp_path):
    class Restful(Game):
        stand_word = "Rest"

        def play(self):
            self.deal(1)
            return [1] if (yield from self.ask(1)) == "stand" else []

    (tmp_path / "bot.py").write_text("def bot(spot): return 'rest'")
    for bot in (lambda _: "REST", "script:rest", f"hosted:{tmp_path / 'bot.py'}"):
        assert play(Restful, agents=[bot]).rounds[0].seats[0].outcome == "win"


def test_a_person_is_asked_in_the_games_word_and_sees_who_is_bust():
    table = ("--cards", "A K 9 A 8 7", "--agent=stand-on:0", "--agent=human", "--agent=stand-on:0")
    _, out, err = run_pitboss(*table, typed="Stick\n")
    assert "Against you: 22 (bust), 16." in err
    assert "hit (h), stick (s)" in err
    assert "stand" not in err
    assert "Player 1 hand: A Hearts, A Spades = 22 (bust)\n" in out


def test_duels_lines_are_not_marked(cli):
    out = cli("play duel --cards 'K 9 5 8 Q' --log results").out
    assert out.startswith("Player hand: K Hearts, 5 Hearts, Q Hearts = 25\nDealer hand:")


@pytest.mark.anyio
@pytest.mark.parametrize(
    "make", [lambda: AsyncMock(spec=Agent), lambda: create_autospec(Agent, instance=True)]
)
async def test_a_mock_takes_a_seat_and_records_its_calls(make):
    bot = make()
    bot.decide.side_effect, bot.bet.return_value = ["hit", "stand"], 3
    result = await play_table("casino", agents=[bot], cards="5 9 6 8 9")
    assert result.rounds[0].seats[0].net == 3
    assert [call.args[0].hand.total for call in bot.decide.await_args_list] == [11, 20]
    assert sum(isinstance(call.args[0], CardShown) for call in bot.observe.await_args_list) == 5
    bot.aclose.assert_awaited_once()


def test_a_mock_may_be_a_strategy():
    bot = MagicMock(return_value="stand")
    play("duel", agents=[bot], cards="K 9 5 8")
    assert bot.call_args.args[0].total == 15


def test_a_file_with_a_class_and_helpers_means_the_class(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from pitboss import Agent\n"
        "def limit(spot): return 0\n"
        "def gap(one, other): return one - other\n"
        "class Mine(Agent):\n"
        "    async def decide(self, turn): return 'stand'\n"
    )
    assert play("duel", agents=[tmp_path / "mine.py"], cards="K 9 5 8").rounds


@pytest.mark.parametrize(
    ("bot", "kind"),
    [
        (bots.Hangs, "timeout"),
        (bots.StopsReading, "timeout"),
        (bots.doubles, "illegal"),
        (bots.raises, "exception"),
        (bots.exits, "exception"),
        (f"hosted:{BOTS}:Hangs", "timeout"),
        (f"hosted:{BOTS}:doubles", "illegal"),
        (f"hosted:{BOTS}:raises", "exception"),
        (program("'twist'"), "illegal"),
        (program("1 / 0"), "exception"),
    ],
)
def test_a_failure_has_its_kind(bot, kind):
    with pytest.raises(AgentError) as caught:
        play("duel", agents=[bot], seed=1, timeout=0.1 if kind == "timeout" else 0)
    assert caught.value.kind == kind


def test_a_kind_comes_back_from_workers_and_from_the_odds():
    for run in (
        lambda: simulate("duel", agents=[bots.doubles], workers=2),
        lambda: odds("duel", agent=bots.doubles),
    ):
        with pytest.raises(AgentError) as caught:
            run()
        assert caught.value.kind == "illegal"


def test_a_chart_without_pairs_is_whole_in_duel():
    whole, no_pairs = (DATA / "charts" / name for name in ("basic-s17.csv", "no-pairs.csv"))
    assert odds("duel", agent=no_pairs).ev == odds("duel", agent=whole).ev
    with pytest.raises(InputError, match="pair"):
        odds("casino", agent=no_pairs)


def test_surrenders_in_a_column_of_their_own_are_not_lost_in_silence(tmp_path):
    header, *rows = (DATA / "charts" / "basic-s17.csv").read_text().splitlines()
    lines = ["hand,upcard,action,surrender"] + [
        f"{row.split(',')[0]},{upcard},{code.removeprefix('R').title()},{code[0] == 'R'}"
        for row in rows
        for upcard, code in zip(header.split(",")[1:], row.split(",")[1:], strict=True)
    ]
    (tmp_path / "chart.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match="put each surrender in the column of plays"):
        odds("casino", agent=tmp_path / "chart.csv")


def test_the_help_tells_the_rules_and_every_kind_of_bot(cli):
    out = cli("--help").out
    assert "take turns to hit or stick" in out
    assert "hosted:SPEC" in out


@pytest.mark.parametrize("line", ["--help", "--version", "play --help"])
def test_help_into_a_closed_pipe(line):
    reader, writer = os.pipe()
    os.close(reader)
    pipes = {"stdout": writer, "stderr": subprocess.PIPE}
    done = subprocess.run([*COMMAND, *line.split()], **pipes, timeout=PATIENCE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_duels_winning_totals_are_printed_once(cli):
    out = cli("simulate duel --tables 100 --shoes 1 --seed 1").out
    assert out.count(" 497") == 1
    assert "Player Winning Hand => # of times achieved\n21 => 497\n" in out


def test_the_closing_score_rests_on_the_verdicts_figure(cli):
    run = {"agents": ["basic", "hilo"], "rounds": 20_000, "seed": 3, "engine": "compiled"}
    _, hilo = compare("casino", **run, remove_luck=True).agents
    line = "--agent basic --agent hilo --rounds 20000 --seed 3 --engine compiled --remove-luck"
    score = 1e6 * (hilo.adjusted_ev.value / hilo.sd) ** 2
    assert f"SCORE {score:,.1f} (" in cli(f"compare casino {line}").out
    assert hilo.score == pytest.approx(score)


def test_rivals_that_never_differed_are_said_to(cli):
    (note,) = compare("duel", agents=["stand-on:12", bots.timid], rounds=200, seed=1).notes
    assert "never differed in these rounds" in note
    out = cli("compare duel --agent stand-on:12 --rounds 200 --agent", f"{BOTS}:timid").out
    assert "They never differed in these rounds." in out
    assert "+0.0000 to +0.0000" not in out


def test_a_disqualification_is_one_line_in_a_pipe(cli):
    script = "script:" + ",".join(["double"] * 12)
    out = cli("tournament duel stand-on:17 --rounds 10 --seed 1", script).out
    assert any(script in line and line.endswith("Legal: hit, stand.") for line in out.splitlines())


def test_the_compiled_engine_without_a_compiler():
    status, _, err = run_pitboss("simulate", "duel", "--engine=compiled", NUMBA_DISABLE_JIT="1")
    assert (status, err.count("\n")) == (2, 1)
    assert "NUMBA_DISABLE_JIT" in err


@pytest.mark.parametrize("form", ["png", "svg"])
def test_a_name_in_any_script_is_drawn_without_warnings(cli, tmp_path, form):
    bot, picture = tmp_path / "小明\U00013000.py", tmp_path / f"a.{form}"
    bot.write_text("def bot(spot): return 'stand'")
    status, _, err = cli("simulate duel --tables 2 --shoes 1 --agent", bot, "--plot", picture)
    assert (status, "Glyph" in err) == (0, False)
    assert err.count("\n") <= (form == "png")
    assert picture.stat().st_size


def test_a_command_is_split_by_windowss_rules(monkeypatch):
    path = r"C:\Users\O'Brien\my bot.exe"
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        lines = (r"python C:\O'Brien\bot.py #1", exec_spec(path).removeprefix("exec:"))
        words = [Command.of(line).words for line in lines]
    assert words == [("python", r"C:\O'Brien\bot.py", "#1"), (path,)]
