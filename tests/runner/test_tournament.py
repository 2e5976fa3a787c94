"""Whole tournaments. Their fairness is tested in test_ranking.py."""

import json
import os
from os.path import normpath
from pathlib import Path

import pytest

from pitboss import AgentError, InputError, simulate, tournament
from pitboss.runner.bots.programs.command import exec_spec
from pitboss.runner.bots.programs.process import BotProcess
from pitboss.runner.caller import Caller
from pitboss.runner.contest import dealing
from pitboss.runner.contest.entrants import MAX_ENTRANTS
from pitboss.runner.contest.schedule import HEAT
from tests.runner.contests import scores
from tests.runner.programs import program, runnable, running
from tests.support import DATA, IS_WINE, ROOT, needs_trio

pytestmark = pytest.mark.usefixtures("bot_folder")
HONEST = ["stand-on:13", "stand-on:17", "random"]
STRATEGY = (
    "import os, time\ndef bot(spot):\n    {}\n    return 'hit' if spot.total < 17 else 'stand'"
)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.long
def test_the_examples_meet_and_are_drawn(cli):
    folder = ROOT / "examples" / "contest"
    status, out, _ = cli(
        "tournament showdown --rounds 100 --seed 1 --format json --plot a.png", folder
    )
    result = json.loads(out)
    standings = result["standings"]
    assert (status, result["complete"], result["disqualified"]) == (0, True, [])
    assert [standing["rounds"] for standing in standings] == [102] * 5
    assert {*standings[0]} == {"rank", "worst_rank", "agent", "rounds", "score", "tied_with"}
    shares = [standing["score"]["value"] for standing in standings]
    assert shares == sorted(shares, reverse=True)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("game", "limits"), [("duel", None), ("casino", "1-100")])
def test_a_score_is_the_adjusted_ev_of_simulate(game, limits):
    options = {"rounds": 300, "seed": 1}
    result = tournament(game, ["stand-on:15", "random"], **options)
    for agent, score in scores(result).items():
        alone = simulate(game, agents=[agent], remove_luck=True, limits=limits, **options)
        assert score == alone.seats[0].adjusted_ev


def test_a_folder_enters_each_kind_of_file():
    write("class/[red] dana's.py", STRATEGY.format("import _helper"))
    write("class/chart.csv", (DATA / "charts" / "basic-s17.csv").read_text())
    write("class/count.toml", "bets = { 0 = 0, 2 = 500 }")
    run_me = runnable("class/run me", (ROOT / "examples/exec/bot.py").read_text())
    for name in ("_helper.py", ".hidden.py", "README.md", "bot.js", "old/mine.doc"):
        write(f"class/{name}", "")
    result = tournament(
        "casino", ["class", "stand-on:17", "basic", "hilo:0=1,2=100"], rounds=100, seed=1
    )
    score = scores(result)
    assert (len(score), result.disqualified) == (7, [])
    assert exec_spec(run_me) in score
    assert score[normpath("class/[red] dana's.py")] == score["stand-on:17"]
    assert score[normpath("class/chart.csv")] == score["basic"]
    assert score[normpath("class/count.toml")] == score["hilo:0=1,2=100"]
    *passed_over, held = [note.partition(":")[0] for note in result.notes]
    assert held.endswith(f"bets of class{os.sep}count.toml from 0, 500 to 1, 100.")
    assert passed_over == [
        f"Passed over class{os.sep}{name}" for name in ("README.md", "bot.js", "old")
    ]


def test_each_kind_of_failure_is_put_out_with_its_reason():
    faults = {
        write("load.py", "def bot(:"): "failed to load",
        write("crash.py", STRATEGY.format("1 / 0")): "ZeroDivisionError",
        write("exit.py", STRATEGY.format("os._exit(0)")): "exited with status 0",
        write("spin.py", STRATEGY.format("while True: pass")): "gave no answer for 0.3 s",
        write("sleep.py", STRATEGY.format("time.sleep(600)")): "gave no answer for 0.3 s",
        write("illegal.py", STRATEGY.format("return 'split'")): "split",
        "exec:no-such-bot": "could not be started",
    }
    options = {"rounds": 60, "seed": 1, "timeout": 0.3}
    result = tournament("showdown", [*faults, *HONEST], **options)
    assert [out.agent for out in result.disqualified] == sorted(faults)
    for out in result.disqualified:
        assert faults[out.agent] in out.reason
    assert result.standings == tournament("showdown", HONEST, **options).standings


@pytest.mark.parametrize(
    ("game", "honest", "backend"),
    [
        pytest.param("duel", 2, "trio", marks=needs_trio),
        pytest.param("showdown", 3, "asyncio", marks=pytest.mark.long),
        pytest.param("showdown", 2, "trio", marks=[pytest.mark.long, needs_trio]),
    ],
)
def test_a_late_failure_leaves_no_trace_and_replays(cli, game, honest, backend):
    # It remembers earlier tables, so it would show any game that was played and then dropped.
    others = [program("moody", total="15 + turns % 3"), *HONEST[: honest - 1]]
    late = program("late", turn="if turns == 250: sys.exit('worn out')")
    options = {"rounds": 330, "seed": 1, "backend": backend}
    result = tournament(game, [late, *others], **options)
    (out,) = result.disqualified
    assert result.standings == tournament(game, others, **options).standings
    assert "worn out" in cli(out.replay.removeprefix("pitboss")).out
    assert not running()


