"""A bot is the same bot in a worker."""

import importlib
import json
import os
import sys
import sysconfig
import threading
from types import SimpleNamespace

import pytest

from pitboss import AgentError, InputError, authorship, compare
from tests.runner.bot_folders import BOT, FOLDERS, LATE_BOT, PLAYS, RUN, net, run, write
from tests.support import DATA, run_pitboss, run_program

pytestmark = pytest.mark.usefixtures("bot_folder")


def script_imports(name):
    sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()
    return importlib.import_module(name)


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


def test_a_rival_may_not_change_a_helper_that_another_uses():
    write(FOLDERS["changes a module"][1] | {"other.py": LATE_BOT})
    with pytest.raises(InputError, match=r"sets `settings.LIMIT \+= 5`, which would also change"):
        compare(**RUN, agents=["bot.py", "other.py"])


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


def test_a_module_that_was_edited_after_the_script_imported_it_plays_as_imported():
    write({"mine.py": "def bot(spot):\n    return 'stand'"})
    bot = script_imports("mine").bot
    write({"mine.py": "def bot(spot):\n    return 'hit'"})
    assert net(bot, workers=2) == net(0)


@pytest.mark.parametrize(
    ("start", "limit", "change"),
    [
        ("IT = {'a': 12, 'b': 17}", "[*IT.values()][0]", "IT = {'b': 17, 'a': 12}"),
        ("class Book(dict): n = 12\nIT = Book()", "IT.n", "IT.n = 17"),
        ("class Row(list): n = 12\nIT = Row()", "IT.n", "IT.n = 17"),
        ("IT = defaultdict(lambda: 12)", "IT.default_factory()", "IT.default_factory = lambda: 17"),
        ("IT = 12", "globals()['IT']", "IT = 17"),
    ],
)
def test_a_change_that_keeps_the_items_is_not_lost_in_workers(start, limit, change):
    bot = f"def bot(spot):\n    LIMIT = {limit}\n{PLAYS}"
    write({"changed.py": f"from collections import defaultdict\n{start}\n{bot}"})
    module = script_imports("changed")
    exec(change, vars(module))
    report = run(module.bot, workers=2)
    assert report.seats[0].ev == net(17)
    assert "is not the same in another process" in report.notes[0]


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
@pytest.mark.parametrize(
    ("start", "step", "named"),
    [
        ("count = 0", "global count; count += 1", "`count` in bot.py"),
        ("", "global last; last = turn.number", "`last` in bot.py"),
        ("seen = {'cards': []}", "seen['cards'].append(1)", "`seen` in bot.py"),
        ("", "Bot.count += 1", "`count` in class Bot"),
        ("", "type(self).later = 1", "`later` in class Bot"),
        ("import helper", "helper.count += 1", "`count` in helper.py"),
        ("from helper import add", "add()", "`count` in helper.py"),
        ("import helper\nbook = helper.Book()", "book.count += 1", "`book` in bot.py"),
        ("import numpy\nleft = numpy.zeros(3)", "left[0] += 1", "`left` in bot.py"),
        ("from itertools import count\nturns = count()", "next(turns)", "`turns` in bot.py"),
        ("from itertools import cycle\nturns = cycle('abc')", "next(turns)", "`turns` in bot.py"),
        ("turns = (n for n in range(10**9))", "next(turns)", "`turns` in bot.py"),
        ("class Book(dict): n = 0\nbook = Book()", "book.n += 1", "`book` in bot.py"),
        ("count = 0", "globals()['count'] += 1", "`count` in bot.py"),
    ],
)
def test_state_that_tables_share_is_named(start, step, named, workers):
    helper = (
        "import threading\ncount = 0\ndef add():\n    global count\n    count += 1\n"
        "class Book:\n    def __init__(self):\n        self.count, self.lock = 0, threading.Lock()"
    )
    method = f"    async def decide(self, turn):\n        {step}\n        return 'stand'"
    bot = f"import pitboss\n{start}\nclass Bot(pitboss.Agent):\n    count = 0\n{method}"
    write({"helper.py": helper, "bot.py": bot})
    (note,) = run("bot.py:Bot", workers=workers).notes
    assert note.startswith(f"{named} changed during play.")
    assert "Keep it in `self`" in note


@pytest.mark.parametrize("command", ["simulate", "play", "grade"])
def test_a_count_in_a_global_is_named_at_the_command_line(cli, command):
    bot = DATA / "bots" / "counts_in_a_global.py"
    err = cli(f"{command} casino --rounds 30 --seed 1 --agent", bot).err
    assert err.count("`count` in counts_in_a_global.py changed during play") == 1


@pytest.mark.parametrize("workers", [1, 2])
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
