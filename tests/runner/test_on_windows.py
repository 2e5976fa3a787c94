"""What Windows leaves to a program, where other systems have a shell or signals."""

import asyncio
import json
import sys
from pathlib import Path

import pytest

from pitboss import play, tournament
from pitboss.runner.bots.programs.command import exec_spec
from tests.runner.bot_folders import write
from tests.runner.programs import PYTHON, program
from tests.support import IS_WINDOWS, run_pitboss

pytestmark = [
    pytest.mark.skipif(not IS_WINDOWS, reason="it is about Windows"),
    pytest.mark.usefixtures("bot_folder"),
]
STANDS = "def bot(spot): return 'stand'"


def test_wildcards_are_expanded():
    write({"[a]/one.py": STANDS, "[a]/two.py": STANDS, "[a]/notes.md": ""})
    out = run_pitboss("tournament", "duel", r"[a]\*.py", "--rounds=9", "--format=json").out
    assert {it["agent"] for it in json.loads(out)["standings"]} == {r"[a]\one.py", r"[a]\two.py"}
    status, _, err = run_pitboss("tournament", "duel", "none*.py")
    assert (status, "none*.py" in err) == (2, True)


@pytest.mark.parametrize("spec", ["exec:./bot", r"exec:.\bot", "exec:./bot.bat"])
def test_a_programs_suffix_may_be_left_out(spec):
    program("bot")  # which has no suffix, and so is not what is meant
    Path("bot.bat").write_text(f'@"{sys.executable}" bot')
    rounds = [play("duel", agents=[bot], seed=1, rounds=5).rounds for bot in (spec, "stand-on:17")]
    assert rounds[0] == rounds[1]


def test_an_exe_is_found_by_its_path_without_the_suffix():
    program("bot")
    python, *flags = PYTHON
    spec = exec_spec(python.removesuffix(".exe"), *flags, "bot")
    assert len(play("duel", agents=[spec], seed=1, rounds=5).rounds) == 5


@pytest.mark.filterwarnings("ignore:.*(policy|Policy).*:DeprecationWarning")
def test_a_contest_is_held_on_the_selector_loop_as_in_a_notebook():
    async def cell():
        return tournament("duel", ["bot.py", program()], rounds=9)

    write({"bot.py": STANDS})
    asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    try:
        assert len(asyncio.run(cell()).standings) == 2
    finally:
        asyncio.set_event_loop_policy(None)
