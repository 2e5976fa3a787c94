"""However a run ends, it ends promptly, says why, and leaves no process behind."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from pitboss import play, simulate
from pitboss.runner.engines.job import Scoreboard
from pitboss.table.context import AT_WORK
from pitboss.table.coordination.coordinator import Hosted
from tests.bots import Timid
from tests.support import BOTS, COMMAND, DATA, PATIENCE, run_pitboss, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these tests signal process groups")
LONG_RUN = ("simulate", "duel", "--rounds", "1e12", "--format", "json")


@contextmanager
def under_way(folder, *arguments, players=1, bot=f"{BOTS}:signals"):
    """A command, and its workers, once this many processes have asked the bot."""
    line = [*COMMAND, *arguments, "--agent", bot]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, start_new_session=True, **pipes) as process:
        try:
            wait_until(lambda: len(list(folder.glob("*.playing"))) >= players)
            playing = {int(file.stem) for file in folder.glob("*.playing")}
            yield process, [psutil.Process(pid) for pid in playing - {process.pid}]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ("--workers 1", 1),
        ("--workers 1 --backend trio", 1),
        ("--workers 2", 2),
    ],
)
def test_ctrl_c_gives_partial_results(tmp_path, options, players):
    with under_way(tmp_path, *LONG_RUN, *options.split(), players=players) as (process, workers):
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE)
        assert all(map(is_gone, workers))
    assert (process.returncode, json.loads(out)["complete"]) == (130, False)
    assert err.endswith("Interrupted.\n")
    assert "Traceback" not in err


def test_ctrl_c_may_come_at_any_call_in_an_agents_task(caplog):
    def press_at_next_call(frame, event, _):
        if event == "call" and isinstance(AT_WORK.get(None), Hosted):
            place = (frame.f_code, frame.f_back.f_code, frame.f_back.f_lineno)
            if place not in tried:
                tried.add(place)
                sys.setprofile(None)
                signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)

    tried, before = set(), -1
    while len(tried) > before:
        before = len(tried)
        sys.setprofile(press_at_next_call)
        try:
            with suppress(KeyboardInterrupt):
                play("duel", agents=[Timid], seed=1, rounds=1)
        finally:
            sys.setprofile(None)
    assert "decide" in {code.co_name for code, *_ in tried}
    assert not caplog.text  # where asyncio reports an error that left a task


def test_ctrl_c_stops_the_compiled_engines_threads(monkeypatch):
    posted, post = threading.Event(), Scoreboard.post
    monkeypatch.setattr(Scoreboard, "post", lambda *news: (post(*news), posted.set()))

    def interrupt_once_playing():
        posted.wait(PATIENCE)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt_once_playing).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        simulate("duel", rounds=1e12, engine="compiled", workers=2)
    assert caught.value.partial.rounds > 0
    assert not any(thread.name.startswith("pitboss_") for thread in threading.enumerate())


def test_a_long_run_mentions_the_compiled_engine_once(tmp_path):
    with under_way(tmp_path, *LONG_RUN, "--workers", "1") as (process, _):
        process.kill()
        assert process.stderr.read().count("--engine compiled") == 1


def test_ctrl_c_in_play_leaves_no_traceback(tmp_path):
    with under_way(tmp_path, "play", "duel", "--seed", "1", "--rounds", "1e9") as (process, _):
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, err) == (130, "Seed: 1\nInterrupted.\n")


def test_ctrl_c_at_a_persons_prompt():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--seed=1", "--agent=human"], **pipes) as process:
        prompt = b""
        while not prompt.endswith(b"? "):
            prompt += process.stderr.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130


def test_a_killed_worker_ends_the_run(tmp_path):
    with under_way(tmp_path, *LONG_RUN, "--workers", "2", players=2) as (process, workers):
        workers[0].kill()
        out, err = process.communicate(timeout=PATIENCE)
        assert all(map(is_gone, workers))
    assert (process.returncode, json.loads(out)["complete"]) == (1, False)
    assert "was killed by signal 9" in err


def test_workers_do_not_outlive_a_killed_parent(tmp_path):
    with under_way(tmp_path, *LONG_RUN, "--workers", "2", players=2) as (process, workers):
        assert len(workers) == 2
        process.kill()
        wait_until(lambda: all(map(is_gone, workers)))


@pytest.mark.parametrize(("bot", "cause"), [("spins", "blocked"), ("dies", "status 7")])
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


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("source", "place"),
    [
        ((DATA / "bots" / "prints_forever.py").read_text(), "blocked the event loop"),
        ((DATA / "bots" / "stuck_in_c.py").read_text(), 'blocker.py", line 3 in bot'),
        (IN_SQLITE, "blocker.py was stuck in C code"),
        (ON_UVLOOP, "blocked the event loop"),
    ],
    ids=["prints", "holds the interpreter", "is in C", "spins on uvloop"],
)
def test_a_bot_that_blocks_is_named_and_leaves_nothing(tmp_path, source, place, workers):
    (tmp_path / "blocker.py").write_text(source)
    line = ("simulate", "duel", "--timeout", 0.3, "--workers", workers, "--agent", "blocker.py")
    status, _, err = run_pitboss(*line, cwd=tmp_path)
    assert status in (1, -signal.SIGPROF)
    assert "blocker.py" in err
    assert place in err
    assert not [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(tmp_path)]


FLOODS = """
import time
def bot(spot):
    while True:
        print("~" * 60_000)
        until = time.thread_time() + 0.005
        while time.thread_time() < until:
            pass
