"""`--within` plays until the intervals are narrow enough, and hardly longer."""

import asyncio
import json
import re
from functools import partial

import pytest

from pitboss import Agent, AgentError, CardCounter, InputError, compare, play, simulate
from pitboss.runner.caller import Caller
from pitboss.runner.cli.progress import Bar
from pitboss.runner.output.screen import Screen
from pitboss.runner.simulation import within
from pitboss.runner.simulation.compiled import engine
from pitboss.runner.simulation.parallel import processes
from pitboss.runner.simulation.parallel.packing import NeedsThisProcess
from tests.support import needs_trio

FAST = {"engine": "compiled", "seed": 1}
RIVALS = ["stand-on:16", "stand-on:17", "stand-on:12"]


@pytest.fixture
def early_look(monkeypatch):
    """The agent table would take seconds to reach the real first look."""
    monkeypatch.setattr(within, "FIRST_LOOK", 300)


def figures(report):
    return report.to_dict() | {"seconds": 0, "engine": ""}


def test_the_first_look_is_at_the_usual_run():
    assert figures(simulate("duel", within=0.5, **FAST)) == figures(simulate("duel", **FAST))


@pytest.mark.parametrize(("given", "margin"), [("0.1%", 0.001), ("0,2 %", 0.002), ("2.5", 2.5)])
def test_the_margin_is_a_number_or_a_percentage(given, margin):
    assert within.read_within(given, None, None, None) == within.Within(margin, 10**9)


def test_it_adds_tables_of_the_same_length_until_every_seat_is_sharp():
    table = {"agents": ["basic", "hilo:1,2"], **FAST}
    report = simulate("casino", within=0.003, **table)
    flat, counter = (seat.ev.margin for seat in report.seats)
    assert flat < counter <= 0.003 < counter * 1.05
    assert (report.complete, report.notes) == (True, [])
    fixed = simulate("casino", tables=report.tables, rounds=500 * report.tables, **table)
    assert figures(report) == figures(fixed)


def test_with_luck_removed_it_goes_by_the_adjusted_figure():
    (seat,) = simulate("casino", within="0.03%", remove_luck=True, **FAST).seats
    assert 0.00028 < seat.adjusted_ev.margin <= 0.0003 < seat.ev.margin


@pytest.mark.parametrize("figure", ["difference", "adjusted_difference"])
def test_compare_goes_by_each_difference(figure):
    report = compare("duel", agents=RIVALS, within=0.001, remove_luck="adj" in figure, **FAST)
    assert 0.00095 < max(getattr(it, figure).margin for it in report.agents[1:]) <= 0.001


def test_a_run_that_reaches_its_most_rounds_says_so(cli):
    status, out, err = cli(
        "simulate duel --within 0.1% --rounds 2e5 --engine compiled --seed 1 --format json"
    )
    report = json.loads(out)
    assert (status, report["complete"], report["error"]) == (0, True, None)
    assert 200_000 <= report["rounds"] < 201_000
    assert report["notes"] == [err.strip()]
    assert re.search(r"--rounds 200,000, .* ±0\.004\d*\. .* about 3,[23]00,000 rounds", err)
    assert "more than" in simulate("duel", within=1e-300, rounds=6e4, **FAST).notes[0]


def test_a_run_too_short_for_a_look_says_so():
    report = simulate("duel", within=0.9, rounds=2000, **FAST)
    assert report.seats == simulate("duel", rounds=2000, **FAST).seats
    assert "before --within takes its first look" in report.notes[0]


def test_a_figure_with_no_interval_is_not_waited_for():
    twins = {"a": "stand-on:16", "b": "stand-on:16"}
    alone = compare("duel", agents=twins, within=1e-6, **FAST)
    beside = compare("duel", agents=twins | {"c": "stand-on:17"}, within=0.002, **FAST)
    assert alone.tables == 100
    assert beside.agents[2].difference.margin <= 0.002
    for report in (alone, beside):
        assert any("no interval for the difference between b and a" in it for it in report.notes)
    idle = simulate("casino", agents=["hilo:0"], within=0.01, **FAST)
    assert "no interval for the ev of seat 1" in idle.notes[0]


@pytest.mark.usefixtures("early_look")
@needs_trio
def test_a_seed_gives_one_result_wherever_it_is_played(monkeypatch):
    run = partial(simulate, "duel", within=0.05, seed=3)
    here = run(workers=1)
    assert here.rounds > 3 * 300
    for place in ({"workers": 2}, {"engine": "compiled"}, {"workers": 1, "backend": "trio"}):
        assert figures(run(**place)) == figures(here)

    def give_up_late(job, _workers, board):
        processes.AgentEngine(job, partial(board.post, 1)).play()
        assert board.next_job()
        raise NeedsThisProcess("of this test")

    monkeypatch.setattr(processes, "play_in_processes", give_up_late)
    assert run(workers=2).seats == here.seats


