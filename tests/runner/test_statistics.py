import math
import statistics

import pytest

from pitboss import Estimate, compare, odds, play, simulate
from pitboss.runner.simulation.estimates import student_t
from tests.support import REFERENCE, agrees

# The compiled engine gives the agent table's results exactly, so it plays the long runs.
SIZES = [("agents", 8_000), ("compiled", 5_000_000)]


@pytest.mark.parametrize(("engine", "rounds"), SIZES)
@pytest.mark.parametrize(("players", "truth"), REFERENCE["showdown"]["players"].items())
@pytest.mark.long
def test_showdown_agrees_with_the_reference(players, truth, engine, rounds):
    run = simulate("showdown", players=players, rounds=rounds, seed=1, engine=engine, workers=1)
    for seat, win, push in zip(run.seats, truth["win"], truth["push"], strict=True):
        assert agrees(seat.win_rate, win, 1e-4)
        assert agrees(seat.push_rate, push, 1e-4)


@pytest.mark.parametrize(("engine", "rounds"), SIZES)
@pytest.mark.parametrize("dealer", ["chase", "chase-ties"])
@pytest.mark.long
def test_duel_agrees_with_the_reference(dealer, engine, rounds):
    truth = REFERENCE["duel_whole_shoe"][dealer]
    run = simulate("duel", dealer=dealer, rounds=rounds, seed=1, engine=engine, workers=1)
    assert agrees(run.seats[0].win_rate, truth["win"], 1e-4)
    assert agrees(run.seats[0].push_rate, truth["push"], 1e-4)
    slack = 0.005 + 4 / math.sqrt(run.shoes)
    assert run.rounds / run.shoes == pytest.approx(truth["rounds_per_shoe"], abs=slack)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize("shoes", [5, 40])
@pytest.mark.long
def test_intervals_cover_the_truth_95_times_in_100(shoes):
    rivals = {"agents": ["stand-on:16", "stand-on:17"], "engine": "compiled", "workers": 1}
    first, second = compare("duel", **rivals, rounds=1e7, seed=10**6).agents
    runs = [compare("duel", **rivals, tables=1, shoes=shoes, seed=s).agents for s in range(400)]
    for name, rival, truth in (
        ("ev", 0, first.ev),
        ("win_rate", 0, first.win_rate),
        ("difference", 1, second.difference),
    ):
        hits = sum(covers(getattr(run[rival], name), truth.value) for run in runs)
        assert 0.92 <= hits / len(runs) <= 0.98


def test_the_interval_is_the_ratio_estimators_over_shoes():
    table = {"agents": ["hilo"], "seed": 3}
    shoes = [play("casino", **table, shoe=shoe).rounds for shoe in range(1, 7)]
    nets = [[float(ended.seats[0].net) for ended in shoe] for shoe in shoes]
    flat = [net for shoe in nets for net in shoe]
    ev = statistics.mean(flat)
    spread = statistics.stdev(sum(shoe) - ev * len(shoe) for shoe in nets)
    (seat,) = simulate("casino", **table, tables=1, shoes=6).seats
    assert seat.ev.margin == pytest.approx(2.5706 * spread * math.sqrt(6) / len(flat), rel=1e-3)
    assert seat.sd == pytest.approx(statistics.stdev(flat))
    assert seat.edge.value == pytest.approx(
        sum(flat) / sum(r.seats[0].bet for s in shoes for r in s)
    )


@pytest.mark.parametrize(("freedom", "value"), [(1, 12.706), (5, 2.571), (30, 2.042), (999, 1.962)])
def test_students_t(freedom, value):
    assert student_t(freedom) == pytest.approx(value, abs=1e-3)


def test_one_shoe_gives_no_interval():
    (seat,) = simulate("duel", tables=1, shoes=1, seed=1).seats
    assert (seat.ev.low, seat.win_rate.high) == (None, None)


def test_a_seat_that_has_not_won_yet_is_not_sure_to_lose():
    assert simulate("showdown", rounds=4, seed=2).seats[2].ev == Estimate(0)


@pytest.mark.parametrize(("game", "bot"), [("duel", "random"), ("casino", "hilo")])
def test_a_bot_against_itself_differs_by_exactly_zero(game, bot):
    first, second = compare(game, agents=[bot, bot], rounds=500, seed=1).agents
    assert (first.difference, second.difference) == (None, Estimate(0))


@pytest.mark.long
def test_pairing_more_than_halves_the_interval():
    rivals, size = ["stand-on:16", "stand-on:17"], {"rounds": 10_000, "workers": 1}
    paired = compare("duel", agents=rivals, seed=1, **size).agents[1].difference
    apart = [simulate("duel", agents=[bot], seed=2, **size).seats[0].ev.margin for bot in rivals]
    assert paired.margin < 0.5 * math.hypot(*apart)


def test_a_counter_wins_and_gets_its_figures():
    run = simulate("casino", agents=["hilo"], bankroll=400, rounds=1e7, seed=1, engine="compiled")
    (seat,) = run.seats
    ev, variance = seat.ev.value, seat.sd**2
    assert seat.ev.low > 0
    assert seat.edge.value == pytest.approx(ev / seat.average_bet)
    assert (seat.n0, seat.score) == pytest.approx((variance / ev**2, 1e6 * ev**2 / variance))
    assert seat.risk_of_ruin == pytest.approx(math.exp(-2 * 400 * ev / variance))
    edges = {at.true_count: at.edge for at in seat.true_counts}
    assert edges[-3].high < 0 < edges[3].low
    assert sum(at.rounds for at in seat.true_counts) == run.rounds


def test_a_losing_game_has_no_n0():
    (seat,) = simulate("casino", agents=["stand-on:20"], bankroll=9, rounds=900, seed=1).seats
    assert (seat.n0, seat.score, seat.risk_of_ruin) == (None, None, 1)


@pytest.mark.long
def test_a_fresh_shoe_every_round_agrees_with_the_odds():
    (seat,) = simulate("casino", penetration=0, rounds=2e7, seed=1, engine="compiled").seats
    assert agrees(seat.ev, odds("casino", agent="basic").ev)