"""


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


def test_a_suspended_run_goes_on(tmp_path):
    line = (*LONG_RUN, "--workers", "1", "--timeout", "0.3")
    with under_way(tmp_path, *line) as (process, _):
        process.send_signal(signal.SIGSTOP)
        time.sleep(4)  # past the time limit and the last resort's
        process.send_signal(signal.SIGCONT)
        next(tmp_path.glob("*.playing")).unlink()
        wait_until(lambda: any(tmp_path.glob("*.playing")))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 130


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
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
        time.sleep(0.3)  # the pipe is full, and the watchdog signals several times
        printed = "".join(process.communicate(timeout=PATIENCE))
    assert printed.count("~") == 200_000 * len(list(tmp_path.glob("*.playing")))


POOLED = """
import os, pathlib, pitboss
from concurrent.futures import ProcessPoolExecutor
POOL = ProcessPoolExecutor(1)
class Pooled(pitboss.Agent):
    async def decide(self, turn):
        POOL.submit(int).result()
        pathlib.Path(f"{os.getpid()}.playing").touch()
        return "stand"
    async def aclose(self):
        pathlib.Path(f"{os.getpid()}.closed").touch()
"""


@pytest.mark.parametrize(
    ("workers", "victim", "how", "status", "closed"),
    [
        (2, "worker", signal.SIGKILL, 1, 1),
        (2, "parent", signal.SIGKILL, -signal.SIGKILL, 2),
        (2, "parent", signal.SIGTERM, -signal.SIGTERM, 2),
        (1, "parent", signal.SIGTERM, -signal.SIGTERM, 1),
    ]
    if os.name != "nt"
    else [],
)
def test_a_bots_own_pool_is_not_left_behind(tmp_path, workers, victim, how, status, closed):
    (tmp_path / "pooled.py").write_text(POOLED)
    line = (*LONG_RUN, "--tables", "2", "--workers", str(workers))
    with under_way(tmp_path, *line, players=workers, bot="pooled.py") as (process, children):
        everyone = psutil.Process(process.pid).children(recursive=True)
        (children[0] if victim == "worker" else process).send_signal(how)
        _, err = process.communicate(timeout=PATIENCE)
        wait_until(lambda: all(map(is_gone, everyone)))
    assert process.returncode == status
    assert "Traceback" not in err, err
    assert len(list(tmp_path.glob("*.closed"))) == closed


def terminate_pooled(folder, more):
    """Sends SIGTERM to a run of POOLED, with `more` at the end of its file."""
    (folder / "pooled.py").write_text(POOLED + more)
    with under_way(folder, *LONG_RUN, "--workers", "1", bot="pooled.py") as (process, _):
        process.terminate()
        _, err = process.communicate(timeout=PATIENCE)  # the pool's process has these pipes too
    assert process.returncode == -signal.SIGTERM
    assert "Traceback" not in err, err


def test_sigterm_lets_an_idle_pool_end_by_itself(tmp_path):
    """To kill its process at once races with Python's exit, which then prints a traceback."""
    terminate_pooled(
        tmp_path,
        "import atexit, multiprocessing\n"
        "POOL.submit(int).result()\n"
        "[child] = multiprocessing.active_children()\n"
        "atexit.register(lambda: pathlib.Path('status').write_text(str(child.exitcode)))\n",
    )
    assert (tmp_path / "status").read_text() == "0"


def test_sigterm_ends_a_pool_that_stays_busy(tmp_path):
    terminate_pooled(
        tmp_path,
        "import time\n"
        "BUSY = ProcessPoolExecutor(1)\n"
        "pathlib.Path('pid').write_text(str(BUSY.submit(os.getpid).result()))\n"
        "BUSY.submit(time.sleep, 1000)\n",
    )
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        wait_until(lambda: is_gone(child))


@pytest.mark.parametrize(("workers", "processes"), [(1, 1), (2, 3)])
def test_a_bots_thread_and_pool_do_not_hold_up_the_exit(tmp_path, workers, processes):
    (tmp_path / "bot.py").write_text(
        "import atexit, multiprocessing, threading\n"
        "pool = multiprocessing.Pool(1)\n"
        "pool.apply(int)\n"
        "log = open('log', 'a')\n"
        "atexit.register(log.write, 'x')\n"
        "threading.Thread(target=threading.Event().wait).start()\n"
        "def bot(spot): return 'stand'\n"
    )
    line = ("simulate", "duel", "--rounds", 200, "--workers", workers, "--agent", "bot.py")
    assert run_pitboss(*line, cwd=tmp_path).status == 0
    assert (tmp_path / "log").read_text() == "x" * processes


@pytest.mark.parametrize("workers", [1, 2])
def test_a_pool_that_a_bot_leaves_open_ends_in_silence(tmp_path, workers):
    (tmp_path / "bot.py").write_text(
        "import multiprocessing\n"
        "pools = []\n"
        "def bot(spot):\n"
        "    pools[:] = pools or [multiprocessing.Pool(1)]\n"
        "    return pools[0].apply(str, ['stand'])\n"
    )
    line = ("simulate", "duel", "--rounds", 200, "--workers", workers, "--agent", "bot.py")
    status, _, err = run_pitboss(*line, cwd=tmp_path)
    assert (status, err) == (0, "")


def test_a_bots_objects_are_finalised_at_the_exit(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Notes:\n"
        "    def __init__(self): self.file, self.circle = open('log', 'w'), self\n"
        "notes = Notes()\n"
        "notes.file.write('kept')\n"
        "def bot(spot): return 'stand'\n"
    )
    assert run_pitboss("play", "duel", "--rounds", 1, "--agent", "bot.py", cwd=tmp_path).status == 0
    assert (tmp_path / "log").read_text() == "kept"
