"""A bot is the same bot in a worker."""

import json
import os
import sys
import sysconfig
import threading
from types import SimpleNamespace

import pytest

from pitboss import AgentError, authorship
from tests.runner.bot_folders import (
    BOT,
    FOLDERS,
    LATE_BOT,
    PLAYS,
    net,
    run,
    script_imports,
    write,
)
from tests.support import DATA, run_pitboss, run_program

pytestmark = pytest.mark.usefixtures("bot_folder")


@pytest.mark.parametrize("case", FOLDERS)
def test_a_bot_is_imported_in_each_worker(case):
    spec, files = FOLDERS[case]
    write(files)
    assert net(spec, workers=2) == net(spec, workers=1) == net(17) != net(12)


@pytest.mark.parametrize("more", ["", "import threading\nLOCK = threading.Lock()"])
def test_the_scripts_changes_to_its_modules_are_kept(more):
    write(FOLDERS["changes a module"][1] | {"settings.py": f"LIMIT = 12\n{more}"})
    script_imports("settings").LIMIT = 14
    assert net("bot.py", workers=2) == net(19)


def test_a_live_bot_finds_the_scripts_module_when_it_imports_it_late():
    write({"settings.py": "LIMIT = 12", "mine.py": LATE_BOT})
    script_imports("settings").LIMIT = 19
    assert net(script_imports("mine").bot, workers=2) == net(19)


def test_what_a_script_changes_after_a_first_run_is_kept():
    rule = "def bot(spot):\n    LIMIT = settings.TABLE[0] + settings.More.n\n"
    write({"settings.py": "TABLE = [12]\nclass More:\n    n = 0"})
    write({"bot.py": f"import settings\n{rule}{PLAYS}"})
    assert net("bot.py") == net(12)
    settings = script_imports("settings")
    settings.TABLE[0], settings.More.n = 15, 4
    assert net("bot.py", workers=2) == net(19)


def test_what_a_bots_module_shares_stays_shared_in_a_second_run():
    start = "NONE = object()\nTABLE = {'a': NONE, 'b': {'x', 'y', 'z'}}\n"
    rule = "def bot(spot, none=NONE):\n    LIMIT = 17 * (TABLE['a'] is none is NONE)\n"
    write({"bot.py": f"{start}{rule}{PLAYS}"})
    assert net("bot.py") == net("bot.py", workers=2) == net(17)


@pytest.mark.parametrize(
    "start",
    [
        "import random\nKEY = random.random()",
        "def draw():\n    from random import SystemRandom\n    return SystemRandom().random()\n"
        "KEY = draw()",
        "import time\nKEY = time.time()",
        "import pathlib\nFILE = pathlib.Path('runs')\nKEY = FILE.read_text() + 'x'\n"
        "FILE.write_text(KEY)",
    ],
    ids=["chance", "chance in a function", "the clock", "a file that it rewrites"],
)
def test_a_value_that_differs_with_each_import_is_the_first_imports(start):
    check = "def bot(spot):\n    assert str(KEY) in os.listdir('made')\n    return 'stand'"
    first = "if not os.path.exists('made'):\n    os.makedirs(f'made/{KEY}')\n"
    write({"runs": "x", "bot.py": f"import os\n{start}\n{first}{check}"})
    assert net("bot.py", workers=2) == net(0)


def test_each_run_has_the_helper_that_its_bot_imports_late():
    for folder, limit in [("a", 12), ("b", 20), ("a", 12), ("a", 18)]:
        write({f"{folder}/settings.py": f"LIMIT = {limit}", f"{folder}/bot.py": LATE_BOT})
        assert net(f"{folder}/bot.py") == net(limit)


def test_an_edited_data_file_reaches_the_next_run():
    write({"bot.py": f"import pathlib\nLIMIT = int(pathlib.Path('n.txt').read_text())\n{BOT}"})
    for text in ("12", "20\n"):
        write({"n.txt": text})
        assert net("bot.py") == net(int(text))


def test_what_a_bot_prints_as_it_is_imported_is_seen_once(capfd):
    talk = "import sys\nprint('out')\nprint('err', file=sys.stderr)\n"
    write({"bot.py": f"{talk}LIMIT = 17\n{BOT}"})
    net("bot.py", workers=2)
    assert capfd.readouterr() == ("out\n", "err\n")


@pytest.mark.parametrize(
    ("start", "why"),
    [
        ("os.mkdir('once')\nLIMIT = 17", "loading the bots in another raised FileExistsError"),
        ("LIMIT = 17 + os.getpid() / 1e9 - 0.5", "`LIMIT` in bot.py is not the same"),
        (
            "os.environ['DIGITS'] = os.environ.get('DIGITS', '1') + '7'\n"
            "LIMIT = int(os.environ['DIGITS'])",
            "`LIMIT` in bot.py is not the same",
        ),
    ],
)
def test_a_bot_that_a_worker_cannot_repeat_is_played_here(start, why):
    write({"bot.py": f"import os\n{start}\n{BOT}"})
    report = run("bot.py", workers=2)
    (note,) = report.notes
    assert report.seats[0].ev == net(17)
    assert "played in this process alone" in note
    assert why in note


