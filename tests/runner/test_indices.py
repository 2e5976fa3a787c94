"""`indices`, and the chart of a counter. benchmarks/counting.py checks the plays by simulation."""

import json
from itertools import pairwise

import numpy as np
import pytest

from pitboss import CardCounter, Count, InputError, Rules, chart, compare, indices, play, simulate
from pitboss.agents.counting import effects, outlook
from pitboss.agents.counting import indices as derivation
from pitboss.agents.counting.files import read_counter_file
from pitboss.agents.counting.plays import INDEX_PLAYS, row_for
from pitboss.agents.strategies import House
from pitboss.runner.counting import indices as efficiency
from pitboss.table.odds.casino import CasinoOdds, UpcardOdds
from pitboss.table.odds.hands import counts_of, full_shoe
from tests.support import DATA, REFERENCE

RULES = "6D S17 DAS LS"  # the only ones here, since each set takes some seconds
SHARP = {"rules": RULES, "engine": "compiled", "remove_luck": True, "seed": 1}


@pytest.fixture(scope="module")
def hilo():
    return indices("hilo", rules=RULES)


def test_the_published_plays_are_found(hilo):
    found = {(p.hand, p.upcard, p.action): p.index for p in hilo.plays if not p.below}
    for published in INDEX_PLAYS:
        index = found[str(row_for(published)), published.upcard, published.action]
        assert abs(index - published.index) <= 1, published
    assert hilo.insure == 3
    assert found["pair 8", 10, "surrender"] == 2
    assert all(a.gain >= b.gain for a, b in pairwise(hilo.plays))
    assert hilo.to_rows()[0] | {"gain": 0} == {
        **{"hand": "hard 16", "upcard": 10, "action": "stand", "index": 0, "below": False},
        **{"gain": 0, "rules": RULES, "penetration": 0.75},
    }


def test_the_efficiencies_are_the_published_ones():
    rules = Rules(RULES)
    removal = effects.effects_of_removal(rules)
    for system in REFERENCE["counts"]["systems"].values():
        tags = system["tags"]
        assert abs(efficiency.correlation(tags, removal.on_the_round) - system["betting"]) <= 0.02
        assert abs(efficiency.insurance_correlation(tags) - system["insurance"]) <= 0.005
        assert abs(efficiency.playing_efficiency(tags, rules, removal) - system["playing"]) <= 0.05


def test_the_effects_of_removal_are_those_of_the_exact_odds(hilo):
    full, *others = (
        CasinoOdds(Rules(RULES), House(False), gone).expectation() for gone in ([], [5], [8])
    )
    found = [hilo.effects_of_removal[card] for card in "58"]
    assert found == pytest.approx([other - full for other in others], abs=2e-6)


def test_the_plays_win_what_was_expected_and_more_than_hilo_s(hilo):
    rivals = [hilo.count, "hilo", Count(plays=[])]
    _, published, basic = compare("casino", agents=rivals, rounds=1.5e6, **SHARP).agents
    assert published.adjusted_difference.high < 0
    assert -basic.adjusted_difference.value == pytest.approx(hilo.whole_gain, rel=0.1)


def test_the_top_plays_are_shown_and_saved(hilo, cli, tmp_path):
    file = tmp_path / "top.toml"
    report = json.loads(
        cli(f"indices hilo --rules '{RULES}' --top 3 --format json --save", file).out
    )
    assert report == hilo.to_dict() | {"plays": hilo.to_dict()["plays"][:3]}
    assert list(report["effects_of_removal"]) == [*map(str, range(2, 11)), "A"]
    assert read_counter_file(str(file)).count.plays == hilo.count.plays[:3]
    text = cli("indices --top 1 --rules LS", file).out
    assert f"{hilo.plays[0].gain / hilo.whole_gain:.1%}" in text
    assert "Method:" in text
    assert max(map(len, text.splitlines()[1:])) <= 80


def test_a_built_in_derives_its_plays_once_and_wins(monkeypatch):
    (seat,) = simulate("casino", agents=["ko"], rounds=3e5, **SHARP).seats
    assert seat.adjusted_ev.low > 0
    assert max(seat.true_counts, key=lambda at: at.share).true_count == -20
    monkeypatch.delattr(outlook, "outlook")
    assert play("casino", agents=["ko:0=3"], rules=RULES, seed=1).rounds[0].seats[0].bet == 3


def test_the_largest_shoe_can_be_tilted():
    shoe = full_shoe(8) + counts_of([2, 3, 4, 5, 6])  # as much as rounding can add
    odds = UpcardOdds(Rules("8D"), House(False), 10, shoe - counts_of([10]), holding=[10, 10])
    assert odds.rough_values([10, 10])["stand"] == pytest.approx(0.51, abs=0.01)


def test_an_index_is_a_count_that_comes_up():
    shares = np.array([0.5, 0, 0.5, 0])
    assert derivation._best(np.array([0, 1, 1, 0]), outlook.Outlook({}, shares, shares)) == 2


def test_a_count_that_tells_nothing_has_no_plays():
    found = indices(Count(tags={2: 0}, plays=[], insure=False), rules=RULES)
    assert (found.plays, found.insure, found.betting_correlation) == ([], None, 0)


class Bettor(CardCounter):
    async def bet(self, request):
        return 2


@pytest.mark.parametrize(("agent", "cause"), [("basic", "not a counter"), (Bettor, "overrides")])
def test_only_tables_can_be_studied(agent, cause, tmp_path):
    file = tmp_path / "mine.toml"
    with pytest.raises(InputError, match=cause):
        indices(agent, save=file)
    assert not file.exists()


def test_a_counter_s_chart_has_each_index_in_its_cell(cli, tmp_path):
    cells = chart("hilo", rules=RULES, plot=tmp_path / "chart.svg").cells
    assert [cells["hard 12"][up] for up in "247"] == ["H S+3", "H S+0", "H"]
    assert (cells["hard 15"]["10"], cells["pair 10"]["5"]) == ("H Rh+0 Rs+4", "S P+5")
    assert "Rh+0" in (tmp_path / "chart.svg").read_text()
    out = cli("chart --rules LS", DATA / "counters" / "version-1.toml").out
    assert all(text in out for text in ("Rp+2", "S+2", "Insure from +3", "-2=0, -1=1"))
    assert max(map(len, out.splitlines())) <= 80
