"""A contest as a teacher holds it: fair to each student."""

import functools
import json
import os
import re
import subprocess
from os.path import normpath
from pathlib import Path

import pytest

from pitboss import Agent, simulate, tournament
from pitboss.runner.bots.programs.command import exec_spec
from tests.runner.bot_folders import write
from tests.runner.contests import agent, function, scores
from tests.runner.programs import program, runnable
from tests.runner.running import APART, press_ctrl_c
from tests.support import (
    COMMAND,
    PATIENCE,
    ROOT,
    not_on_windows,
    run_pitboss,
    run_program,
    wait_until,
    words_of,
)

pytestmark = pytest.mark.usefixtures("bot_folder")


@pytest.mark.parametrize("game", ["duel", "casino"])
@pytest.mark.long
def test_a_function_scores_as_it_would_at_a_live_table(game):
    write({"f.py": function(), "c.py": agent()})
    score = scores(tournament(game, ["f.py", "c.py"], rounds=1500, seed=1))
    alone = simulate(game, agents=["stand-on:17"], rounds=1500, seed=1, remove_luck=True)
    assert score["f.py"] == score["c.py"] == alone.seats[0].adjusted_ev


@pytest.mark.long
def test_functions_meet_as_classes_would():
    def standings(source):
        write(
            {
                "a.py": source,
                "b.py": "def bot(s, r): return 'hit' if s.total < max(r.totals) else 'stick'",
            }
        )
        return tournament(
            "showdown", ["a.py", "b.py", "best", "stand-on:15"], rounds=150, seed=1
        ).standings

    assert standings(function()) == standings(agent())


@pytest.mark.parametrize("game", [pytest.param("showdown", marks=pytest.mark.long), "duel"])
def test_every_question_is_asked_and_a_seed_repeats_a_coin(game):
    coin = "open('asked', 'a').write('?'); return random.choice(['hit', 'stand'])"
    write({"a.py": function(step=coin), "b.py": function(step=coin), "c.py": agent()})
    run = functools.partial(tournament, game, ["a.py", "b.py", "c.py", "best"], rounds=300, seed=1)
    assert run(workers=1) == run(workers=4)
    assert len(Path("asked").read_text()) > 2 * 2 * 300


def test_showdowns_score_has_the_luck_removed():
    result = tournament("showdown", [f"stand-on:{n}" for n in (15, 16, 17, 18)], rounds=900, seed=1)
    plain = simulate("showdown", rounds=900, seed=1).seats[0].ev.margin
    assert all(standing.score.margin < plain / 3 for standing in result.standings)


@pytest.mark.long
def test_each_answer_of_a_batch_has_its_own_time():
    slow = function(
        start="import itertools; n = itertools.count()", step="time.sleep(0.04 * (next(n) < 34))"
    )
    late = function(step="time.sleep(600 * (spot.total == 20 and spot.soft))")
    write({"slow.py": slow, "late.py": late})
    result = tournament("duel", ["slow.py", "late.py"], rounds=2000, seed=1, timeout=0.3)
    (out,) = result.disqualified
    assert (out.agent, out.reason) == (
        "late.py",
        "gave no answer for 0.3 s, its time limit (see --timeout).",
    )
    status, _, err = run_pitboss(*words_of(out.replay)[1:], "--log", "results")
    assert (status, "gave no answer" in err) == (1, True)


@pytest.mark.parametrize("folder", ["class", "."])
def test_an_entrant_cannot_hide_a_module_from_a_rival(folder):
    mean = function("statistics.mean([16, 18])", "import statistics")
    write({f"{folder}/statistics.py": function(), f"{folder}/mean.py": mean})
    line = ("tournament", "duel", folder, "--rounds", 50, "--format", "json")
    result = json.loads(run_pitboss(*line).out)
    assert (len(result["standings"]), result["disqualified"]) == (2, [])