def test_an_object_that_cannot_be_sent_is_played_here():
    lock = threading.Lock()

    def bot(spot):
        with lock:
            return "stand"

    report = run(bot, workers=2)
    assert report.seats[0].ev == net(0)
    assert "cannot pickle '_thread.lock'" in report.notes[0]


HONEST = """
import functools, logging, os, re, threading, pitboss
WORDS = {"hit", "stand", "alpha", "beta", "gamma"}
BY_WORD = {word: len(word) for word in WORDS}
LOCK, LOG, HIT = threading.Lock(), logging.getLogger("bot"), re.compile("hit")
basic = pitboss.basic_strategy()
@functools.cache
def limit(soft):
    return 12 + BY_WORD["stand"]
class Bot(pitboss.Agent):
    asked = 0
    @functools.cached_property
    def mark(self):
        open(f"{os.getpid()}.playing", "w").close()
    async def decide(self, turn):
        self.asked += 1
        self.mark, LOCK, LOG, HIT, basic, WORDS
        return "hit" if turn.hand.total < limit(turn.hand.soft) else "stand"
"""


@pytest.mark.parametrize("as_object", [False, True])
def test_an_honest_bot_keeps_its_workers_and_gets_no_note(bot_folder, as_object):
    write({"honest.py": HONEST})
    bot = script_imports("honest").Bot if as_object else "honest.py:Bot"
    report = run(bot, workers=2)
    assert (report.notes, report.seats[0].ev) == ([], net(17))
    assert len(list(bot_folder.glob("*.playing"))) == 2
    assert run(bot, workers=1).notes == []


def test_an_honest_bot_in_a_script_keeps_its_workers(bot_folder):
    line = "print(pitboss.simulate('duel', agents=[Bot], rounds=200, workers=2).notes)"
    write({"script.py": HONEST.replace("threading.Lock()", "None") + line})
    assert run_program(sys.executable, "script.py") == (0, "[]\n", "")
    assert len(list(bot_folder.glob("*.playing"))) == 2


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.long
def test_a_bots_own_pool_works_under_spawn(workers):
    pooled = (
        "import concurrent.futures, functools, multiprocessing\nfrom settings import LIMIT\n"
        f"def think(spot):\n{PLAYS}@functools.cache\ndef pool():\n"
        "    spawn = multiprocessing.get_context('spawn')\n"
        "    return concurrent.futures.ProcessPoolExecutor(1, spawn)\n"
        "def bot(spot):\n    return pool().submit(think, spot).result()"
    )
    for total in (12, 17):
        write({f"{total}/bot.py": pooled, f"{total}/settings.py": f"LIMIT = {total}"})
    line = f"compare duel --seed 1 --tables 2 --shoes 1 --format json --workers {workers}".split()
    own, built_in = (
        json.loads(run_pitboss(*line, "--agent", first, "--agent", second).out)
        for first, second in (("12/bot.py", "17/bot.py"), ("stand-on:12", "stand-on:17"))
    )
    assert own["agents"][1]["difference"] == built_in["agents"][1]["difference"]
    assert own["notes"] == []


def test_a_bot_may_import_the_standard_library():
    assert net(str(DATA / "bots" / "imports_json.py"), workers=2) == net(17)


@pytest.mark.parametrize("folder", ["trio", "importlib-bots"])
def test_a_traceback_has_the_lines_of_a_bot_in_any_folder(folder):
    write({f"{folder}/bot.py": "def bot(spot):\n    return 1 / 0"})
    with pytest.raises(AgentError, match="return 1 / 0"):
        net(f"{folder}/bot.py")


@pytest.mark.skipif(os.name == "nt", reason="it makes a symbolic link")
def test_installed_code_is_told_by_its_real_place(bot_folder):
    library = sysconfig.get_path("stdlib")
    (bot_folder / "linked").symlink_to(library)
    assert authorship.library_of(bot_folder / "linked" / "json" / "tool.py") == "json"
    assert authorship.is_users(f"{library}-bots/bot.py")
    assert authorship.is_users(f"{sys.prefix}-bots/bot.py")
    assert authorship.is_users(bot_folder / "my-site-packages-test" / "bot.py")


def test_an_older_trio_may_be_imported(monkeypatch):
    def current_trio_token():
        raise RuntimeError("must be called from async context")

    lowlevel = SimpleNamespace(current_trio_token=current_trio_token)
    expected = net(17)
    monkeypatch.setitem(sys.modules, "trio", SimpleNamespace(lowlevel=lowlevel))
    assert net(17) == expected
