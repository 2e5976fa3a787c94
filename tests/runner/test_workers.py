"""A bot is the same bot in a worker."""

import importlib
import os
import sys
import sysconfig
from types import SimpleNamespace

import pytest

from pitboss import AgentError, InputError, authorship, compare
from tests.runner.bot_folders import BOT, FOLDERS, LATE_BOT, PLAYS, RUN, net, write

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


def test_a_bot_that_imports_only_once_is_named():
    write({"bot.py": f"import os\nos.mkdir('once')\nLIMIT = 17\n{BOT}"})
    with pytest.raises(InputError, match=r"(?s)bot.py does not import.*FileExists.*--workers 1"):
        net("bot.py", workers=2)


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
