"""What becomes of a bot's own pools, threads and files when a command ends."""

import signal
from contextlib import suppress

import psutil
import pytest

from tests.runner.running import LONG_RUN, is_gone, under_way
from tests.support import (
    IS_WINDOWS,
    PATIENCE,
    needs_sigterm,
    not_on_windows,
    run_pitboss,
    wait_until,
)

SIGKILL = 9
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
        (2, "worker", SIGKILL, 1, 1),
        (2, "parent", SIGKILL, -SIGKILL, 2),
        (2, "parent", signal.SIGTERM, -signal.SIGTERM, 2),
        (1, "parent", signal.SIGTERM, -signal.SIGTERM, 1),
    ],
)
@not_on_windows("it sends SIGKILL and SIGTERM, and only a process group finds a dead worker's pool")
@pytest.mark.long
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


@needs_sigterm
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


@needs_sigterm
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
@pytest.mark.long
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
    if IS_WINDOWS:
        pytest.skip("there Python's wait for a thread cannot be broken, to let `atexit` run")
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
