import asyncio
import json
import re
import sys
import threading
from functools import cached_property, partial

import anyio
import anyio.to_thread
import pandas
import pytest

import pitboss
from pitboss import Agent, AgentError, CardShown, InputError, RoundEnded, compare, play, simulate
from tests import bots
from tests.support import BOTS, needs_trio, run_program, words_of


@needs_trio
def test_seats_do_not_depend_on_workers_back_end_or_concurrency():
    run = partial(simulate, "casino", agents=["hilo", "random"], seed=5, rounds=600, tables=7)
    first = run(workers=1).seats
    assert run(workers=3).seats == first
    assert run(workers=1, backend="trio", concurrency=2).seats == first


def test_play_goes_to_any_shoe_of_a_simulation():
    report = simulate("duel", agents=["random"], seed=9, tables=2, shoes=2)
    places = [{"table": table, "shoe": shoe} for table in (1, 2) for shoe in (1, 2)]
    rounds = [r for at in places for r in play("duel", agents=["random"], seed=9, **at).rounds]
    assert (report.shoes, report.rounds) == (4, len(rounds))
    assert report.seats[0].net == sum(ended.seats[0].net for ended in rounds)


@pytest.mark.parametrize("game", ["showdown", "duel", "casino"])
def test_a_short_run_plays_about_what_was_asked(game):
    assert 100 <= simulate(game, rounds=100, seed=1).rounds <= 135


def test_waiting_bots_overlap_and_concurrency_is_obeyed():
    waiting, peaks = set(), []

    class Waits(Agent):
        async def decide(self, turn):
            waiting.add(self)
            peaks.append(len(waiting))
            await anyio.sleep(0.02)  # on Windows, asyncio may skip any sleep under 16 ms
            waiting.remove(self)
            return "stand"

    run = partial(simulate, "showdown", agents=[Waits], shoes=1, workers=1, seed=1)
    run(tables=200)
    assert max(peaks) > 100
    peaks.clear()
    run(tables=12, concurrency=3)
    assert max(peaks) == 3


@pytest.mark.parametrize("to_thread", [asyncio.to_thread, anyio.to_thread.run_sync])
def test_bots_that_wait_in_threads_do_not_queue(to_thread):
    everyone = threading.Barrier(60, timeout=20)

    class Blocks(bots.Timid):
        async def observe(self, message):
            if isinstance(message, RoundEnded):
                await to_thread(everyone.wait)

    assert simulate("showdown", agents=[Blocks], tables=60, shoes=1, concurrency=60).rounds == 60


def test_workers_take_bots_with_caches_and_raw_output(capsys):
    class Fussy(bots.Timid):
        @cached_property
        def greeting(self):
            return b"hello\n"

        async def observe(self, message):
            if isinstance(message, RoundEnded):
                sys.stdout.buffer.write(self.greeting)

    simulate("showdown", agents=[Fussy], tables=2, shoes=1, workers=2)
    assert capsys.readouterr().out == "hello\n" * 2


def test_a_round_that_one_rival_abandons_counts_for_none():
    rivals = compare("duel", agents=["stand-on:0", "stand-on:21"], tables=30, shoes=1, seed=1)
    assert rivals.abandoned > 0
    assert [r.wins + r.pushes + r.losses for r in rivals.agents] == [rivals.rounds] * 2


def test_many_tables_refuse_an_instance():
    with pytest.raises(InputError, match="is an instance"):
        simulate("duel", agents=[bots.Timid()])


@pytest.mark.anyio
@pytest.mark.parametrize("workers", [1, 2])
async def test_it_works_where_a_loop_is_running(workers):
    def local(spot):
        return bots.timid(spot)

    report = simulate("duel", agents=[local], rounds=100, seed=1, workers=workers)
    usual = simulate("duel", agents=["stand-on:12"], rounds=100, seed=1)
    assert report.seats[0].net == usual.seats[0].net


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import pitboss\n"
        "class Bot(pitboss.Agent):\n"
        "    async def decide(self, turn): return 'stand'\n"
        "print(pitboss.simulate('duel', agents=[Bot], tables=4, shoes=1, workers=2).shoes)\n"
    )
    assert run_program(sys.executable, tmp_path / "script.py") == (0, "4\n", "")


