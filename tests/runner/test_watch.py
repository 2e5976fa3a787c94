"""`--watch`, in a terminal."""

import os
import re
import select
import signal
import subprocess
from contextlib import contextmanager, suppress

import pyte
import pytest

from pitboss import RoundEnded, play, simulate
from pitboss.runner.cli.watch.scene import Scene
from pitboss.table.games import GAMES
from pitboss.table.games.game import GameConfig
from tests.support import COMMAND, IS_WINDOWS, PATIENCE, wait_until
from tests.table.games import EASY21, PARTNERS

if not IS_WINDOWS:
    import termios


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process = descriptor, process
        self.screen = pyte.Screen(80, 24)
        self.stream, self.raw = pyte.ByteStream(self.screen), b""

    def shows(self, pattern):
        with suppress(OSError):  # the program has gone
            if select.select([self.descriptor], [], [], 0)[0]:
                self.raw += (data := os.read(self.descriptor, 2**16))
                self.stream.feed(data)
        return re.search(pattern, "\n".join(self.screen.display), re.DOTALL)

    def wait_for(self, pattern):
        wait_until(lambda: self.shows(pattern))

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        termios.tcsetwinsize(self.descriptor, (lines, columns))


@contextmanager
def terminal(line, *more):
    if IS_WINDOWS:
        pytest.skip("it draws in a pseudo-terminal, which Python has only on POSIX")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    environment = {k: v for k, v in os.environ.items() if k != "LINES"} | {"TERM": "xterm"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([*COMMAND, *line.split(), *more], env=environment, **streams) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize(
    ("game", "settings"),
    [("showdown", {}), ("duel", {}), ("casino", {"rules": "RSA HSA LS", "players": 3})],
)
def test_a_scene_holds_the_hands_that_were_dealt(game, settings):
    seats = settings.get("players", 1 if game == "duel" else 3)
    agents = [lambda spot: "split" if "split" in spot.legal else "stand", "random", "random"]
    names = dict.fromkeys(range(game == "showdown", seats + 1), "")
    scene = Scene(1, GameConfig(GAMES[game], len(names)), names)
    for message in play(game, agents=agents[:seats], seed=1, rounds=300, **settings).messages:
        scene.follow(message)
        if isinstance(message, RoundEnded):
            assert [tuple(scene.areas[r.seat].hands) for r in message.seats] == [
                result.hands for result in message.seats
            ]
            assert not message.dealer or scene.areas[0].hands == [message.dealer]


def test_a_coached_person_plays_through_a_resize():
    with terminal("play casino --watch --coach --pace 0 --cards", "10H 4S 3C KD 9H") as term:
        term.wait_for("Enter for 1")
        os.write(term.descriptor, b"\n")
        term.wait_for(r"│4 ♠││░░░│.*▶ Player 1.*│10♥││3 ♣│ 13.*hint \(\?\) or quit")
        assert not term.shows("K ?(♦|Diamonds)")
        assert term.screen.display[term.screen.cursor.y].startswith("hit (h)")
        term.resize(60, 12)
        term.wait_for(r"Player 1 10♥ 3♣ = 13.*quit \(q\)")
        term.resize(80, 40)
        os.write(term.descriptor, b"h\n")
        term.wait_for("Accuracy: 0 of 1.*script:hit")
        assert term.process.wait(PATIENCE) == 0
        assert term.raw.count(b"\x1b[?1049h") == term.raw.count(b"\x1b[?1049l") == 1


@pytest.mark.long
def test_the_pace_is_on_no_bots_clock():
    with terminal("play duel --watch --pace 0.3 --timeout 0.2 --cards", "10 10 9 10") as term:
        term.wait_for("Number of games: 1")
        assert term.process.wait(PATIENCE) == 0


def test_watching_many_tables_changes_no_result():
    (seat,) = simulate("duel", seed=1, tables=20, shoes=1).seats
    with terminal("simulate duel --watch --pace 0 --seed 1 --tables 20 --shoes 1") as term:
        term.wait_for("Elapsed time")
        assert term.shows(f"21 => {seat.winning_totals[21]} .*20 => {seat.winning_totals[20]} ")


def test_ctrl_c_restores_the_screen_and_reports():
    with terminal("simulate casino --watch --seed 1 --rounds 1e6") as term:
        term.wait_for(r"[1-9]\d+ rounds\. Units won.*Table 1,.*Table 14,")
        term.process.send_signal(signal.SIGINT)
        term.wait_for("Interrupted")
        assert term.process.wait(PATIENCE) == 130
        assert b"Units won" in term.raw.partition(b"\x1b[?1049l")[2]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("play --watch", "--log"),
        ("simulate duel --watch", "--log"),
        ("play --pace 1", "without --watch"),
        ("play --watch --pace -1", "--pace must be"),
        ("play --watch --format jsonl", "beside --watch"),
        ("simulate duel --watch --engine compiled", "compiled"),
        ("simulate duel --watch --workers 2", "one process"),
    ],
)
def test_bad_options(cli, line, said):
    status, out, err = cli(line)
    assert (status, out) == (2, "")
    assert said in err


@pytest.mark.parametrize("game", [EASY21, PARTNERS])
def test_a_users_game_is_drawn_by_its_own_rules(game):
    with terminal("play --watch --pace 0 --seed 3 --rounds 4", game) as term:
        term.wait_for("Number of rounds: 4")
