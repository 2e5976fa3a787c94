"""`bets`. benchmarks/counting.py has the long checks."""

import json
import math
import re
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitboss import Estimate, bets, simulate
from pitboss.runner.counting import bets as api
from pitboss.runner.counting import trials, trips
from pitboss.runner.counting.betting import best_bets
from pitboss.runner.counting.risk import trip_ruin
from pitboss.runner.simulation.tally import ADJUSTED, SeatTally
from pitboss.table.luck import GRAINS
from pitboss.table.money import CHIPS, Limits

GAME = {"rules": "6D H17 DAS LS", "seed": 1}


@given(st.lists(st.tuples(st.integers(200, 999), st.integers(-30, 40)), min_size=1, max_size=5))
def test_no_rising_bets_have_a_higher_score(rows):
    tally = SeatTally()
    for count, (rounds, won) in enumerate(rows):
        tally.ledgers[ADJUSTED].by_count[count].add_shoe(rounds, won * GRAINS)
        tally.count_squares[count] = rounds * CHIPS**2
    rounds, won = np.transpose(rows)

    def worth(ramp):
        return ramp @ won / math.sqrt(np.square(ramp) @ rounds or 1)

    for allowed in ([2, 3, 4, 5], [0, 2, 3, 4, 5]):
        steps = best_bets(tally, Limits(2, 5), 0 in allowed)
        ramp = [max([steps[0][1], *(b for c, b in steps if c <= at)]) for at in range(len(rows))]
        ramps = list(combinations_with_replacement(allowed, len(rows)))
        assert tuple(ramp) in ramps
        if (best := max(map(worth, ramps))) > 0:
            assert worth(ramp) == pytest.approx(best, rel=1e-5)
        else:
            assert ramp @ won == max(ramps @ won)


@pytest.mark.long
def test_the_best_bets_in_money(tmp_path):
    money = {"unit": 25, "bankroll": 20_000, "per_hour": 80, "hours": 40}
    files = {"save": tmp_path / "best.toml", "plot": tmp_path / "best.svg"}
    best = bets("hilo", spread="1-12", rounds=2e6, **GAME, **money, **files)
    ev, sd, bet = best.ev.value, best.sd, {at.count: at.bet for at in best.counts}
    assert [bet[0], bet[1], bet[2], bet[4]] == [1, 3, pytest.approx(7, abs=1), 12]
    assert best.score.high > 21
    assert sum(at.share * at.bet * at.edge.value for at in best.counts) == pytest.approx(ev)
    squares = sum(at.share * (at.bet * at.sd) ** 2 for at in best.counts)
    assert squares == pytest.approx(sd**2, rel=0.002)
    assert (best.hourly.value, best.hourly_sd) == pytest.approx((2000 * ev, 25 * sd * 80**0.5))
    assert best.risk_of_ruin.value == pytest.approx(math.exp(-1600 * ev / sd**2))
    assert best.trip_ruin == trip_ruin(best.ev, sd, 800, 3200)
    assert math.exp(-2 * best.bankroll_needed.value / 25 * ev / sd**2) == pytest.approx(0.05)
    assert "75th" in files["plot"].read_text()
    assert {"count", "bet", "score_low", "rules", "penetration"} <= best.to_rows()[0].keys()
    again = {"rounds": 2e6, "engine": "compiled", "remove_luck": True}
    assert (
        simulate("casino", agents=[files["save"]], **GAME, **again).seats[0].adjusted_ev == best.ev
    )


def test_both_engines_agree_at_a_full_table_and_no_shoe_is_used_twice(monkeypatch):
    jobs, play = [], trials.Placement.play
    monkeypatch.setattr(trials.Placement, "play", lambda *a: jobs.append(a[1]) or play(*a))
    options = {"spread": (2, 9), "sit_out": True, "players": 3, "rounds": 600, "workers": 1, **GAME}
    slow, fast = (bets("hilo", engine=engine, **options) for engine in ("agents", None))
    assert slow.to_dict() | {"engine": "compiled"} == fast.to_dict()
    assert 0 < fast.played < 1
    assert set(jobs[0].tables).isdisjoint(jobs[1].tables)
    assert [agent.name for agent in jobs[0].config.factories][1:] == ["basic", "basic", "house"]


@pytest.mark.parametrize("engine", ["agents", "compiled"])
def test_a_counter_s_own_bets_are_held_within_the_limits(engine):
    options = {"rounds": 500, "engine": engine, "workers": 1, **GAME}
    held, alike = bets("hilo:0=0,1=50", limits="2-5", **options), bets("hilo:0=2,1=5", **options)
    assert {at.bet for at in held.counts} == {2, 5}
    assert (held.ev, held.sd, held.played) == (alike.ev, alike.sd, 1)


