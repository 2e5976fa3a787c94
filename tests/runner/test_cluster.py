"""Runs on a real Dask cluster on loopback."""

import importlib
import json
import os
import shutil
import socket
import threading
from functools import partial

import psutil
import pytest
from distributed import Client, LocalCluster

from pitboss import Agent, AgentError, InputError, WorkerError, compare, simulate
from pitboss.runner.simulation.parallel import cluster as cluster_module
from tests import bots
from tests.runner.bot_folders import BOT, FOLDERS, LATE_BOT, PLAYS, net, write
from tests.support import IS_WINE, PATIENCE, ROOT, wait_until

LOOPBACK = {
    "host": "127.0.0.1",
    "protocol": "tcp",
    "scheduler_port": 0,
    "dashboard_address": "127.0.0.1:0",
}
LIMIT = 12


def local_cluster(**options):
    if IS_WINE:
        pytest.skip("Dask's scheduler does not start under Wine, whose clock it cannot follow")
    return LocalCluster(**options, **LOOPBACK)


@pytest.fixture(scope="module")
def client():
    with (
        local_cluster(n_workers=2, threads_per_worker=1) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("engine", ["agents", "compiled"])
@pytest.mark.long
def test_results_equal_a_local_runs(client, engine):
    table = {"agents": ["hilo", bots.timid], "rounds": 400, "seed": 1, "engine": engine}
    assert simulate("casino", **table, scheduler=client).seats == simulate("casino", **table).seats
    assert compare("casino", **table, scheduler=client).agents == compare("casino", **table).agents


@pytest.mark.parametrize("engine", ["agents", "compiled"])
@pytest.mark.long
def test_so_do_those_of_a_run_that_grows(client, engine, monkeypatch):
    monkeypatch.setattr("pitboss.runner.simulation.within.FIRST_LOOK", 300)
    table = {"agents": {"mine": bots.timid}, "within": 0.06, "seed": 1, "engine": engine}
    there, here = simulate("duel", **table, scheduler=client), simulate("duel", **table)
    assert (there.seats, there.tables, there.notes) == (here.seats, here.tables, [])
    assert there.rounds > 600


def test_a_bots_failure_comes_back_whole(client):
    with pytest.raises(AgentError, match="pitboss play duel --seed 1 --table") as caught:
        simulate("duel", agents=[bots.raises_on_soft_20], seed=1, scheduler=client)
    assert not caught.value.partial.complete


@pytest.mark.long
def test_killing_a_worker_loses_and_repeats_nothing(client, tmp_path):
    def signals(spot):
        if spot.total == 20 and spot.soft:
            (tmp_path / str(os.getppid())).touch()  # the Dask worker that started this process
        return bots.timid(spot)

    def kill_one():
        wait_until(lambda: any(tmp_path.iterdir()))
        psutil.Process(int(next(tmp_path.iterdir()).name)).kill()

    run = partial(simulate, "duel", rounds=40_000, seed=1)
    killer = threading.Thread(target=kill_one)
    before = set(client.nthreads())
    killer.start()
    report = run(agents=[signals], scheduler=client)
    killer.join(PATIENCE)
    assert before - set(client.nthreads())
    local = run(agents=["stand-on:12"], engine="compiled")
    assert (report.rounds, report.seats[0].ev) == (local.rounds, local.seats[0].ev)
    client.wait_for_workers(2)


def test_workers_with_another_version_are_named(client, monkeypatch):
    monkeypatch.setattr("pitboss.build.VERSION", "0.0.1")
    with pytest.raises(InputError, match=r"The worker tcp://\S+ has pitboss .* is pitboss 0\.0\.1"):
        simulate("duel", scheduler=client)


@pytest.mark.long
def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        status, _, err = cli(f"simulate duel --scheduler 127.0.0.1:{silent.getsockname()[1]}")
    assert (status, err.count("\n")) == (2, 1)
    assert "No Dask scheduler answered" in err


def once_packed(monkeypatch, remove):
    """Takes files away before the cluster is reached, so that it must work on copies."""

    def connected(scheduler, connect=cluster_module._connected):
        remove()
        return connect(scheduler)

    monkeypatch.setattr(cluster_module, "_connected", connected)


@pytest.mark.parametrize("case", FOLDERS)
@pytest.mark.long
def test_a_bots_files_reach_workers_that_lack_them(client, case, bot_folder, monkeypatch):
    spec, files = FOLDERS[case]
    write(files)
    expected = net(17)
    once_packed(monkeypatch, lambda: shutil.rmtree(bot_folder))
    needs = ["one.txt", "data", "code/late", "code/level_3.py"] if "one.txt" in files else []
    assert net(spec, scheduler=client, send=needs) == expected


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.long
def test_an_edit_reaches_a_cluster_that_has_played_the_bot(client):
    for limit in (12, 19):
        write({"bot.py": LATE_BOT, "settings.py": f"LIMIT = {limit}"})
        assert net("bot.py", scheduler=client) == net(limit)


@pytest.mark.usefixtures("bot_folder")
def test_a_cluster_is_sent_only_the_source(client, monkeypatch, tmp_path):
    monkeypatch.setenv("BOT_KEY", "secret")
    seen = tmp_path / "seen.json"
    look = f"""import json, os, pathlib, settings
NAMED = ".env", "credentials.json"
def bot(spot):
    files = [str(file) for file in pathlib.Path().rglob("*") if file.suffix != ".pyc"]
    pathlib.Path({str(seen)!r}).write_text(json.dumps([files, os.environ.get("BOT_KEY")]))
    return "stand"
"""
    write(dict.fromkeys([".env", "credentials.json", "other.py", "settings.py"], ""))
    write({"bot.py": look})
    simulate("duel", agents=["bot.py"], tables=1, shoes=1, scheduler=client)
    files, key = json.loads(seen.read_text())
    assert (set(files) - {"__pycache__"}, key) == ({"bot.py", "settings.py"}, None)


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.parametrize("indent", ["", "    "], ids=["as it is imported", "in play"])
def test_a_missing_file_points_to_send(client, cli, indent):
    read = f"{indent}LIMIT = int(pathlib.Path('data/n').read_text())\n"
    source = f"def bot(spot):\n{read}{PLAYS}" if indent else f"{read}{BOT}"
    write({"data/n": "17", "code/bot.py": f"import pathlib\n{source}"})
    line = f"simulate duel --rounds 99 --agent code/bot.py --scheduler {client.scheduler.address}"
    status, _, err = cli(line)
    assert (status, "add --send PATH" in err) == (1, True)
    assert cli(line, "--send", "data").status == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--send docs", "without a cluster"),
        ("--send nothing --scheduler 127.0.0.1:0", "no such file"),
    ],
)
def test_a_send_that_makes_no_sense_is_refused(cli, line, cause):
    status, _, err = cli(f"simulate duel {line}")
    assert (status, cause in err) == (2, True)


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.long
def test_a_batch_whose_own_process_dies_is_played_again(client, tmp_path):
    once = f"os.mkdir({str(tmp_path / 'died')!r}), os._exit(1)"
    dies = f"    with contextlib.suppress(OSError):\n        {once}\n"
    write({"bot.py": f"import contextlib, os\nLIMIT = 17\ndef bot(spot):\n{dies}{PLAYS}"})
    assert net("bot.py", scheduler=client) == net(17)
    assert (tmp_path / "died").exists()


