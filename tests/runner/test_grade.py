"""`grade` prices decisions exactly, keeps to its budget, and keeps what was paid for."""

import json
import random
import shlex
import shutil
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio
import pytest

import pitboss
from pitboss import Agent, AgentError, InputError, grade, odds
from pitboss.runner.grading.gradebook import CostTally
from pitboss.table.failures import RunError
from tests.support import REFERENCE, ROOT, agrees, words_of

SMALL = "1D SPL0"  # whose odds are quick


def splits_everything(spot):
    return "split" if "split" in spot.legal else pitboss.basic_strategy()(spot)


class Timid(Agent):
    """Stands on half its stiff hands against 7 or more."""

    async def decide(self, turn):
        spot = turn.spot
        is_stiff = not spot.soft and 12 <= spot.total <= 16 and spot.upcard >= 7
        return "stand" if is_stiff and self.rng.random() < 0.5 else pitboss.basic_strategy()(spot)


class Dawdler(Agent):
    """Plays at random, after a wait that does not depend on the seed. Counts what is asked."""

    def __init__(self, calls, fails_at=None):
        self.calls, self.fails_at = calls, fails_at

    async def decide(self, turn):
        calls = self.calls
        calls["made"] += 1
        if calls["made"] == self.fails_at:
            raise ConnectionError("out of credit")
        calls["waiting"] += 1
        calls["most"] = max(calls["most"], calls["waiting"])
        for _ in range(calls["made"] * 7 % 23):
            await anyio.lowlevel.checkpoint()
        calls["waiting"] -= 1
        return self.rng.choice(sorted(turn.legal))


def dawdler(**settings):
    calls = {"made": 0, "waiting": 0, "most": 0}
    return partial(Dawdler, calls, **settings), calls


@pytest.fixture
def graded(cli, tmp_path):
    """Grades stacked rounds, played by a script."""

    def play_and_grade(cards, script, game="casino", *options, **grading):
        line = f"play {game} --format jsonl --agent script:{script} --cards"
        status, out, err = cli(line, cards, *options)
        assert status == 0, err
        (tmp_path / "game.jsonl").write_text(out)
        return grade(tmp_path / "game.jsonl", **grading)

    return play_and_grade


def costs(result):
    return [(mistake.played, mistake.best, mistake.cost) for mistake in result.costliest]


def test_costs_match_the_reference(graded):
    hands = REFERENCE["casino_hands"]["hands"]
    result = graded(
        "10 10 6 7  A 9 7 10 2  5 6 6 10 10  8 10 8 7  10 4 2 10 10 5",
        "stand,double,stand,stand,double",
    )
    found = {(m.round, m.played): m.cost for m in result.costliest}
    played = ("stand", "double", "stand", "stand", "double")
    for round, (values, action) in enumerate(zip(hands.values(), played, strict=True), start=1):
        due = max(values.values()) - values[action]
        assert found[round, action] == pytest.approx(due, abs=2e-4 if "split" in values else 1e-8)
    assert [m.cost for m in result.costliest] == sorted(found.values(), reverse=True)


def test_insurance_is_a_decision(graded):
    result = graded("10 A 10 9", "insure,stand")
    assert result.decisions == 2
    assert costs(result) == [("insure", "decline", pytest.approx(0.5 - 1.5 * 94 / 309))]


def test_a_play_of_basics_costs_but_is_no_mistake(graded):
    values = odds("casino", hand="7 4 5", upcard=10).actions
    result = graded("7 10 4 7 5 10", "hit,hit")  # the first hit is a slip, since 11 should double
    assert [mistake.hand for mistake in result.costliest] == [["7H", "4H"]]
    rest = result.total_cost - result.costliest[0].cost
    assert rest == pytest.approx(values["stand"] - values["hit"])
    assert rest > 0


def test_counting_values_the_cards_seen(graded):
    cards, script = "5 4 6 5 4 6 5  10 10 6 7 2", "double,hit,stand"
    values = odds("casino", rules="1D", hand="10 6", upcard=10, seen="5 4 6 5 4 6 5").actions
    result = graded(cards, script, "casino", "--rules", "1D", counting=True)
    assert costs(result) == [("hit", "stand", pytest.approx(values["stand"] - values["hit"]))]
    assert graded(cards, script, "casino", "--rules", "1D").mistakes == 0


def test_counting_leaves_the_last_cards_ungraded():
    result = grade("casino", rules=SMALL, counting=True, penetration=1, decisions=30, seed=1)
    assert 0 < result.ungraded < result.decisions / 2
    assert (result.best_ev, result.expected_ev) == (None, None)
    assert "Too few cards" in result.notes[0]


def test_duel_is_valued_against_its_own_dealer(graded):
    # Standing on 12 wins only if the dealer busts, which one who stands on 12 never does.
    result = graded("10 10 2 10", "stand", "duel", "--dealer", "stand-on:12")
    usual = graded("10 10 2 10", "stand", "duel")
    assert result.dealer == "stand-on:12"
    assert result.total_cost != pytest.approx(usual.total_cost, abs=0.01)


def test_basic_makes_no_mistakes():
    result = grade("casino", seed=1, decisions=400)
    assert (result.mistakes, result.costliest) == (0, [])
    assert result.best_ev == pytest.approx(-0.0040287, abs=1e-7)
    assert result.expected_ev.low < result.basic_ev < result.best_ev


@pytest.mark.parametrize(("game", "bot"), [("casino", splits_everything), ("duel", "stand-on:18")])
@pytest.mark.long
def test_expected_ev_agrees_with_the_odds(game, bot):
    exact = odds(game, agent=bot)
    result = grade(game, agent=bot, rounds=1_000, seed=2)
    assert result.rounds == 1_000
    assert result.expected_ev.margin < 0.03
    assert agrees(result.expected_ev, exact.win - exact.loss if game == "duel" else exact.ev)