@pytest.mark.usefixtures("early_look")
def test_both_engines_take_the_wider_interval_for_a_class_with_code_of_its_own(monkeypatch):
    class Ramped(CardCounter):
        def __init__(self):
            super().__init__()
            self.ramp = (1, 2)

    monkeypatch.setattr(engine, "_HANDS_A_CALL", 0)  # so that a table may take several calls
    run = partial(simulate, "casino", agents=[Ramped], seed=1, remove_luck=True)
    for size in ({"within": 0.008}, {"tables": 4, "shoes": 3}):
        assert figures(run(**size, engine="compiled")) == figures(run(**size))


@pytest.mark.long
@pytest.mark.usefixtures("early_look")
def test_a_bot_that_is_edited_in_mid_run_stays_the_one_that_began_it(bot_folder):
    (file := bot_folder / "mine.py").write_text("def bot(spot):\n    return 'stand'\n")
    caller = Caller(progress=lambda *_: file.write_text("def bot(spot):\n    return 'hit'\n"))
    options = {"within": 0.05, "seed": 3, "workers": 2}
    edited = caller.call(simulate, "duel", agents={"mine": file}, **options)
    assert edited.rounds > 600
    same = simulate("duel", agents={"mine": "stand-on:0"}, engine="compiled", **options)
    assert figures(edited) == figures(same)


@pytest.mark.long
@pytest.mark.usefixtures("early_look")
def test_a_worker_that_waits_for_the_others_is_not_late_and_heeds_a_failure(bot_folder):
    (bot_folder / "slow.py").write_text(
        "import anyio, os, pitboss\n"
        "class Slow(pitboss.Agent):\n"
        "    asked = 0\n"
        "    async def decide(self, turn):\n"
        "        with open('players', 'a') as file:\n"
        "            print(os.getpid(), file=file)\n"
        "        with open('players') as file:\n"
        "            if int(file.readline()) == os.getpid():  # so just one worker is slow\n"
        "                Slow.asked += 1\n"
        "                await anyio.sleep(0.02)\n"
        "        return 'stand' if Slow.asked < 300 else 'fold'\n"
    )
    with pytest.raises(AgentError, match='answered "fold"') as failure:
        simulate(
            "duel", agents=["slow.py"], within=0.01, seed=1, workers=2, concurrency=2, timeout=1
        )
    assert failure.value.partial.rounds > 600


@pytest.mark.usefixtures("early_look")
def test_a_growing_run_keeps_one_event_loop_and_its_rounds_before_a_failure():
    loops = []

    class FailsLate(Agent):
        async def decide(self, turn):
            loops.append(asyncio.get_running_loop())
            return "stand" if len(loops) < 1500 else "fold"

    with pytest.raises(AgentError) as failure:
        simulate("duel", agents=[FailsLate], within=0.001, seed=1)
    assert len(set(loops)) == 1
    assert 1499 <= failure.value.partial.rounds < 1700  # a hand of 21 is asked nothing


def test_any_table_of_a_growing_run_can_be_played_again():
    assert play("showdown", seed=1, table=2_000_000).rounds


def test_the_progress_bar_shows_the_expected_end(monkeypatch, capsys):
    news = []
    caller = Caller(progress=lambda *it: news.append(it))
    report = caller.call(simulate, "duel", within=0.001, workers=1, **FAST)
    assert len(news) > 3
    assert all(0.85 < rounds / done / report.rounds < 1.15 for rounds, done in news)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    bar = Bar(Screen(), shows_end=True)
    with bar.until_done_or_debugged():
        bar.update(54_321, 0.02)
    assert "54,321 of about 2,700,000 rounds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"shoes": 5}, "--shoes does not apply beside --within"),
        ({"tables": 5}, "--tables does not apply beside --within"),
        ({"seed": 1, "table": 5}, "--within does not apply to the single shoe"),
        ({"rounds": 0}, "--rounds must be"),
        *(
            ({"within": bad}, "--within must be")
            for bad in (0, "0%", -1, "nan", "%", True, "1e-999")
        ),
    ],
)
def test_bad_input_is_refused(options, refusal):
    with pytest.raises(InputError, match=refusal):
        compare("duel", agents=RIVALS, **{"within": 0.01} | options)


@pytest.mark.long
@pytest.mark.parametrize(
    ("agent", "wanted", "remove_luck"),
    [("basic", 0.005, False), ("hilo", 0.012, False), ("hilo", 0.002, True)],
)
def test_the_last_interval_holds_the_truth_and_comes_in_time(agent, wanted, remove_luck):
    def run(**options):
        place = {"engine": "compiled", "workers": 1}
        report = simulate("casino", agents=[agent], remove_luck=remove_luck, **place, **options)
        return report.rounds, report.seats[0].adjusted_ev or report.seats[0].ev

    rounds, truth = run(rounds=4e7, seed=0)
    needed = rounds * (truth.margin / wanted) ** 2
    runs = [run(within=wanted, seed=seed) for seed in range(1, 401)]
    held = sum(it.low <= truth.value <= it.high for _, it in runs) / len(runs)
    longest = max(played for played, _ in runs) / needed
    print(f"{needed:,.0f} rounds needed, {held:.1%} held, at most {longest:.2f} times as many")
    assert needed > 100_000
    assert held >= 0.93
    assert longest <= 1.3