@pytest.mark.long
def test_a_package_that_the_script_imported_reaches_a_cluster(client, bot_folder, monkeypatch):
    write(FOLDERS["is in a package"][1])
    monkeypatch.syspath_prepend(bot_folder)
    module = importlib.import_module("pkg.bot")
    module.pkg.limits.LOW = 13
    assert net(module.bot, scheduler=client) == net(20)


@pytest.mark.long
def test_a_compiled_bots_failure_comes_back_whole(client):
    with pytest.raises(AgentError, match="raised ValueError: no idea"):
        simulate("casino", agents=[bots.raises], engine="compiled", scheduler=client)


@pytest.mark.long
def test_a_failed_run_leaves_no_task_and_no_process(client):
    with pytest.raises(AgentError):
        simulate("duel", agents=[bots.raises_on_soft_20], rounds=1e9, scheduler=client)
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    wait_until(lambda: not any(client.processing().values()))
    wait_until(lambda: not any(worker.children() for worker in workers))


@pytest.mark.long
def test_a_cluster_in_this_process_leaves_the_users_class_alone(monkeypatch):
    class Swept(Agent):
        async def decide(self, turn):
            return "hit" if turn.hand.total < LIMIT else "stand"

    with Client(processes=False, n_workers=1, set_as_default=False, **LOOPBACK) as client:
        for limit in (12, 20):
            monkeypatch.setitem(globals(), "LIMIT", limit)
            assert net(Swept, scheduler=client) == net(Swept)
            assert net(Swept).value == net(limit).value


@pytest.mark.long
def test_an_adaptive_cluster_starts_from_no_workers():
    with local_cluster(n_workers=0, processes=False) as cluster:
        cluster.adapt(minimum=0, maximum=1, interval="100ms")
        with Client(cluster, set_as_default=False) as client:
            assert net(17, scheduler=client) == net(17)


@pytest.mark.long
def test_a_restart_is_called_one(client):
    def restart():
        wait_until(lambda: any(client.processing().values()))
        client.restart(wait_for_workers=False)

    restarter = threading.Thread(target=restart)
    restarter.start()
    with pytest.raises(WorkerError, match="The cluster was restarted"):
        simulate("duel", rounds=1e12, scheduler=client)
    restarter.join(PATIENCE)


@pytest.mark.usefixtures("bot_folder")
def test_a_users_game_reaches_workers_that_cannot_read_it(client, monkeypatch):
    shutil.copy(ROOT / "examples/games/partners.py", "game.py")
    table = {"agents": ["game.py"] * 3, "tables": 2, "shoes": 30, "seed": 1}
    here = simulate("game.py", **table, workers=1)
    once_packed(monkeypatch, lambda: os.remove("game.py"))
    far = simulate("game.py", **table, scheduler=client)
    assert (far.seats, far.notes) == (here.seats, [])
