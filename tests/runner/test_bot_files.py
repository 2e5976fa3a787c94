"""Bot files, and the modules beside them."""

import sys

import pytest

from pitboss import InputError, compare, simulate
from pitboss.runner.bots.belongings import Belongings
from tests.support import ROOT

RULE = "'hit' if spot.total < TOTAL else 'stand'"
RUN = {"game": "duel", "seed": 1, "rounds": 200}


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


def bot_with_helper(folder, helper, total, late=False):
    file = folder / f"{helper.replace('.', '/')}.py"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"TOTAL = {total}\n")
    lines = [f"from {helper} import TOTAL", "def bot(spot):", f"    return {RULE}"]
    if late:
        lines[:2] = [lines[1], f"    {lines[0]}"]
    (folder / "bot.py").write_text("\n".join(lines))
    return f"{folder / 'bot.py'}:bot"


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("helper", ["bot_helpers", "bot_lib.limits"])
def test_rivals_in_two_folders_keep_their_own_helpers(tmp_path, helper, workers):
    files = [bot_with_helper(tmp_path / str(total), helper, total) for total in (12, 20)]
    own, built_in = (
        compare(**RUN, agents=agents, workers=workers).agents[1].difference
        for agents in (files, ["stand-on:12", "stand-on:20"])
    )
    assert own == built_in


def test_helpers_that_would_be_mixed_up_are_refused(tmp_path):
    files = [bot_with_helper(tmp_path / str(total), "late", total, late=True) for total in (12, 20)]
    with pytest.raises(InputError, match="imports late inside a function"):
        compare(**RUN, agents=files)


def test_an_edited_helper_reaches_the_next_run(tmp_path):
    for total in (12, 20):
        specs = (bot_with_helper(tmp_path, "edited", total), f"stand-on:{total}")
        own, built_in = (simulate(**RUN, agents=[spec]).seats[0].net for spec in specs)
        assert own == built_in


def test_a_clone_of_pitboss_is_not_taken_for_a_bots_own_source(tmp_path):
    bot, helper = tmp_path / "bot.py", tmp_path / "helper.py"
    bot.write_text("import helper\nfrom pitboss.table.spots import Spot")
    helper.write_text("import pitboss")
    sys.path.append(str(ROOT))
    belongings = Belongings({tmp_path})
    belongings.add_source(bot)
    assert belongings.sources == {bot, helper}
