"""What `bets` says of the unit, the number of hands and leaving the shoe."""

import json
import math
from collections import Counter

import numpy as np
import pytest

from pitboss import Count, Estimate, InputError, bets, play
from pitboss.agents.counting.counter import CountedBet
from pitboss.runner.counting import trials
from pitboss.runner.counting.pictures import figure_of
from pitboss.runner.output.tables import lopsided

RUN = {"rounds": 1e5, "seed": 1}
FLAT = Count(bets={0: 1}, plays=[], insure=False)


@pytest.mark.parametrize(
    ("given", "risk", "chip"),
    [
        ({"risk": "5%", "chip": 5}, 0.05, 5),
        ({"risk": 0.01}, 0.01, 1),
        ({"kelly": 0.5, "chip": 0.1}, math.exp(-4), 0.1),
    ],
)
def test_the_unit_is_the_largest_within_the_risk(given, risk, chip):
    found = bets("hilo", bankroll=20_000, **given, **RUN)

    def ruin(unit, bankroll=20_000):
        return math.exp(-2 * found.ev.value * bankroll / (unit * found.sd**2))

    assert ruin(found.unit) <= risk < ruin(found.unit + chip)
    assert found.unit == round(round(found.unit / chip) * chip, 1)
    assert found.risk_of_ruin.value == pytest.approx(ruin(found.unit))
    assert ruin(found.unit, found.bankroll_needed.value) == pytest.approx(risk)
    assert [at.money for at in found.counts] == [at.bet * found.unit for at in found.counts]


def test_a_unit_that_is_given_is_kept():
    found = bets("hilo", bankroll=20_000, unit=25, risk="1%", **RUN)
    assert (found.unit, found.chip, found.risk) == (25, None, 0.01)


def test_the_card_has_each_bet_in_money(cli):
    line = "bets hilo:0=1,2=4,4=9 --bankroll 20000 --risk 5% --chip 5 --leave -2"
    line += " --rounds 1e5 --seed 1"
    unit, text = int(json.loads(cli(f"{line} --format json").out)["unit"]), cli(line).out
    rows = [" ".join(row.split()) for row in text.partition(f"Your unit is {unit},")[2].split("\n")]
    assert rows[4:8] == [
        "-2 or less leave",
        f"-1 to +1 {unit}",
        f"+2 to +3 {4 * unit}",
        f"+4 or more {9 * unit}",
    ]
    assert max(map(len, text.splitlines())) <= 80


def test_a_chip_that_is_too_much_gives_the_bankroll_needed():
    needed = math.ceil(bets("hilo", unit=25, **RUN).bankroll_needed.value)
    with pytest.raises(InputError, match=f"needs a bankroll of {needed:,} for a risk of 5%"):
        bets("hilo", bankroll=needed - 1, risk="5%", chip=25, **RUN)
    assert bets("hilo", bankroll=needed, risk="5%", chip=25, **RUN).unit == 25


def test_a_game_that_loses_gets_no_unit(cli):
    line = "bets hilo --rules 1:1 --bankroll 900 --hours 5 --risk 5% --limits 1-50 --rounds 1e4"
    report = json.loads(cli(f"{line} --seed 1 --format json").out)
    assert [report[name] for name in ("unit", "hourly_sd", "bankroll_needed")] == [None] * 3
    status, out, err = cli(f"{line} --seed 1")
    assert (status, "an hour" in out, "No unit is picked" in err) == (0, False, True)


@pytest.mark.long
def test_with_no_unit_the_picture_is_in_units(tmp_path):
    bets("hilo", rules="1:1", bankroll=900, risk="5%", plot=tmp_path / "lost.svg", **RUN)
    assert "Units won" in (tmp_path / "lost.svg").read_text()


def test_two_hands_are_the_sum_of_two_seats():
    """With one shoe's rounds asked for, the run is the first shoe of table 1."""
    found = bets("hilo", hands=2, players=3, rounds=1, seed=3)
    game = play("casino", agents=["hilo", "hilo", "basic"], seed=3)
    nets = [float(ended.seats[0].net + ended.seats[1].net) for ended in game.rounds]
    assert (found.rounds, found.sd) == (len(nets), pytest.approx(np.std(nets, ddof=1)))


def test_several_hands_play_on_when_the_first_run_is_not_sharp(monkeypatch):
    monkeypatch.setattr(trials, "_COMPILED_ROUNDS", 150_000)
    found = bets("hilo", hands=2, seed=1)
    assert found.rounds >= 120_000
    assert sum(at.share * at.sd for at in found.counts) == pytest.approx(1.16, abs=0.02)