def test_200_decisions_show_up_a_timid_bot(cli):
    status, out, _ = cli("grade casino --decisions 200 --seed 1 --agent", f"{__name__}:Timid")
    assert status == 0
    assert "It plays worse than basic." in out
    rows = [line.split() for line in out.splitlines() if " hard 16 v 8 " in line]
    assert [row[1] for row in rows] == ["3"]  # one row, with a count
    replay = next(line for line in out.splitlines() if "pitboss play" in line)
    status, played, _ = cli(shlex.join(words_of(replay)[2:]))
    assert status == 0
    assert "K Spades, 3 Hearts = 13: hit, stand or double?\nPlayer 1 → Table  stand" in played


@pytest.mark.parametrize("chance", [0.002, 0.02, 0.3])
def test_the_interval_holds_rare_and_lopsided_costs(chance):
    rng, held = random.Random(1), 0
    for _ in range(300):
        tally = CostTally()
        for _ in range(150):
            tally.start_shoe()
            tally.add(rng.expovariate(1 / 0.3) * (rng.random() < chance))
            tally.end_round()
        held += tally.estimate().low <= 0.3 * chance <= tally.estimate().high
    assert held >= 280


@pytest.mark.parametrize("counting", [False, True])
def test_concurrency_overlaps_and_changes_nothing(counting, anyio_backend):
    def run(concurrency):
        bot, calls = dawdler()
        settings = {"penetration": 0.2} if counting else {}
        result = grade(
            "casino", agent=bot, rules=SMALL, decisions=60, seed=3, concurrency=concurrency,
            counting=counting, backend=anyio_backend, **settings,
        )  # fmt: skip
        assert 60 <= result.decisions <= 66
        return result.to_dict() | {"agent": None}, calls["most"]

    (alone, one), (together, many) = run(1), run(8)
    assert alone == together
    assert (one, many >= 3) == (1, True)


class Wild(Agent):
    """Makes its rounds as long as it can, and so the long ones are those that are still open."""

    async def decide(self, turn):
        await anyio.lowlevel.checkpoint()
        return next(action for action in ("split", "hit", "stand") if action in turn.legal)

    async def insure(self, request):
        return True


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 6))]
)
def test_long_rounds_do_not_overspend(seed):
    made = [
        grade("casino", agent=Wild, decisions=200, seed=seed, concurrency=at_once).decisions
        for at_once in (64, 1)
    ]
    assert 200 <= made[0] == made[1] <= 220


def test_a_file_that_fails_stops_the_run_and_keeps_the_grade(tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()

    def vandal(spot):
        shutil.rmtree(folder, ignore_errors=True)
        return "stand"

    with pytest.raises(RunError, match="Cannot write the saved game") as failure:
        grade("duel", agent=vandal, seed=1, save=folder / "run.jsonl")
    assert failure.value.partial.decisions == 1


def test_a_budget_of_one_plays_one_round():
    bot, calls = dawdler()
    result = grade("duel", agent=bot, decisions=1, concurrency=50, seed=1)
    assert result.rounds == 1
    assert result.decisions == calls["made"]


@pytest.mark.parametrize("concurrency", [1, 5])
def test_a_failed_run_is_saved_and_graded(tmp_path, concurrency):
    bot, _ = dawdler(fails_at=40)
    file = tmp_path / "run.jsonl"
    with pytest.raises(AgentError, match="out of credit") as failure:
        grade("casino", agent=bot, rules=SMALL, seed=1, save=file, concurrency=concurrency)
    partial_grade, again = failure.value.partial, grade(file)
    assert not partial_grade.complete
    assert "--rounds 1 " in str(failure.value)
    assert partial_grade.decisions >= 40 - 3 * concurrency + 2
    for name in ("decisions", "rounds", "cost", "costliest", "habits", "agent", "seed"):
        assert getattr(again, name) == getattr(partial_grade, name)
    with pytest.raises(InputError, match="paid for"):
        grade("casino", save=file)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("showdown --dealer chase", "no dealer"),
        ("casnio", "showdown, duel, casino or a saved game"),
        ("casino --rounds 5 --decisions 5", "one or the other"),
        ("casino --penetration 0.5", "without --counting"),
        ("casino --seat 2", "--seat does not apply"),
        ("casino --agent human", "--coach"),
        ("duel --dealer random", "dealer random"),
        ("casino --save run.txt", ".jsonl"),
        ("game.jsonl --seed 1", "--seed does not apply to a saved game"),
        ("no-such.jsonl", "No such file"),
    ],
)
def test_bad_options(cli, line, said):
    status, _, err = cli(f"grade {line}")
    assert status == 2
    assert said in err


def test_the_chat_example(cli, monkeypatch):
    asked = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.headers["Authorization"], body["model"]))
            reply = {"choices": [{"message": {"content": "I could hit, but no. **Stand**."}}]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
        for name, value in {"URL": url, "MODEL": "tiny", "KEY": "k"}.items():
            monkeypatch.setenv(f"CHAT_{name}", value)
        monkeypatch.setenv("no_proxy", "*")
        line = "grade duel --decisions 30 --concurrency 4 --seed 1 --format json --agent"
        status, out, err = cli(line, ROOT / "examples" / "chat_bot.py")
        server.shutdown()
    assert status == 0, err
    assert asked == [("Bearer k", "tiny")] * 30
    assert {mistake["played"] for mistake in json.loads(out)["costliest"]} == {"stand"}