@pytest.mark.long
@not_on_windows("Windows has no ulimit")
def test_a_low_limit_on_open_files_blames_nobody():
    write({f"class/{n}.py": function(12 + n) for n in range(8)})
    limited = ("sh", "-c", 'ulimit -n 64; exec "$@"', "sh", *COMMAND, "tournament")
    status, out, _ = run_program(*limited, "duel", "class", "--rounds", 50, "--format", "json")
    assert (status, len(json.loads(out)["standings"])) == (0, 8)
    status, out, err = run_program(*limited, "showdown", "class")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "limit on open files is 64" in err


@not_on_windows("only POSIX shows that a process was killed")
def test_a_process_that_is_killed_gets_one_fresh_start():
    kill = "os.kill(os.getpid(), 9)"
    once = f"os.path.exists('died') or (os.mkdir('died'), {kill})"
    write({"once.py": function(step=once), "always.py": function(step=kill)})
    result = tournament("duel", ["once.py", "always.py", "stand-on:17"], rounds=100, seed=1)
    assert scores(result)["once.py"] == scores(result)["stand-on:17"]
    assert [out.agent for out in result.disqualified] == ["always.py"]
    assert any("once.py was killed" in note for note in result.notes)


@pytest.mark.long
def test_a_slow_init_has_the_time_of_a_start():
    write({"init.py": agent(start="time.sleep(0.6)"), "slow.py": agent(step="time.sleep(0.6)")})
    result = tournament("duel", ["init.py", "slow.py"], rounds=100, seed=1, timeout=0.2)
    assert [out.agent for out in result.disqualified] == ["slow.py"]


def test_a_subfolder_is_an_entrant_with_its_own_files(cli):
    for name, total in (("ann", 13), ("bo", 17)):
        helper = "LIMIT = lambda: int(open('limit.txt').read())"
        own = function("helpers.LIMIT()", "import helpers")
        write({f"class/{name}/{f}": text for f, text in (("bot.py", own), ("helpers.py", helper))})
        write({f"class/{name}/limit.txt": str(total)})
    runnable("class/cy/bot", f"open('mine')\n{(ROOT / 'examples/exec/bot.py').read_text()}")
    write({"class/cy/mine": "", "class/di/bot.py": function(step="1 / 0")})
    ann, bo, cy, di = (os.path.join("class", name) for name in ("ann", "bo", "cy", "di"))
    result = tournament("duel", ["class", "stand-on:13", "stand-on:17"], rounds=100, seed=1)
    score, (out,) = scores(result), result.disqualified
    assert (score[ann], score[bo]) == (score["stand-on:13"], score["stand-on:17"])
    assert (cy in score, out.agent) == (True, di)
    assert f"--agent hosted:{di}" in out.replay
    assert "ZeroDivisionError" in cli(out.replay.removeprefix("pitboss")).err
    assert f"hosted:{di}" in " ".join(tournament("duel", [di, "random"], rounds=9).notes)


@pytest.mark.parametrize("game", ["duel", "showdown"])
@pytest.mark.long
def test_a_budget_puts_out_those_who_dawdle(game):
    after_qualifying = "time.sleep(0.02 * (time.monotonic() > START + 0.5))"
    start = "START = time.monotonic()"
    write({"quick.py": function(), "class.py": agent()})
    write({"sleeps.py": function(start=start, step=f"{after_qualifying}; time.sleep(0.002)")})
    entries = ["quick.py", "class.py", "sleeps.py", "stand-on:17"]
    entries += [program("spins", turn="sum(range(500_000))")] * (game == "duel")
    result = tournament(game, entries, rounds=600, seed=1, budget=0.7)
    assert {*scores(result)} == {"quick.py", "class.py", "stand-on:17"}
    for out in result.disqualified:
        assert "over 0.7 s" in out.reason
        assert re.fullmatch(r"pitboss tournament .* --budget 0.7.*", out.replay)