@pytest.mark.parametrize(
    "line",
    [
        "simulate duel --workers 1",
        "simulate duel --workers 2",
        "simulate casino --engine compiled --rules H17",
        "compare duel --agent stand-on:16 --workers 1",
    ],
)
def test_a_failure_gives_partial_results_and_a_command_that_repeats_it(cli, line):
    bot = f"{BOTS}:raises_on_soft_20"
    status, out, err = cli(f"{line} --seed 1 --format json --agent", bot)
    assert (status, json.loads(out)["complete"]) == (1, False)
    assert 'bots.py", line' in err
    assert re.search(r"(?s)The failing round:.*Table → Player 1 .*= 20: hit", err)
    *_, place, command = err.splitlines()
    again = cli("", *words_of(command)[1:])
    assert again.status == 1
    assert place in again.err


def test_python_gets_the_partial_results():
    with pytest.raises(AgentError) as caught:
        simulate("duel", agents=[bots.raises_on_soft_20], seed=1, workers=2, tables=2)
    assert not caught.value.partial.complete
    assert caught.value.partial.rounds > 0
    assert caught.value.messages[-1].hand.total == 20


def test_json_has_its_fixed_fields(cli):
    report = json.loads(cli("simulate casino --seed 7 --rounds 1,000 --format json").out)
    fixed = "game seed engine complete seconds tables shoes rounds abandoned"
    assert set(fixed.split()) <= set(report)
    (seat,) = report["seats"]
    assert seat["wins"] + seat["pushes"] + seat["losses"] == report["rounds"]
    assert seat["ev"]["value"] == pytest.approx(seat["net"] / report["rounds"])
    assert (seat["seat"], seat["agent"]) == (1, "basic")
    assert {"sd", "winning_totals"} <= set(seat)
    for name in ("win_rate", "ev", "edge"):
        assert seat[name]["low"] < seat[name]["value"] < seat[name]["high"]


@pytest.mark.parametrize(
    ("line", "phrases"),
    [
        ("simulate showdown", ["Outright wins", "Shared wins", "Share of all wins", "█"]),
        ("simulate duel", ["units a round", "Number of games", "Elapsed time"]),
        ("simulate duel --log messages", ["[table 1] Table → all", "[table 2] Player 1 → Table"]),
        ("simulate casino --agent hilo --bankroll 99", ["Edge", "Risk of ruin", "True count"]),
        ("compare duel --agent stand-on:16 --agent stand-on:21", ["stand-on:21 is worse"]),
        ("compare duel --agent stand-on:16 --agent stand-on:15", ["too close", "would settle"]),
    ],
)
def test_text_reports_fit_80_columns(cli, line, phrases):
    status, out, _ = cli(f"{line} --seed 1 --rounds 400")
    assert status == 0
    assert all(phrase in out for phrase in phrases)
    assert all(len(row) <= 80 for row in out.splitlines() if "  " in row and "→" not in row)


def test_rivals_stay_in_step_and_see_every_card():
    def watcher(stand_on, notes):
        class Watcher(Agent):
            cards = ()

            async def observe(self, message):
                if isinstance(message, CardShown):
                    self.cards += (message.card.code,)
                elif isinstance(message, RoundEnded):
                    notes.append(sorted(self.cards))

            async def decide(self, turn):
                return "hit" if turn.hand.total < stand_on else "stand"

        return Watcher

    timid, bold = [], []
    compare("duel", agents=[watcher(12, timid), watcher(19, bold)], seed=1, table=3, shoe=2)
    assert len(timid) > 30
    assert timid == bold


@pytest.mark.parametrize(
    ("make", "column"),
    [
        (lambda: play("duel", seed=1), "outcome"),
        (lambda: simulate("showdown", rounds=50), "ev_low"),
        (lambda: compare("duel", agents=["random", bots.timid], rounds=99), "difference_high"),
        (lambda: pitboss.odds("duel"), "win"),
        (lambda: pitboss.chart("basic"), "hand"),
    ],
)
def test_results_are_tables_and_print_nothing(make, column, capsys):
    result = make()
    frame = pandas.DataFrame(result.to_rows())
    assert column in frame
    assert result._repr_html_().count("<tr>") == len(frame) + 1
    assert capsys.readouterr() == ("", "")
