"""A bot that blocks is stopped and named, and the watch for one harms no other run."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from tests.runner.running import LONG_RUN, press_ctrl_c, under_way
from tests.support import (
    BOTS,
    COMMAND,
    DATA,
    IS_WINDOWS,
    PATIENCE,
    not_on_windows,
    run_pitboss,
    wait_until,
)


@pytest.mark.parametrize(("bot", "cause"), [("spins", "blocked"), ("dies", "status 7")])
@pytest.mark.long
def test_a_bot_cannot_hang_a_worker(bot, cause):
    options = ("--workers", 2, "--timeout", 0.2, "--agent", f"{BOTS}:{bot}")
    status, out, err = run_pitboss("simulate", "duel", *options)
    assert status == 1
    assert out.startswith("Partial results")
    assert cause in err


ON_UVLOOP = """
import asyncio, warnings, uvloop
with warnings.catch_warnings(action="ignore"):
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
def bot(spot):
    assert type(asyncio.get_running_loop()) is uvloop.Loop
    while True:
        pass
"""
# One call into C that lets other threads run, and pays no heed to signals.
IN_SQLITE = """
import sqlite3
def bot(spot):
    endless = "with recursive n(i) as (select 1 union all select i from n) select count(*) from n"
    sqlite3.connect(":memory:").execute(endless)
"""


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    ("source", "place"),
    [
        ((DATA / "bots" / "prints_forever.py").read_text(), "blocked the event loop"),
        pytest.param(
            (DATA / "bots" / "stuck_in_c.py").read_text(),
            'blocker.py", line 3 in bot',
            marks=not_on_windows("Windows has no timer of processor time for the last resort"),
        ),
        (IN_SQLITE, "blocker.py was in a call" if IS_WINDOWS else "blocker.py was stuck in C code"),
        pytest.param(ON_UVLOOP, "blocked the event loop", marks=not_on_windows("it needs uvloop")),
    ],
    ids=["prints", "holds the interpreter", "is in C", "spins on uvloop"],
)
def test_a_bot_that_blocks_is_named_and_leaves_nothing(tmp_path, source, place, workers):
    (tmp_path / "blocker.py").write_text(source)
    line = ("simulate", "duel", "--timeout", 0.3, "--workers", workers, "--agent", "blocker.py")
    status, _, err = run_pitboss(*line, cwd=tmp_path)
    assert status == 1 or status == -signal.SIGPROF
    assert "blocker.py" in err
    assert place in err
    assert not [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(tmp_path)]


AFTER_A_WAIT = f"""
import anyio, pitboss
{IN_SQLITE.replace("def bot", "def _query")}
class Bot(pitboss.Agent):
    async def decide(self, turn):
        await anyio.sleep(0.01)
        _query(turn.spot)
"""


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("import time\ndef bot(spot): time.sleep(600)", id="sleeps"),
        pytest.param(AFTER_A_WAIT, id="is in C after an await", marks=pytest.mark.long),
    ],
)
def test_a_bot_that_heeds_no_signal_is_given_its_seat_and_its_replay(tmp_path, source):
    (tmp_path / "bot.py").write_text(source)
    line = ("--seed", 1, "--timeout", 0.3, "--agent", "stand-on:0", "--agent", "bot.py")
    status, _, err = run_pitboss(*line, cwd=tmp_path)
    assert status == 1
    assert "Seat 2 (bot.py) blocked the event loop" in err
    assert "pitboss play showdown --seed 1 --table 1" in err


FLOODS = """
import time
def bot(spot):
    while True:
        print("~" * 60_000)
        until = time.thread_time() + 0.005
        while time.thread_time() < until:
            pass
"""


@pytest.mark.long
def test_a_slow_reader_does_not_shield_a_bot_that_prints_for_ever(tmp_path):
    (tmp_path / "bot.py").write_text(FLOODS)
    line = [*COMMAND, "play", "duel", "--seed", "1", "--timeout", "0.2", "--agent", "bot.py"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, cwd=tmp_path, **pipes) as process:
        deadline = time.monotonic() + PATIENCE
        while os.read(process.stdout.fileno(), 60_000):
            assert time.monotonic() < deadline
            time.sleep(0.1)  # so the bot spends most of its time waiting
        assert b"blocked the event loop" in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.long
def test_a_suspended_run_goes_on(tmp_path):
    line = (*LONG_RUN, "--workers", "1", "--timeout", "0.3")
    with under_way(tmp_path, *line) as (process, _):
        psutil.Process(process.pid).suspend()
        time.sleep(4)  # past the time limit and the last resort's
        psutil.Process(process.pid).resume()
        next(tmp_path.glob("*.playing")).unlink()
        wait_until(lambda: any(tmp_path.glob("*.playing")))
        press_ctrl_c(process)
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 130


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.long
def test_a_slow_reader_loses_no_unbuffered_output(tmp_path, monkeypatch, stream, workers):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    (tmp_path / "bot.py").write_text(
        "import os, pathlib, sys\n"
        "def bot(spot):\n"
        "    if not (mark := pathlib.Path(f'{os.getpid()}.playing')).exists():\n"
        "        mark.touch()\n"
        f"        print('~' * 200_000, file=sys.{stream})\n"
        "    return 'stand'\n"
    )
    line = ("simulate", "duel", "--rounds", "200", "--workers", str(workers))
    with under_way(tmp_path, *line, bot="bot.py") as (process, _):
        time.sleep(0.3)  # for which the pipe is full
        printed = "".join(process.communicate(timeout=PATIENCE))
    assert printed.count("~") == 200_000 * len(list(tmp_path.glob("*.playing")))


WAITS_FOR_A_LOCK = """
import functools, sqlite3, time
@functools.cache
def wait():
    holder = sqlite3.connect("book.db", isolation_level=None)
    holder.execute("begin exclusive")
    started = time.monotonic()
    try:
        sqlite3.connect("book.db", timeout=1.5).execute("begin exclusive")
    except sqlite3.OperationalError:
        assert time.monotonic() - started > 1.4
def bot(spot):
    return wait() or "stand"
"""
# The threads let go of the interpreter, so together they use more processor time than the limit.
USES_EVERY_CORE = """
import concurrent.futures, functools, hashlib, time
def work(until):
    while time.monotonic() < until:
        hashlib.sha256(bytes(10**7))
@functools.cache
def think():
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [time.monotonic() + 7] * 8))
def bot(spot):
    return think() or "stand"
"""


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(WAITS_FOR_A_LOCK, id="waits for a lock"),
        pytest.param(USES_EVERY_CORE, id="uses every core", marks=pytest.mark.long),
    ],
)
def test_a_bot_within_its_limit_is_left_alone(tmp_path, source):
    (tmp_path / "bot.py").write_text(source)
    line = ("play", "duel", "--seed", 1, "--rounds", 3, "--timeout", 8, "--agent", "bot.py")
    status, _, err = run_pitboss(*line, cwd=tmp_path)
    assert (status, err) == (0, "Seed: 1\n")


@pytest.mark.long
def test_a_runaway_regular_expression_is_caught_at_the_first_look():
    """At the default limit, a look for each tick of the clock would take most of an hour."""
    status, _, err = run_pitboss("--seed", 1, "--timeout", 3, "--agent", f"{BOTS}:backtracks")
    assert (status, "re.match(" in err) == (1, True)