def test_the_report_says_who_is_tied_and_who_is_out(cli):
    write("crash.py", STRATEGY.format("1 / 0"))
    status, out, _ = cli(
        "tournament duel stand-on:15 stand-on:15 stand-on:21 crash.py --rounds 500"
    )
    assert status == 0
    ranks = [line.split()[0] for line in out.splitlines() if "  stand-on:" in line]
    assert ranks == ["1\N{EN DASH}2", "1\N{EN DASH}2", "3"]
    assert "Disqualified:\n  crash.py raised ZeroDivisionError" in out
    replay = cli(out.splitlines()[-1].strip().removeprefix("pitboss"))
    assert replay.status == 1
    assert "ZeroDivisionError" in replay.err


def test_too_few_left_is_a_failure_with_the_reasons(cli):
    status, out, err = cli("tournament showdown random exec:no-such-bot --format json")
    result = json.loads(out)
    assert (status, result["standings"], len(result["disqualified"])) == (1, [], 1)
    assert "Too few entrants" in err
    with pytest.raises(AgentError, match="Too few") as failure:
        tournament("duel", ["exec:no-such-bot"])
    assert failure.value.partial.disqualified[0].agent == "exec:no-such-bot"


def test_a_failing_dealer_disqualifies_nobody():
    with pytest.raises(AgentError, match="The dealer") as failure:
        tournament("duel", HONEST, dealer=program(turn="sys.exit(1)"), seed=1)
    assert failure.value.partial.disqualified == []


@pytest.mark.long
def test_a_slow_neighbour_costs_nobody_else_their_time():
    slow = [program(name, turn="time.sleep(0.3 * (turns == 1))") for name in "abc"]
    result = tournament("showdown", [*slow, program("d")], players=4, rounds=4, timeout=0.7, seed=1)
    assert (len(result.standings), result.disqualified) == (4, [])


SPY = """
import gc, os, sys
from pitboss import Agent

open("imported", "a").write(f"{os.getpid()} ")

class Spy(Agent):
    async def decide(self, turn):
        things = gc.get_objects()
        assert not {"Shoe", "TableConfig", "Coordinator"} & {type(it).__name__ for it in things}
        texts = [it for it in gc.get_referents(*things) if isinstance(it, int | str | bytes)]
        print(*texts, sys.orig_argv, os.environ, file=open("found", "w", errors="replace"))
        return "stand"
"""


def test_an_entrant_finds_no_shoe_and_no_seed_in_its_process():
    seed = 987654321987
    result = tournament("showdown", [write("spy.py", SPY), "random"], rounds=1, seed=seed)
    assert result.disqualified == []
    assert str(seed) not in Path("found").read_text(errors="replace")
    assert str(os.getpid()) not in Path("imported").read_text().split()


def test_an_object_enters_with_a_fresh_agent_for_each_table():
    from pitboss import Agent, ShoeStarted

    home = os.getpid()

    class Fresh(Agent):
        shoes = 0

        async def observe(self, message):
            self.shoes += isinstance(message, ShoeStarted)

        async def decide(self, turn):
            print("a note")
            assert (self.shoes, os.getpid() == home) == (1, False)
            return "hit" if turn.hand.total < 17 else "stand"

    score = scores(tournament("duel", [Fresh, "stand-on:17"], rounds=30, seed=1))
    assert score["Fresh"] == score["stand-on:17"]


@pytest.mark.parametrize("game", ["showdown", "duel"])
@pytest.mark.long
def test_workers_and_order_change_nothing(game):
    backend = "asyncio" if IS_WINE else "trio"
    entries = [program("moody", total="15 + turns % 3"), *HONEST, "stand-on:15", "random"]
    one = tournament(game, entries, rounds=90, seed=1, workers=1)
    assert one == tournament(game, entries[::-1], rounds=90, seed=1, workers=5, backend=backend)
    assert scores(one) != scores(tournament(game, entries, rounds=90, seed=2))


@pytest.mark.parametrize(("game", "most"), [("showdown", HEAT), ("duel", 3)])
@pytest.mark.long
def test_a_large_field_runs_a_bounded_number_of_processes(monkeypatch, game, most):
    start, at_once = BotProcess.start, []

    def counted(*arguments):
        process = start(*arguments)
        at_once.append(len(running()))
        return process

    monkeypatch.setattr(BotProcess, "start", counted)
    result = tournament(game, [program()] * 13, rounds=3, workers=3, seed=1)
    assert len(result.standings) == 13
    assert 0 < max(at_once) <= most


def test_the_standings_are_told_as_they_grow(monkeypatch):
    monkeypatch.setattr(dealing, "POST_SECONDS", 0)
    news = []
    caller = Caller(standings=lambda result, done: news.append((done, result)))
    final = caller.call(tournament, "duel", [program()], timeout=0.5, seed=1, rounds=1000)
    assert [done for done, _ in news] == sorted(done for done, _ in news)
    assert (final.complete, {result.complete for _, result in news}) == (True, {False})


@pytest.mark.parametrize(
    ("entries", "options", "words"),
    [
        (["random"] * (MAX_ENTRANTS + 1), {}, "at most 200"),
        (["random"], {}, "needs 2 entrants"),
        (HONEST, {"players": 4}, "needs 4 entrants"),
        (["random", "missing.py"], {}, "no file missing.py"),
        (["random", "human"], {}, "human"),
        (["random", "basic"], {}, "casino"),
        (HONEST, {"plot": "ranks.doc"}, "(?i)png"),
    ],
)
def test_the_organisers_mistakes_are_refused_at_once(entries, options, words):
    with pytest.raises(InputError, match=words):
        tournament("showdown", entries, **options)