@pytest.mark.long
def test_a_budget_is_not_charged_for_the_company_that_a_bot_keeps():
    """Beside a class, a function is asked the slow way, which costs its host far more than this."""
    write({"a.py": function(), "b.py": function()})
    result = tournament("showdown", ["a.py", "b.py", "random"], rounds=3000, seed=1, budget=0.2)
    assert result.disqualified == []


def test_a_rivals_file_hides_no_module_from_a_program():
    start = "import statistics, _helpers; statistics.mean(_helpers.TOTALS)"
    cy = runnable("class/cy", f"{start}\n{(ROOT / 'examples/exec/bot.py').read_text()}")
    write({"class/statistics.py": function(), "class/_helpers.py": "TOTALS = [17]"})
    result = tournament("duel", ["class"], rounds=50, seed=1)
    assert {*scores(result)} == {exec_spec(cy), normpath("class/statistics.py")}


@pytest.mark.long
def test_a_stopped_contest_lists_everyone():
    write({"slow.py": function(step="open('asked', 'a'); time.sleep(5)"), "bad.py": "("})
    line = [*COMMAND, "tournament", "duel", "slow.py", "bad.py", "stand-on:17", "--format=json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **APART) as running:
        wait_until(Path("asked").exists)
        press_ctrl_c(running)
        result = json.loads(running.communicate(timeout=PATIENCE)[0])
    placed = [it["agent"] for it in result["standings"] + result["disqualified"]]
    assert "slow.py" in result["unfinished"]
    assert sorted(placed + result["unfinished"]) == ["bad.py", "slow.py", "stand-on:17"]


def test_any_object_that_workers_take_may_enter():
    @functools.cache
    def limit():
        return 17

    class Lazy(Agent):
        @functools.cached_property
        def total(self):
            return limit()

        async def decide(self, turn):
            return "hit" if turn.hand.total < self.total else "stand"

    entries = [Lazy, lambda spot: "hit" if spot.total < limit() else "stand", "stand-on:17"]
    result = tournament("duel", entries, rounds=50, seed=1)
    assert (len(result.standings), len({*scores(result).values()})) == (3, 1)
    assert not any("not the same" in note for note in result.notes)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
@pytest.mark.parametrize("source", [function, agent])
def test_a_bot_that_forks_answers_once(source):
    write({"forks.py": source(step="import os; os.fork()")})
    result = tournament("duel", ["forks.py", "stand-on:17"], rounds=20, seed=1)
    assert scores(result)["forks.py"] == scores(result)["stand-on:17"]


def test_a_bot_that_writes_into_its_hosts_pipe_is_put_out():
    line = b'{"number": 0, "value": []}\n'
    write({"meddles.py": function(step=f"os.write(4, {line!r})")})
    (out,) = tournament("duel", ["meddles.py", "random"], rounds=20, seed=1).disqualified
    assert "wrote into the pipe" in out.reason


FAILS_LATE = """
import pitboss
class Late(pitboss.Game):
    {facts}
    rounds = 0
    def play(self):
        Late.rounds += 1
        assert Late.rounds < 1500
        self.deal(1)
        yield from self.ask(1)
        return {result}
"""


@pytest.mark.parametrize(
    ("facts", "result"), [("default_dealer = 'stand-on:17'", "{1: 1}"), ("", "[1]")]
)
def test_a_games_error_leaves_the_standings_so_far(cli, facts, result):
    write({"late.py": FAILS_LATE.format(facts=facts, result=result)})
    line = "tournament late.py stand-on:12 stand-on:17 --rounds 3000 --workers 1 --report site"
    status, out, err = cli(f"{line} --format json")
    partial = json.loads(out)
    assert (status, partial["complete"], partial["disqualified"]) == (2, False, [])
    assert partial["standings"][0]["rounds"] > 100
    assert partial["error"].splitlines()[0] in err
    assert "Partial results" in Path("site/index.html").read_text()
