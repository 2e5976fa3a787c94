import json
import os
import re
import select
import shlex
import subprocess
import sys
import time

import pytest

from pitboss import play, simulate
from tests import bots
from tests.support import (
    BOTS,
    COMMAND,
    PATIENCE,
    needs_trio,
    not_on_windows,
    run_pitboss,
    run_program,
    wait_until,
)


@pytest.mark.parametrize(("arguments", "players"), [("", 3), ("--players 5", 5)])
def test_showdown_logs_each_hand_and_ends_with_the_winner(cli, arguments, players):
    status, out, err = cli(f"--seed 1 {arguments}")
    assert (status, err) == (0, "Seed: 1\n")
    assert out.count(" hand: ") == players
    assert re.match(r"(Winner|Joint winners): Player \d", out.splitlines()[-1])


def test_showdown_uses_the_card_room_words(cli):
    out = cli("--cards 'K K K 2 8 7 A'").out
    for words in ("Player 1 hits", "Player 1 goes bust", "Player 2 sticks", "still in has stuck"):
        assert words in out


def test_duel_logs_in_its_fixed_form(cli):
    out = cli("play duel --log results --cards '4S JH 5S KD 10C KS 9H QS 9D 2H'").out
    assert re.sub(r"\d\.\d{3} s", "0.042 s", out).splitlines() == [
        "Player hand: 4 Spades, 5 Spades, 10 Clubs = 19",
        "Dealer hand: J Hearts, K Diamonds = 20",
        "Result: Dealer wins!",
        "",
        "Player hand: K Spades, Q Spades = 20",
        "Dealer hand: 9 Hearts, 9 Diamonds, 2 Hearts = 20",
        "Result: Push",
        "",
        "Number of games: 2",
        "Player Success: 0.0%",
        "Player Winning Hand => # of times achieved",
        "Elapsed time: 0.042 s",
    ]


def test_duels_summary_adds_up(cli):
    out = cli("play duel --log results --seed 2").out
    games, wins = out.count("Result: "), out.count("Player wins!")
    totals = [tuple(map(int, pair)) for pair in re.findall(r"(\d+) => (\d+)", out)]
    assert f"Number of games: {games}\nPlayer Success: {wins / games:.1%}" in out
    assert sum(count for _, count in totals) == wins
    assert totals == sorted(totals, reverse=True)


@pytest.mark.parametrize("game", ["showdown", "duel", "casino"])
def test_each_message_is_one_line(cli, game):
    messages = play(game, agents=["random"], seed=7).messages
    assert cli(f"play {game} --agent random --seed 7").out.count(" → ") == len(messages)
    lines = cli(f"play {game} --agent random --seed 7 --format jsonl").out.splitlines()
    assert len([json.loads(line)["type"] for line in lines]) == len(messages)


def test_the_hole_card_is_shown_hidden(cli):
    before, _ = cli("play duel --cards '4S JH 5S KD 10C'").out.split("Player 1 stays")
    assert "a hidden card" in before
    assert "K Diamonds" not in before