def test_a_row_of_counts_is_for_one_hand():
    found = bets(FLAT, hands=3, **RUN)
    assert (found.players, found.average_bet) == (3, 1)
    assert 3 * sum(at.share * at.edge.value for at in found.counts) == pytest.approx(found.ev.value)
    assert sum(at.share * at.sd for at in found.counts) == pytest.approx(1.15, abs=0.02)


@pytest.mark.parametrize("rounds", [4e5, pytest.param(2e7, marks=pytest.mark.long)])
def test_two_hands_have_the_published_variance(rounds):
    """Michael Shackleford gives a variance of 1.303 a hand, and a covariance of 0.479."""
    found = bets(FLAT, hands=2, rules="6D S17 DAS LS RSA", rounds=rounds, seed=1)
    assert found.sd**2 == pytest.approx(2 * (1.303 + 0.479), abs=0.005 + 20 / rounds**0.5)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_leaves_before_the_first_round_at_that_betting_count(seed):
    aces = Count("hiopt2", plays=[], insure=False, decks="half")
    game = play("casino", agents=[aces], seed=seed)
    counts = [m.true_count for m in game.messages if isinstance(m, CountedBet)]
    played = counts[: next(place for place, count in enumerate([*counts, -2]) if count <= -2)]
    found = bets(aces, leave=-2, rounds=1, seed=seed)
    assert {at.count: round(at.share * found.rounds) for at in found.counts} == Counter(played)


@pytest.mark.parametrize(
    ("counter", "options"),
    [
        ("hilo", {"leave": -1, "spread": "1-12", "sit_out": True}),
        ("hilo", {"hands": 3, "players": 7, "rules": "1D", "penetration": 1}),
        (Count("ko", plays=[], insure=3), {"leave": -22, "hands": 2, "rules": "ENHC"}),
    ],
)
def test_both_engines_agree(counter, options):
    run = {"rounds": 400, "seed": 1, "workers": 1, **options}
    slow, fast = (bets(counter, engine=engine, **run) for engine in ("agents", "compiled"))
    assert slow.to_dict() | {"engine": "compiled"} == fast.to_dict()


def test_the_bets_are_chosen_for_the_rounds_that_are_played():
    stays, leaves = (bets("hilo", spread="1-12", leave=at, **RUN) for at in (None, -1))
    assert min(at.count for at in leaves.counts) == 0
    # With fewer losing rounds to pay for, the bets rise more slowly.
    assert leaves.count.bets[2] < stays.count.bets[2]
    assert leaves.score.low > stays.score.high


def test_the_report_says_what_leaving_assumes(cli):
    assert "assumes a fresh shoe at once" in cli("bets hilo --leave -1 --rounds 100").out


def test_the_limits_are_shown_in_money_too(cli):
    _, out, err = cli("bets hilo --limits 1-6 --unit 25 --rounds 100")
    assert "The limits 1-6 are in units, or 25 to 150 in money." in out
    assert "from 1, 2, 4, 8, 12 to 1, 2, 4, 6. In money they are 25 to 150." in err


def test_a_small_risk_never_looks_like_none():
    assert lopsided(Estimate(0.00003, 1e-9, 0.0123), ".2%") == ("0.003%", "<0.0001% to 1.23%")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--risk 5", "such as 0.05 or 5%"),
        ("--risk 0", "above 0 and below 100%"),
        ("--risk 100%", "above 0 and below 100%"),
        ("--risk 5% --kelly 1", "--risk does not apply beside --kelly"),
        ("--kelly 0", "--kelly must be above 0"),
        ("--kelly 0.0001", "allows no risk at all"),
        ("--chip 5 --bankroll 900", "--chip does not apply unless a unit is picked"),
        ("--chip 5 --bankroll 900 --risk 5% --unit 5", "--chip does not apply"),
        ("--hands 4", "from 1 to 3"),
        ("--hands 2 --players 1", "--players includes the counter's 2 hands"),
        ("--leave 0", "--leave must be below 0"),
        ("--leave -1.5", "--leave must be a whole number"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    status, _, err = cli(f"bets hilo {options}")
    assert status == 2
    assert cause in err


@pytest.mark.parametrize(("hours", "is_drawn"), [(1, False), (100, True)])
def test_the_bankroll_is_drawn_only_for_a_trip_that_a_smooth_walk_describes(hours, is_drawn):
    panel = figure_of(bets("hilo", unit=1, bankroll=30, hours=hours, **RUN)).axes[-1]
    assert bool(panel.collections) == is_drawn
    assert any("not drawn" in text.get_text() for text in panel.texts) != is_drawn
