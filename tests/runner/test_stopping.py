"""However a run ends, it ends promptly, says why, and leaves no process behind."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from pitboss import play, simulate
from pitboss.runner.simulation.job import Scoreboard
from pitboss.table.context import AT_WORK
from pitboss.table.coordination.seat import Seat
from tests.bots import Timid
from tests.runner.running import APART, LONG_RUN, is_gone, press_ctrl_c, under_way
from tests.support import COMMAND, IS_WINDOWS, PATIENCE, needs_trio, not_on_windows, wait_until


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ("--workers 1", 1),
        pytest.param("--workers 1 --backend trio", 1, marks=needs_trio),
        ("--workers 2", 2),
    ],
)
def test_ctrl_c_gives_partial_results(tmp_path, options, players):
    with under_way(tmp_path, *LONG_RUN, *options.split(), players=players) as (process, workers):
        press_ctrl_c(process)
        out, err = process.communicate(timeout=PATIENCE)
        assert all(map(is_gone, workers))
    assert (process.returncode, json.loads(out)["complete"]) == (130, False)
    assert err.endswith("Interrupted.\n")
    assert "Traceback" not in err


def test_ctrl_c_may_come_at_any_call_in_an_agents_task(caplog):
    def press_at_next_call(frame, event, _):
        if event == "call" and isinstance(AT_WORK.get(None), Seat):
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
        if IS_WINDOWS:
            signal.raise_signal(signal.SIGINT)
        else:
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
        press_ctrl_c(process)
        _, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, err) == (130, "Seed: 1\nInterrupted.\n")


@not_on_windows("there Ctrl-C breaks into a read of the console, but not of a pipe")
def test_ctrl_c_at_a_persons_prompt():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--seed=1", "--agent=human"], **APART, **pipes) as process:
        prompt = b""
        while not prompt.endswith(b"? "):
            prompt += process.stderr.read(1)
        press_ctrl_c(process)
        assert process.wait(PATIENCE) == 130


def test_a_killed_worker_ends_the_run(tmp_path):
    with under_way(tmp_path, *LONG_RUN, "--workers", "2", players=2) as (process, workers):
        workers[0].kill()
        out, err = process.communicate(timeout=PATIENCE)
        assert all(map(is_gone, workers))
    assert (process.returncode, json.loads(out)["complete"]) == (1, False)
    assert ("was lost: it exited" if IS_WINDOWS else "was killed by signal 9") in err


def test_workers_do_not_outlive_a_killed_parent(tmp_path):
    with under_way(tmp_path, *LONG_RUN, "--workers", "2", players=2) as (process, workers):
        assert len(workers) == 2
        process.kill()
        wait_until(lambda: all(map(is_gone, workers)))