def test_json_lines_have_their_fixed_form_and_no_bots_prints(cli):
    _, out, err = cli(
        "play duel --format jsonl --cards '4S JH 5S KD 10C 2H' --agent", f"{BOTS}:talks"
    )
    records = [json.loads(line) for line in out.splitlines()]
    assert "[red]thinking[/red]" in err
    assert records[-1]["type"] == "round_abandoned"
    assert {
        "type": "round_ended",
        "round": 1,
        "dealer": {"cards": ["JH", "KD"], "total": 20},
        "seats": [
            {
                "seat": 1,
                "hands": [{"cards": ["4S", "5S", "10C"], "total": 19}],
                "outcome": "loss",
                "net": -1,
            }
        ],
    } in records


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        *((f"--players {players}", "from 2 to 6") for players in ("1", "7", "-3", "2.5", "many")),
        ("poker", "not a command"),
        ("play poker", "showdown, duel, casino"),
        ("play duel --players 2", "must be 1 in duel"),
        ("play duel --rules H17", "--rules does not apply to duel"),
        ("play duel --agent basic", "casino"),
        ("--dealer chase", "no dealer"),
        ("--workers 2", "belongs to: simulate, compare"),
        ("--sede 1", "'--seed'"),
        ("simulate", "Missing argument 'GAME'"),
        ("simulate duel --plot --seed", "--plot needs a value"),
        ("--agent nobody", "'nobody' is not an agent"),
        ("--agent stand-on:x", "from 0 to 22"),
        ("--agent script:fold", "'fold'"),
        ("--agent missing.py:bot", "Cannot read the bot file missing.py"),
        ("--agent missing:bot", "no module 'missing'"),
        (f"--agent {shlex.quote(BOTS)}:nobody", "It defines: timid"),
        ("--table 3", "--seed"),
        ("--seed -1", "--seed must be"),
        ("--timeout nan", "--timeout must be"),
        ("play casino --penetration 1.5", "from 0 to 1"),
        ("play casino --agent hilo:1,20000", "from 0 to 10,000"),
        ("simulate duel --tables 1e7", "from 1 to 1,000,000"),
        ("simulate duel --rounds 0", "--rounds must be"),
        ("simulate duel --rounds 5 --shoes 5", "one or the other"),
        ("simulate duel --agent human", "`play`"),
        ("simulate duel --bankroll 100", "does not apply"),
        ("compare duel --agent random", "two or more"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, line, complaint):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_file_that_does_not_import_shows_its_own_line(cli, tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_thing\n")
    status, _, err = cli("--agent", f"{tmp_path / 'broken.py'}:bot")
    assert status == 2
    assert "does not import" in err
    assert err.count('File "') == 1


def test_a_program_that_a_bot_runs_cannot_spoil_the_data(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os\nbot = lambda _: os.system('echo noise') or 'stand'"
    )
    status, out, err = run_pitboss("--format=jsonl", "--seed=1", "--agent=bot:bot", cwd=tmp_path)
    assert (status, json.loads(out.splitlines()[-1])["type"]) == (0, "round_ended")
    assert "noise" in err
    assert "noise" not in out


def test_a_person_is_asked_again_after_a_slip():
    table = ("play", "duel", "--agent", "human", "--cards", "4S JH 5S KD 10C")
    status, out, err = run_pitboss(*table, typed="hti\nh\nstay\n")
    assert status == 0
    assert "'hti' is not one of the choices" in err
    assert "4 Spades, 5 Spades, 10 Clubs = 19" in out


def test_a_person_bets_insures_and_leaves_at_the_end_of_input():
    table = ("play", "casino", "--agent", "human", "--cards", "K A 9 Q 2 3 4 5")
    status, out, err = run_pitboss(*table, typed="10\ny\n")
    assert status == 0
    assert "pushes on a bet of 10, insured" in out
    assert "left the table" in err


@pytest.mark.parametrize(
    ("bot", "deed"),
    [
        ("spins", "blocked the event loop"),
        ("sleeps", "time.sleep(1000)"),
        ("IgnoresCancellation", "gave no answer"),
        ("backtracks", "blocked the event loop"),
        ("SpinsInATask", "blocked the event loop"),
        pytest.param("SpinsInATask --backend=trio", "blocked the event loop", marks=needs_trio),
        ("exits", "exited"),
        ("ExitsInATask", "SystemExit"),
    ],
)
def test_no_bot_can_hold_the_command(bot, deed):
    name, *more = bot.split()
    status, _, err = run_pitboss("--seed", 1, "--timeout", 0.2, "--agent", f"{BOTS}:{name}", *more)
    assert status == 1
    assert deed in err
    assert err.count("Seat 1 (") == 1


@pytest.mark.parametrize("bot", ["spins", "backtracks"])
@pytest.mark.long
def test_no_strategy_can_hold_the_odds(bot):
    impatient = (
        "import pitboss.runner.bots.checked as p, pitboss.__main__ as m\n"
        "p.DEFAULT_TIMEOUT = 0.3; m.main()"
    )
    line = ("odds", "duel", "--agent", f"{BOTS}:{bot}")
    status, _, err = run_program(sys.executable, "-c", impatient, *line)
    assert status == 1
    assert "gave no answer for 0.3 s" in err


def test_a_debugger_stops_the_clock():
    typed = "!import time; time.sleep(1)\np spot.total\nc\n"
    table = ("play", "duel", "--cards", "K K 9 K", "--timeout", 0.1)
    status, out, _ = run_pitboss(*table, "--agent", f"{BOTS}:pauses", typed=typed)
    assert status == 0
    assert "(Pdb) 19" in out


@pytest.mark.parametrize(
    "line",
    [
        ["play", "duel", "--rounds", "1e9"],
        ["play", "duel", "--rounds", "1e9", "--agent", f"{BOTS}:talks"],
        ["simulate", "duel", "--rounds", "1e9", "--log", "messages", "--workers", "2"],
    ],
)
def test_a_closed_pipe_ends_quietly(line):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *line], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(PATIENCE) == 0
        assert re.fullmatch(rb"(Seed: \d+\s+)?", process.stderr.read())


@not_on_windows("only POSIX can tell that a pipe is full")
@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.long
def test_a_slow_reader_is_not_a_bots_fault(workers):
    limit, (reader, writer) = 0.2, os.pipe()
    options = f"--rounds 6000 --seed 1 --timeout {limit} --workers {workers}".split()
    line = [*COMMAND, "simulate", "duel", *options, "--agent", f"{BOTS}:talks"]
    with subprocess.Popen(line, stdout=writer) as process, open(reader, encoding="utf-8") as pipe:
        wait_until(lambda: not select.select([], [writer], [], 0)[1])
        os.close(writer)
        time.sleep(5 * limit)  # the stall that is being tested
        out = pipe.read()
    asked = simulate("duel", agents=[bots.timid], rounds=6000, seed=1, engine="compiled")
    assert process.returncode == 0
    assert f"Number of games: {asked.rounds}\n" in out
    assert out.count("thinking") > asked.rounds * 0.9


@not_on_windows("rich colours a console that lacks escape codes by calls to Windows")
def test_colour_follows_the_terminal_and_no_color():
    colour = re.compile(r"\x1b\[[\d;]*3\d")
    assert "\x1b" not in run_pitboss().out
    assert colour.search(run_pitboss(FORCE_COLOR="1", TERM="xterm").out)
    assert not colour.search(run_pitboss(FORCE_COLOR="1", TERM="xterm", NO_COLOR="1").out)


def test_a_console_without_unicode_gets_plain_arrows():
    assert "Table -> all" in run_pitboss(PYTHONIOENCODING="ascii").out


def test_a_short_game_loads_nothing_heavy():
    imports = run_program(sys.executable, "-X", "importtime", *COMMAND[1:], "--players", 4).err
    assert "anyio" in imports
    assert not re.search(r"\| +(numpy|numba|cloudpickle|trio|matplotlib)$", imports, re.MULTILINE)
