"""Bots in several files. Each stands on 17, but only if it is imported whole."""

import importlib
import os
import sys
from pathlib import Path

from pitboss import simulate

RUN = {"game": "duel", "seed": 1, "tables": 2, "shoes": 3}
PLAYS = "    return 'hit' if spot.total < LIMIT else 'stand'\n"
BOT = f"def bot(spot):\n{PLAYS}"
LATE_BOT = f"def bot(spot):\n    from settings import LIMIT\n{PLAYS}"

# The SPEC, and the files.
FOLDERS = {
    "changes a module": (
        "bot.py",
        {
            "settings.py": "LIMIT = 12",
            "bot.py": f"import settings\nsettings.LIMIT += 5\n{LATE_BOT}",
        },
    ),
    "is in a package": (
        "pkg.bot:bot",
        {
            "pkg/__init__.py": "",
            "pkg/limits.py": "LOW = 10",
            "pkg/late.py": "MORE = 7",
            "pkg/bot.py": "import pkg.limits\ndef bot(spot):\n    from .late import MORE\n"
            f"    LIMIT = pkg.limits.LOW + MORE\n{PLAYS}",
        },
    ),
    "reads files, holds a lock and sets a variable": (
        "code/bot.py:bot",
        {
            "one.txt": "2",
            "data/1.num": "5",
            "code/late": "4",
            "code/level_3.py": "N = 3",
            "code/bot.py": "import importlib, os, pathlib, threading\n"
            "HERE, LOCK = pathlib.Path(__file__).parent, threading.Lock()\n"
            "files = [pathlib.Path('one.txt'), *(HERE.parent / 'data').iterdir()]\n"
            "N = sum(int(file.read_text()) for file in files)\n"
            "os.environ['BOT_MORE'] = '3'\n"
            "def rule(spot):\n"
            "    more = os.environ['BOT_MORE']\n"
            "    with LOCK:\n"
            "        LIMIT = N + int((HERE / 'late').read_text()) + int(more)\n"
            "    LIMIT += importlib.import_module(f'level_{more}').N\n"
            f"{PLAYS}bot = lambda spot: rule(spot)\n",
        },
    ),
}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def run(bot, **where):
    """A number stands for the built-in bot that stands on it."""
    return simulate(**RUN, agents=[f"stand-on:{bot}" if isinstance(bot, int) else bot], **where)


def net(bot, **where):
    return run(bot, **where).seats[0].ev


def script_imports(name):
    """Import a module from the current folder, as the script that calls Pitboss would."""
    sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()
    return importlib.import_module(name)
