"""No wrong number is given in silence."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

from pitboss import (
    Agent,
    AgentError,
    CardCounter,
    InputError,
    RoundEnded,
    basic_strategy,
    chart,
    compare,
    odds,
    play,
    simulate,
)
from pitboss.agents.counting.counter import ReportedCounts
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.scores import ShoeScore
from pitboss.runner.simulation.tally import Tally
from pitboss.table.messages import BetPlaced, CasinoResult
from tests import bots
from tests.support import BOTS


def martingale(bet, net):
    return min(2 * bet, 1000) if net < 0 else 1 if net > 0 else bet


def paroli(bet, net):
    return min(2 * bet, 256) if net > 0 else 1


class Martingale(Agent):
    stake = 1

    async def observe(self, message):
        if isinstance(message, RoundEnded):
            self.stake = martingale(self.stake, message.seats[0].net)

    async def bet(self, request):
        return self.stake

    async def decide(self, turn):
        return basic_strategy()(turn.spot)


# What a bet of 1 wins, and how often in 1,000 rounds: close to basic's own, with an edge of -0.4%.
WINNINGS = Counter({-2: 45, -1: 434, 0: 87, 1: 326, 1.5: 44, 2: 62, 3: 2})
EDGE = sum(net * times for net, times in WINNINGS.items()) / WINNINGS.total()


@cache
def round_of(bet, unit_net):
    result = CasinoResult(1, (), "push", bet * unit_net, bet, False, unit_net, ())
    return [BetPlaced(1, bet), RoundEnded(1, None, (result,))]


def modelled_run(system, chance):
    """A system against a flat bettor, over 50 shoes of 40 rounds whose true edge is known."""
    tally = Tally.empty(2)
    for _ in range(50):
        shoe, bet = ShoeScore([(rival, 1, ReportedCounts()) for rival in (0, 1)]), 1
        for net in chance.choices(list(WINNINGS), list(WINNINGS.values()), k=40):
            shoe.add_round([round_of(1, net), round_of(bet, net)])
            bet = system(bet, net)
        shoe.add_to(tally)
    flat, sums = tally.seats
    report = statistics.with_casino_figures(statistics.seat_report(1, "", sums), sums)
    return statistics.with_difference(report, sums, flat)


@pytest.mark.parametrize("system", [martingale, paroli])
@pytest.mark.long
def test_a_betting_systems_intervals_hold_the_truth(system):
    chance = random.Random(1)
    runs = [modelled_run(system, chance) for _ in range(100)]
    ev = EDGE * np.mean([run.average_bet for run in runs])
    for name, truth in (("edge", EDGE), ("ev", ev), ("difference", ev - EDGE)):
        estimates = [getattr(run, name) for run in runs]
        assert sum(found.low <= truth <= found.high for found in estimates) >= 90, name


def test_a_lucky_martingale_is_no_winner():
    _, rival = compare("casino", agents=["basic", Martingale], rounds=2000, seed=1).agents
    assert rival.edge.low < -0.004 < 0.1 < rival.edge.value
    assert rival.verdict == "too close to call"


def test_a_counters_figures_have_intervals(cli):
    line = {"agents": ["hilo"], "bankroll": 400, "seed": 1, "engine": "compiled"}
    (seat,) = simulate("casino", **line, rounds=4e6).seats
    low, high = (1e6 * (end / seat.sd) ** 2 for end in (seat.ev.low, seat.ev.high))
    assert (seat.score_interval.low, seat.score_interval.high) == pytest.approx((low, high))
    assert (seat.n0_interval.low, seat.n0_interval.high) == pytest.approx((1e6 / high, 1e6 / low))
    assert 0 < seat.risk_of_ruin_interval.low < seat.risk_of_ruin < seat.risk_of_ruin_interval.high
    (seat,) = simulate("casino", **line, rounds=2e4).seats
    assert seat.ev.low < 0 < seat.ev.value
    assert (seat.score_interval.low, seat.n0_interval.high) == (0, None)
    assert seat.risk_of_ruin_interval.high == 1


def test_a_bigger_bettor_wins_more_and_is_not_called_better(cli):
    rivals = "--agent hilo:1,2,4 --agent hilo:10,20,40 --rounds 1e7 --engine compiled --seed 1"
    out = cli(f"compare casino {rivals}").out
    assert "hilo:10,20,40 wins more a round than hilo:1,2,4" in out
    mine, theirs = out.split("SCORE ")[-1].strip(".\n").split(" against ")
    assert mine == theirs
    assert "is better" not in out


def test_a_failed_run_has_no_verdict(cli):
    rivals = ["stand-on:21", bots.raises_on_soft_20]
    with pytest.raises(AgentError) as caught:
        compare("duel", agents=rivals, seed=1, tables=40, concurrency=40)
    assert caught.value.partial.agents[1].difference.low > 0
    assert caught.value.partial.agents[1].verdict is None
    line = "compare duel --seed 1 --tables 40 --workers 1 --agent stand-on:21 --agent"
    assert "has no verdict" in cli(line, f"{BOTS}:raises_on_soft_20").out


def test_a_seat_that_sits_out_is_told_how_often_it_played(cli):
    table = {"agents": ["hilo:0,3,5"], "seed": 1}
    bets = [r.seats[0].bet for shoe in (1, 2, 3) for r in play("casino", **table, shoe=shoe).rounds]
    placed = [bet for bet in bets if bet]
    (seat,) = simulate("casino", **table, tables=1, shoes=3).seats
    assert (seat.played, seat.average_bet_played) == (len(placed) / len(bets), np.mean(placed))
    out = cli("simulate casino --agent hilo:0,3,5 --seed 1 --tables 1 --shoes 3").out
    assert f"{seat.played:.2%}" in out
    assert "when playing" in out


class Unbalanced(CardCounter):
    def __init__(self):
        self.tags = {**CardCounter.tags, 7: 1}


class StartsLow(CardCounter):
    running_count = -20


class ByProperty(CardCounter):
    @property
    def tags(self):
        return CardCounter.tags | {7: 1}


def test_tags_in_a_property_are_checked_in_play():
    with pytest.raises(AgentError, match="ByProperty has unbalanced tags"):
        play("casino", agents=[ByProperty])


class LikeKo(CardCounter):
    tags = CardCounter.tags | {7: 1}


@pytest.mark.parametrize("engine", ["agents", "compiled"])
@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (LikeKo, "unbalanced tags"),
        (Unbalanced, "unbalanced tags"),
        (StartsLow, "a running_count of its own"),
    ],
)
def test_a_running_count_is_not_played_as_a_true_count(bot, engine, cause):
    with pytest.raises((InputError, AgentError), match=f"{bot.__name__} has {cause}.*Count"):
        simulate("casino", agents=[bot, "hilo"], rounds=200, engine=engine)


def flips_in_one_spot(generator):
    def bot(spot):
        is_the_spot = (spot.total, spot.soft, spot.upcard) == (16, False, 10)
        return "hit" if spot.total < 12 or (is_the_spot and generator.random() < 1) else "stand"

    return bot


@pytest.mark.parametrize("generator", [random, np.random], ids=["random", "numpy"])
def test_global_chance_is_refused_where_purity_is_needed(generator):
    bot, name = flips_in_one_spot(generator), generator.__name__
    for run in (
        lambda: odds("duel", agent=bot),
        lambda: chart(bot),
        lambda: simulate("duel", agents=[bot], engine="compiled"),
    ):
        with pytest.raises(InputError, match=f"on hard 16 v 10 it drew on the global `{name}`"):
            run()


@pytest.mark.parametrize("maker", ["random.Random", "numpy.random.default_rng"])
def test_a_generator_at_the_top_of_a_bots_file_is_global_too(tmp_path, maker):
    file = tmp_path / "coin.py"
    rule = "def bot(spot):\n    return 'stand' if spot.total != 16 or COIN.random() < 1 else 'hit'"
    file.write_text(f"import random, numpy\nCOIN = {maker}(1)\n{rule}")
    with pytest.raises(InputError, match="it drew on the global `COIN`"):
        odds("duel", agent=file)


@pytest.mark.parametrize(
    ("option", "typed", "meant"),
    [
        ("penetration", "0,75", 0.75),
        ("penetration", "0,750", 0.75),
        ("penetration", "1.000", 1),
        ("bankroll", "1,000", 1000),
        ("bankroll", "1.000.000", 1e6),
        ("bankroll", "1.000,5", 1000.5),
        ("bankroll", "1,000.5", 1000.5),
        ("bankroll", "12\u202f500", 12_500),
        ("bankroll", "0.125", 0.125),
        ("bankroll", "2,5", 2.5),
        ("bankroll", 1.125, 1.125),
    ],
)
def test_a_number_is_read_as_people_type_it(option, typed, meant):
    report = simulate("casino", agents=["stand-on:17"], tables=1, shoes=1, **{option: typed})
    assert getattr(report, option) == meant


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("--rounds 50.000", "50 or 50000"),
        ("--rounds 0,500", "0.5 or 500"),
        ("--bankroll 1.000", "1 or 1000"),
        ("--timeout 1.500", "1.5 or 1500"),
        ("--limits 1-1.000", "1 or 1000"),
        ("--agent hilo:1,1,000", "a thousand as 1000"),
    ],
)
def test_a_number_with_two_readings_is_refused(cli, typed, readings):
    status, out, err = cli(f"simulate casino {typed}")
    assert (status, out) == (2, "")
    assert readings in err


def test_a_replay_command_has_no_number_with_two_readings(cli):
    err = cli("play duel --seed 1 --timeout 1.1250 --agent script:").err
    assert cli(err.splitlines()[-1].removeprefix("  pitboss")).err == err


@pytest.mark.parametrize(
    ("size", "warning"),
    [
        ("casino --rounds 150 --tables 20", "about 840 rounds, not 150"),
        ("duel --rounds 10", "about 56 rounds, not 10"),
        ("showdown --rounds 10 --tables 15", "about 15 rounds, not 10"),
        ("casino --rounds 150", None),
        ("duel --shoes 1 --tables 2000", None),
    ],
)
def test_a_run_that_will_far_pass_its_rounds_says_so_first(cli, size, warning):
    first_line = cli(f"simulate {size} --seed 1 --agent", f"{BOTS}:raises").err.splitlines()[0]
    assert warning in first_line if warning else "whole shoes" not in first_line


def test_bets_are_held_within_the_limits_or_refused():
    class Whale(bots.Timid):
        async def bet(self, request):
            return request.most + 1

    rounds = play(
        "casino", agents=["basic", "hilo"], limits="2-5", rules="1D", seed=1, rounds=60
    ).rounds
    assert [{r.seats[seat].bet for r in rounds} for seat in (0, 1)] == [{2}, {2, 4, 5}]
    with pytest.raises(AgentError, match=r"(?s)answered 6.*from 2 to 5.*--limits 2-5"):
        play("casino", agents=[Whale], limits=(2, 5))
    with pytest.raises(InputError, match="the lower first"):
        play("casino", limits="5-2")