def test_rows_can_be_swept_into_one_table():
    run = simulate("casino", agents=["hilo"], penetration=0.5, rounds=20, **GAME)
    assert run.to_rows()[0].items() >= {"rules": GAME["rules"], "penetration": 0.5}.items()


def test_by_default_it_plays_on_until_score_is_sharp(monkeypatch):
    monkeypatch.setattr(trials, "_COMPILED_ROUNDS", 2_700_000)
    found = bets("hilo:0=0,1=1", **GAME)
    assert 1_000_000 < found.rounds < 2_700_000
    assert found.score.high <= 1.05 * found.score.value
    assert (found.risk_of_ruin, found.trip_ruin, found.notes) == (None, None, [])


def test_one_of_a_thing_is_singular(cli):
    out = cli("bets hilo --rounds 1e5 --seed 1 --bankroll 50 --hours 1 --per-hour 1").out
    assert re.findall(r"in 1 \w+", out) == ["in 1 round", "in 1 round", "in 1 hour"]


def test_without_numba_it_says_what_it_could_not_do(monkeypatch):
    monkeypatch.setattr(api, "can_compile", lambda: False)
    monkeypatch.setattr("pitboss.runner.checks.is_installed", lambda _module: False)
    monkeypatch.setattr(trials, "_AGENT_ROUNDS", 900)
    found = bets("hilo:0=0,2=1", workers=1, **GAME)
    assert found.engine == "agents"
    assert "not yet within" in found.notes[0]
    assert "pip install" in found.notes[0]


@pytest.mark.parametrize("more", ["--spread 1-2", "--spread 1-2 --sit-out --penetration 0", ""])
@pytest.mark.long
def test_a_game_that_cannot_be_beaten_has_no_score(cli, more):
    line = f"bets hilo --rules 1:1 --rounds 1e5 --seed 1 --bankroll 9 --hours 2 {more}"
    report, text = json.loads(cli(f"{line} --format json").out), cli(line).out
    assert (report["score"], report["n0"], report["bankroll_needed"]) == (None, None, None)
    assert "cannot be beaten" in text
    assert "SCORE" not in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("ev", [0.02, -0.02])
def test_the_trip_s_risk_is_that_of_a_random_walk(ev):
    walks = np.random.default_rng(1).normal(ev, 1, (4000, 900)).cumsum(axis=1)
    ruined = (walks.min(axis=1) <= -30).mean()
    assert trip_ruin(Estimate(ev), 1, 30, 900).value == pytest.approx(ruined, abs=0.03)


def test_the_trip_s_risk_holds_at_the_extremes():
    assert trip_ruin(Estimate(0.02), 4, 800, 1e12).value == pytest.approx(math.exp(-2))
    assert trip_ruin(Estimate(-0.02), 1, 1e6, 100).value == 0
    assert trip_ruin(Estimate(-0.02), 1, 1e6, 5e7).value == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sit-out", "--sit-out does not apply without --spread"),
        ("--spread 12-1", "the lower first"),
        ("--spread 0-0", "a bet of 1 or more"),
        ("--spread 1-12 --limits 5-100", "not within the table's --limits"),
        ("--spread 1-12 --limits 1-100 --sit-out", "--sit-out bets 0"),
        ("--unit 0", "--unit must be above 0"),
        ("--save best.txt", "--save must name a .toml file"),
        ("--save nowhere/best.toml", "Cannot write the counter file"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    status, _, err = cli(f"bets hilo {options}")
    assert status == 2
    assert cause in err


TRIP = {"bankroll": 30, "hours": 1, "seed": 1, "rounds": 1e5}


def test_a_short_trip_is_played_out():
    assert bets("hilo", **TRIP).trip_ruin.value == pytest.approx(0.156, abs=0.01)


def test_a_trip_is_ruined_when_its_bankroll_touches_0():
    one_round = bets("hilo:1", **TRIP | {"bankroll": 1, "hours": 0.01}).trip_ruin
    assert one_round.value == pytest.approx(0.478, abs=0.015)  # the share of rounds that are lost


def test_a_trips_risk_that_is_not_sharp_is_not_given(monkeypatch):
    found = bets("hilo", **TRIP | {"bankroll": 600, "hours": 200, "rounds": 2e4})
    assert (found.trip_ruin, "Give more --rounds" in found.notes[0]) == (None, True)
    monkeypatch.setattr(trips, "can_compile", lambda: False)
    found = bets("hilo", **TRIP)
    assert (found.trip_ruin, "needs numba" in found.notes[0]) == (None, True)


@pytest.mark.parametrize("money", ["--unit 25", "--bankroll 20000 --risk 5%"])
def test_limits_that_could_be_money_are_refused(cli, money):
    status, _, err = cli(f"bets hilo --limits 25-500 {money}")
    assert status == 2
    assert "25 to 500 in money, or 25 to 500 units" in err
    assert "--unit 25 --limits 1-20" in err
