"""A bot gets the right result wherever it keeps what it knows."""

import json
import random
import time
from collections import Counter
from functools import cache, partial

import anyio
import numpy as np
import pytest

from pitboss import Agent, InputError, compare, play, play_table, simulate, tournament
from pitboss.runner.simulation.parallel import placement
from tests.runner.bot_folders import BOT, FOLDERS, LATE_BOT, PLAYS, RUN, net, script_imports, write
from tests.support import DATA, needs_trio, run_pitboss

pytestmark = pytest.mark.usefixtures("bot_folder")

CASINO = {"game": "casino", "seed": 1, "tables": 4, "shoes": 1}
COUNTER = """
import anyio, functools, helper
from pitboss import Agent, CardShown, ShoeStarted, basic_strategy
basic, kept = basic_strategy(), [0]
@functools.cache
def cached():
    return [0]
class Bot(Agent):
    of_class = [0]
    def __init__(self):
        self.own = [0]
    async def observe(self, message):
        if isinstance(message, ShoeStarted):
            {count}[0] = 0
        elif isinstance(message, CardShown):
            {count}[0] += (message.card.value <= 6) - (message.card.value >= 10)
    async def bet(self, request):
        {wait}
        return 10 if {count}[0] >= 4 else 1
    async def decide(self, turn):
        return basic(turn.spot)
"""
PLACES = ["kept", "Bot.of_class", "helper.count", "cached()"]


def counter(count, name="counter", wait="pass"):
    write({f"{name}.py": COUNTER.format(count=count, wait=wait), "helper.py": "count = [0]"})
    return f"{name}.py"


def nets(rows):
    return [(row.net, row.average_bet) for row in rows]


@pytest.mark.parametrize("count", PLACES)
@pytest.mark.parametrize(
    "played",
    [
        lambda bot: simulate(**CASINO, agents=[bot]).seats,
        lambda bot: simulate(**CASINO, agents=[bot, bot]).seats,
        lambda bot: compare(**CASINO, agents=[bot, bot]).agents,
    ],
    ids=["alone", "twice at a table", "as both rivals"],
)
def test_a_count_kept_anywhere_plays_as_one_in_self(count, played):
    twin = played(counter("self.own", "twin"))
    assert nets(played(counter(count))) == nets(twin)
    assert twin[0].average_bet > 1


@pytest.mark.parametrize(
    "options", [{"workers": 2}, pytest.param({"backend": "trio"}, marks=needs_trio), {}]
)
def test_a_count_in_a_global_is_right_for_a_bot_that_waits(options):
    bot = counter("kept", wait="await anyio.sleep(0.001)")
    twins = simulate(**CASINO, agents=[counter("self.own", "twin")] * 2)
    assert nets(simulate(**CASINO, agents=[bot, bot], **options).seats) == nets(twins.seats)


def test_a_count_in_a_global_is_right_at_the_command_line(cli):
    file = DATA / "bots" / "counts_in_a_global.py"
    twin = file.read_text().replace("        global count\n", "").replace(" count ", " self.count ")
    write({"twin.py": twin})
    line = "simulate casino --seed 1 --rounds 3000 --format json --agent"
    own, twins = (json.loads(cli(line, bot).out) for bot in (file, "twin.py"))
    assert (own["seats"][0]["ev"], own["notes"]) == (twins["seats"][0]["ev"], [])


@pytest.mark.parametrize("count", PLACES)
@pytest.mark.parametrize("command", [simulate, compare])
def test_one_class_with_a_shared_count_is_refused_in_two_seats(count, command):
    counter(count)
    bot = script_imports("counter").Bot
    with pytest.raises(InputError, match=r"two seats or rivals share it.*FILE\.py:NAME"):
        command(**CASINO, agents=[bot, bot])
    assert command(**CASINO, agents=[bot, bot], concurrency=1).complete


def test_one_class_with_its_count_in_self_may_sit_twice():
    by_file = simulate(**CASINO, agents=[counter("self.own")] * 2)
    as_a_class = simulate(**CASINO, agents=[script_imports("counter").Bot] * 2)
    assert nets(as_a_class.seats) == nets(by_file.seats)


def difference(*rivals, workers=1):
    return compare(**RUN, agents=rivals, workers=workers).agents[1].difference


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.long)])
@pytest.mark.parametrize("is_late", [False, True])
@pytest.mark.parametrize("helper", ["settings", "library.limits"])
def test_rivals_in_two_folders_keep_their_own_helpers(helper, is_late, workers):
    bot = LATE_BOT if is_late else f"from settings import LIMIT\n{BOT}"
    for limit in (12, 20):
        write({f"{limit}/{helper.replace('.', '/')}.py": f"LIMIT = {limit}"})
        write({f"{limit}/bot.py": bot.replace("settings", helper)})
    own = difference("12/bot.py", "20/bot.py", workers=workers)
    assert own == difference("stand-on:12", "stand-on:20")


def test_a_rival_that_changes_a_helper_changes_only_its_own():
    write(FOLDERS["changes a module"][1] | {"other.py": LATE_BOT})
    assert difference("bot.py", "other.py") == difference("stand-on:17", "stand-on:12")


