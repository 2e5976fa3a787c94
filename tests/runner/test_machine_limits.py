"""A machine that is short of processes or of open files is named, and no bot is blamed."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest

from pitboss import AgentError, WorkerError, play, tournament
from pitboss.runner.bots.programs.keeper import NO_ROOM
from tests.runner.bot_folders import write
from tests.runner.programs import program, started
from tests.support import COMMAND, not_on_windows, run_program

pytestmark = pytest.mark.usefixtures("bot_folder")
can_be_another_user = pytest.mark.skipif(
    not (sys.platform == "linux" and os.getuid() == 0 and shutil.which("setpriv")),
    reason="it takes root on Linux to become a user who has no other processes",
)
FUNCTION = "import numpy\ndef bot(spot): return 'hit' if spot.total < {} else 'stand'"


def with_processes(limit, *arguments):
    """Runs Pitboss as a new user, who may still read our files. Root has no such limit."""
    user = f"--reuid={100_000 + os.getpid()}"
    rights = ("--inh-caps=+dac_override", "--ambient-caps=+dac_override")
    keeps = "--securebits=+no_setuid_fixup"  # or `os.access` would not count those rights
    limited = ("prlimit", f"--nproc={limit}", *COMMAND, *arguments)
    return run_program("setpriv", user, keeps, *rights, *limited, PYTHONDONTWRITEBYTECODE="1")


def contest(limit, game):
    write({f"class/{n}.py": FUNCTION.format(12 + n) for n in range(8)})
    return with_processes(limit, "tournament", game, "class", "--rounds=50", "--format=json")


@can_be_another_user
@pytest.mark.parametrize(
    "limit", [26, *(pytest.param(n, marks=pytest.mark.long) for n in (8, 13, 40, 70))]
)
def test_a_contest_plays_with_fewer_at_once_under_a_low_limit_on_processes(limit):
    status, out, err = contest(limit, "duel")
    assert (status, err) == (0, "")
    assert len(json.loads(out)["standings"]) == 8


@can_be_another_user
@pytest.mark.parametrize(("game", "limit"), [("duel", 1), ("showdown", 12)])
def test_a_limit_on_processes_that_is_too_low_is_named(game, limit):
    status, out, err = contest(limit, game)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert f"limit on processes is {limit}," in err
    assert "ulimit -u" in err


@can_be_another_user
@pytest.mark.parametrize("limit", [1, 2, 3, 4])
@pytest.mark.long
def test_a_table_that_has_no_room_for_its_program_blames_nobody(limit):
    status, _, err = with_processes(limit, "play", "duel", "--seed=1", "--agent", program())
    assert (status, err.removeprefix("Seed: 1\n").count("\n")) == (1, 1)
    assert "No bot is to blame" in err


@can_be_another_user
@pytest.mark.parametrize("limit", range(1, 9))
@pytest.mark.long
def test_a_run_that_has_no_room_for_its_workers_says_so(limit):
    status, _, err = with_processes(limit, "simulate", "duel", "--workers=2", "--rounds=2000")
    assert (status, err.count("\n")) == (1, 1)
    assert "ulimit -u" in err


@can_be_another_user
def test_a_program_with_no_room_for_its_own_threads_is_not_blamed():
    threads = (
        "[threading.Thread(target=time.sleep, args=[9], daemon=True).start() for _ in range(12)]"
    )
    bot = program(start=f"import threading; {threads}")
    status, _, err = with_processes(10, "tournament", "duel", bot, "random", "--rounds=9")
    assert status == 1
    assert "no room for its threads. No bot is to blame" in err


def test_no_process_is_started_without_room_for_its_thread(monkeypatch):
    def short(_thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", short)
    with pytest.raises(WorkerError, match=r"new thread\. No bot is to blame.*ulimit -u"):
        play("duel", agents=[program()])
    assert not started()


@pytest.mark.parametrize("is_hosted", [True, False])
def test_a_process_that_cannot_be_started_in_mid_contest_blames_nobody(monkeypatch, is_hosted):
    def short(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    write({"f.py": FUNCTION.format(17)})
    monkeypatch.setattr(subprocess, "Popen", short)
    with pytest.raises(WorkerError, match=r"Too many open files\. No bot is to blame") as caught:
        tournament("duel", ["f.py" if is_hosted else program()], workers=1)
    assert (caught.value.partial.disqualified, len(caught.value.partial.unfinished)) == ([], 1)


def test_a_shortage_is_known_after_other_words_on_standard_error():
    start = f"print('a warning', file=sys.stderr); sys.exit({NO_ROOM + 'no threads'!r})"
    with pytest.raises(WorkerError, match=r"process: no threads\. No bot is to blame"):
        play("duel", agents=[program(start=start)])


CONNECTS = """\
import anyio, pitboss, socket
class Bot(pitboss.Agent):
    async def decide(self, turn):
        try:
            connection = socket.socket()
        except OSError as error:
            raise ConnectionError("no service") from error
        with connection:
            await anyio.sleep(600)
        return "stand"
"""


@not_on_windows("Windows has no ulimit")
def test_tables_that_use_up_the_open_files_name_the_limit_and_blame_no_seat():
    limited = ("sh", "-c", 'ulimit -n 256; exec "$@"', "sh", *COMMAND, "simulate", "duel")
    line = (*limited, "--agent=bot.py", "--tables=300", "--shoes=1", "--concurrency=300")
    write({"bot.py": CONNECTS})
    status, _, err = run_program(*line, "--timeout=0")
    assert status == 1
    assert re.search(
        r"^This machine's limit of 256 open files .* 300 tables .*--concurrency", err, re.M
    )
    assert "ConnectionError: no service" in err
    assert "Seat 1" not in err


def test_a_bot_that_uses_up_the_open_files_alone_is_to_blame():
    def leaks(spot):
        raise OSError(errno.EMFILE, "Too many open files")

    with pytest.raises(AgentError, match=r"^Seat 1 .* Too many open files") as caught:
        play("duel", agents=[leaks], seed=1)
    assert caught.value.kind == "exception"
