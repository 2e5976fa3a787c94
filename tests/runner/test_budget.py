"""`--budget` charges an entrant for its own time, whether or not the system shows its queues."""

import pytest

from pitboss import tournament
from pitboss.runner.bots.programs import usage
from tests.runner.bot_folders import write
from tests.runner.programs import program

pytestmark = pytest.mark.usefixtures("bot_folder")
CLASS = """\
import itertools, pitboss, time
made = itertools.count()
def spin(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
class Bot(pitboss.Agent):
    def __init__(self):
        {}
    async def decide(self, turn):
        return "stand"
"""


@pytest.fixture(params=["as the system is", "without /proc"])
def system(request, monkeypatch):
    if request.param == "without /proc":
        monkeypatch.setattr(usage, "SEES_QUEUES", False)


def put_out(entries, **options):
    # One worker keeps the contest in this process, where `system` holds.
    result = tournament("duel", entries, seed=1, workers=1, **options)
    assert all("(see --budget)" in out.reason for out in result.disqualified)
    return {out.agent for out in result.disqualified}


@pytest.mark.long
def test_every_init_counts_but_the_first_of_a_process(system):
    inits = {
        "first.py": "time.sleep(0.7 * (next(made) == 0))",
        "sleeps.py": "time.sleep(9 * (next(made) == 1))",
        "spins.py": "spin(9 * (next(made) == 1))",
    }
    write({name: CLASS.format(init) for name, init in inits.items()})
    assert put_out([*inits], rounds=150, budget=0.4) == {"sleeps.py", "spins.py"}


@pytest.mark.long
def test_a_quick_bot_is_not_charged_for_its_host_and_short_sleeps_add_up(system):
    function = "import time\ndef bot(spot):\n    {}\n    return 'stand'"
    write({"quick.py": function.format("pass"), "naps.py": function.format("time.sleep(0.001)")})
    write({"class.py": CLASS.format("pass")})
    assert put_out(["quick.py", "class.py", "naps.py"], rounds=5000, budget=1) == {"naps.py"}


@pytest.mark.long
def test_a_program_is_charged_for_short_spins_and_for_sleep(system):
    spins = program("spins", turn="sum(range(400_000))")
    sleeps = program("sleeps", turn="time.sleep(0.03)")
    out = put_out([spins, sleeps, program("quick")], rounds=600, budget=1.5)
    assert out == {spins, sleeps}