def test_a_learner_fills_the_callers_table_in_a_long_run():
    class Learner(Agent):
        def __init__(self, table):
            self.table = table

        async def decide(self, turn):
            self.table[turn.spot] += 1
            return "stand"

    table = Counter()
    report = simulate("duel", agents=[partial(Learner, table)], rounds=8000, seed=1)
    assert 0.9 * report.rounds < table.total() <= report.rounds + report.abandoned


TRAINED = {
    "a global": ("POLICY = {'limit': 12}", "POLICY"),
    "slots": (
        "class Book:\n    __slots__ = 'it'\nBOOK = Book()\nBOOK.it = {'limit': 12}",
        "BOOK.it",
    ),
    "a namespace": ("import types\nBOOK = types.SimpleNamespace(it={'limit': 12})", "BOOK.it"),
    "a cache": ("@functools.cache\ndef policy():\n    return {'limit': 12}", "policy()"),
}


def trained(where):
    start, policy = TRAINED[where]
    rule = f"def bot(spot):\n    LIMIT = {policy}['limit']\n{PLAYS}"
    write({"mine.py": f"import functools\n{start}\n{rule}"})
    module = script_imports("mine")
    eval(policy, vars(module))["limit"] = 17
    return module.bot


@pytest.mark.parametrize("where", TRAINED)
def test_a_policy_that_the_caller_trained_is_played_trained(where):
    assert net(trained(where), workers=2) == net(17)


def test_it_is_played_trained_in_a_long_run_too():
    long_run = {"game": "duel", "seed": 1, "rounds": 8000}
    expected = simulate(**long_run, agents=["stand-on:17"], engine="compiled").seats[0].net
    assert simulate(**long_run, agents=[trained("a cache")]).seats[0].net == expected


@pytest.mark.parametrize("where", TRAINED)
def test_a_contest_refuses_a_policy_that_it_would_play_untrained(where):
    with pytest.raises(
        InputError, match=r"(?i)`(policy|book)` in mine\.py .* save the values in a file"
    ):
        tournament("duel", [trained(where), "random"], rounds=56)


COINS = {
    "random": "import random\nBIAS = random.random()\ndraw = random.random",
    "numpy": "import numpy\nBIAS = numpy.random.random()\ndraw = numpy.random.random",
}
FLIPS = "\ndef bot(spot):\n    return 'hit' if draw() < 0.25 + BIAS / 2 else 'stand'"


@pytest.mark.parametrize("generator", COINS)
def test_a_seed_fixes_the_global_generators(generator):
    write({"coin.py": COINS[generator] + FLIPS})
    line = "simulate duel --seed 1 --tables 2 --shoes 3 --format json --agent coin.py"
    afresh = json.loads(run_pitboss(*line.split()).out)["seats"][0]["ev"]["value"]
    assert net("coin.py").value == net("coin.py", workers=2).value == afresh
    shoes = [
        play("duel", agents=["coin.py"], seed=1, table=table, shoe=shoe).rounds
        for table in (1, 2)
        for shoe in (1, 2, 3)
    ]
    assert np.mean([float(it.seats[0].net) for shoe in shoes for it in shoe]) == afresh


def flips(_spot):
    return random.choice(["hit", "stand"]) if np.random.random() < 0.5 else "stand"


def test_the_callers_generators_are_put_back():
    def draws_after(run):
        random.seed(5)
        np.random.seed(5)
        run()
        return random.random(), np.random.random()

    assert draws_after(lambda: net(flips)) == draws_after(lambda: None)


@pytest.mark.anyio
async def test_play_table_leaves_the_generators_to_its_caller():
    async def played(seed):
        random.seed(seed)
        np.random.seed(seed)
        return (await play_table("duel", agents=[flips], seed=1)).rounds

    assert await played(1) == await played(1) != await played(2)


@pytest.mark.parametrize(
    ("waits", "observes", "concurrency", "alive"),
    [(False, False, None, 1), (True, False, None, 30), (True, True, None, 1), (True, True, 5, 5)],
)
def test_tables_overlap_once_a_bot_waits_unless_it_may_keep_count(
    waits, observes, concurrency, alive
):
    seated, most = set(), []

    class Bot(Agent):
        async def decide(self, turn):
            seated.add(self)
            most.append(len(seated))
            if waits:
                await anyio.sleep(0.02 if observes else 0.3)
            return "stand"

        async def aclose(self):
            seated.discard(self)

    class Listener(Bot):
        async def observe(self, message):
            pass

    bot = Listener if observes else Bot
    simulate("showdown", agents=[bot], tables=30, shoes=1, concurrency=concurrency, seed=1)
    assert alive * 0.7 <= max(most) <= alive


@pytest.mark.parametrize(("options", "is_hinted"), [({}, True), ({"concurrency": 2}, False)])
def test_a_long_run_that_is_held_back_gets_a_hint(monkeypatch, capsys, options, is_hinted):
    monkeypatch.setattr(placement, "_SECONDS_BEFORE_A_HINT", 0)
    pause_once = cache(partial(time.sleep, 0.2))

    class Bot(Agent):
        async def observe(self, message):
            pause_once()

        async def decide(self, turn):
            return "stand"

    assert simulate(**RUN, agents=[Bot], workers=1, **options).notes == []
    assert capsys.readouterr().err.count("--concurrency N would overlap") == is_hinted
