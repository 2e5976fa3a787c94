"""Intervals and verdicts keep their promise for learners, many rivals and steady gaps."""

import statistics

import pytest

from pitboss import Estimate, Game, compare, play, simulate, tournament
from pitboss.runner.simulation.estimates import student_t
from tests.support import DATA

BANDIT = DATA / "bots" / "bandit.py"


class StandToWin(Game):
    default_dealer = "stand-on:17"

    def play(self):
        self.deal(1)
        return {1: 1 if (yield from self.ask(1)) == "stand" else -1}


def test_a_learners_interval_is_that_over_its_tables():
    run = {"agents": [BANDIT], "seed": 3}
    tables = []
    for table in range(1, 5):
        rounds = play("duel", **run, table=table, rounds=400).rounds
        ends = [place for place, ended in enumerate(rounds) if ended.round == 1]
        tables.append([float(ended.seats[0].net) for ended in rounds[: ends[4]]])
    mean = sum(map(sum, tables)) / sum(map(len, tables))
    errors = [(sum(nets) - mean * len(nets)) / statistics.mean(map(len, tables)) for nets in tables]
    margin = student_t(3) * statistics.stdev(errors) / 2
    for workers in (1, 2):
        ev = simulate("duel", **run, tables=4, shoes=4, workers=workers).seats[0].ev
        assert (ev.value, ev.margin) == pytest.approx((mean, margin))


@pytest.mark.long
def test_a_learners_intervals_hold_the_truth():
    runs = [
        simulate("duel", agents=[BANDIT], tables=10, shoes=10, remove_luck=True, seed=seed)
        for seed in range(100)
    ]
    found = [run.seats[0].adjusted_ev for run in runs]
    truth = statistics.mean(ev.value for ev in found)
    assert sum(ev.low <= truth <= ev.high for ev in found) >= 90


def test_rivals_share_the_risk(cli):
    run = {"game": "duel", "seed": 1, "tables": 40, "shoes": 1, "engine": "compiled"}
    rivals = ["stand-on:16", "stand-on:12"]
    two = compare(**run, agents=rivals).agents[1].difference
    six = compare(**run, agents=rivals + rivals[1:] * 4).agents[1].difference
    assert six.margin / two.margin == pytest.approx(2.708 / 2.023, abs=0.001)  # t at 1% and at 5%
    out = cli("compare duel --rounds 200", *["--agent=stand-on:12"] * 6).out
    assert "share one 5% risk, so each difference has a 99% interval" in out


@pytest.mark.long
def test_ten_equally_good_bots_are_seldom_told_apart(tmp_path):
    (tmp_path / "coin.py").write_text(
        "import pitboss, random\n"
        + "".join(
            f"class Coin{n}(pitboss.Agent):\n    async def decide(self, turn):\n"
            "        return 'hit' if random.random() < 0.5 else 'stand'\n"
            for n in range(10)
        )
    )
    coins = [f"{tmp_path / 'coin.py'}:Coin{n}" for n in range(10)]
    runs = [compare(StandToWin, agents=coins, rounds=100, seed=seed) for seed in range(300)]
    wrong = sum(any(it.verdict in ("better", "worse") for it in run.agents) for run in runs)
    assert wrong <= 0.05 * len(runs)


@pytest.mark.parametrize(("rounds", "verdict"), [(10, "worse"), (9, "too close to call")])
def test_a_gap_that_never_varies_is_judged_by_its_sign(rounds, verdict):
    rivals = ["stand-on:0", "stand-on:21", "stand-on:1"]
    _, loser, twin = compare(StandToWin, agents=rivals, rounds=rounds).agents
    assert (loser.difference, loser.verdict) == (Estimate(-2.0), verdict)
    assert (twin.difference, twin.verdict) == (Estimate(0.0), "too close to call")
    standings = tournament(StandToWin, rivals, rounds=rounds).standings
    assert [standing.rank for standing in standings] == [1, 1, 3 if rounds == 10 else 1]


def test_a_lucky_loser_gets_no_score():
    run = {"seed": 98, "bankroll": 1000, "engine": "compiled"}
    (seat,) = simulate("casino", **run, remove_luck=True).seats
    assert seat.adjusted_ev.high < 0 < seat.ev.value
    assert (seat.score, seat.n0, seat.risk_of_ruin) == (None, None, 1)
    (seat,) = simulate("casino", **run).seats
    assert seat.ev.low < 0
    assert (seat.score, seat.n0, seat.risk_of_ruin) == (None, None, None)
    assert (seat.score_interval.value, seat.score_interval.low) == (None, 0)
    assert seat.risk_of_ruin_interval.high == 1


def test_with_luck_removed_a_score_rests_on_that_figure():
    run = {"agents": ["hilo"], "seed": 1, "rounds": 3e5, "engine": "compiled"}
    (seat,) = simulate("casino", **run, remove_luck=True).seats
    assert seat.score == pytest.approx(1e6 * (seat.adjusted_ev.value / seat.sd) ** 2)
