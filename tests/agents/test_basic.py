import math

import pytest

from pitboss import Action, Rules, Spot, basic_strategy, chart
from pitboss.agents import basic
from pitboss.table.odds import casino
from tests.support import DATA


@pytest.mark.parametrize("decks", ["4D", "6D", "8D"])
@pytest.mark.parametrize("soft_17", ["s17", "h17"])
def test_basic_is_the_published_chart(cli, decks, soft_17):
    printed = cli(f"chart basic --format csv --rules '{decks} {soft_17} DAS LS'").out
    assert printed == (DATA / "charts" / f"basic-{soft_17}.csv").read_text()


@pytest.mark.parametrize(
    ("rules", "hand", "upcard", "code"),
    [
        ("6D", "hard 16", "10", "H"),
        ("6D NDAS", "pair 4", "5", "H"),
        ("6D ENHC", "hard 11", "10", "H"),
        ("6D ENHC OBO ES", "hard 11", "10", "Dh"),
        ("6D ENHC OBO ES", "hard 5", "A", "Rh"),
        ("6D ENHC OBO ES", "pair 8", "10", "Rp"),
        ("6D ENHC ES10", "hard 14", "10", "Rh"),
        ("6D ENHC ES10", "hard 16", "A", "H"),
        ("1D", "hard 8", "6", "Dh"),
    ],
)
def test_basic_follows_the_rules(rules, hand, upcard, code):
    assert chart("basic", rules=rules).cells[hand][upcard] == code


def test_a_pair_that_may_not_split_is_played_as_its_total():
    assert basic_strategy()(Spot(16, pair=8, upcard=6)) is Action.STAND
    assert basic_strategy()(Spot(12, soft=True, pair=11, upcard=6)) is Action.HIT


@pytest.mark.parametrize("rules", ["1D RSA HSA LS H17", "1D ENHC NDAS RSA ES"])
def test_rough_splits_in_clear_cells_change_none(rules, monkeypatch):
    quick = basic_strategy(rules).cells
    monkeypatch.setattr(casino, "ROUGH", math.inf)
    assert basic._derive(Rules(rules)).cells == quick


def test_a_chart_prices_each_odd_cell():
    def stands_on_hard_16_v_7(spot):
        is_odd = (spot.total, spot.soft, spot.upcard) == (16, False, 7) and not spot.pair
        return Action.STAND if is_odd else basic_strategy()(spot)

    report = chart(stands_on_hard_16_v_7)
    (cell,) = report.differences
    assert (cell.hand, cell.upcard, cell.play, cell.basic) == ("hard 16", "7", "S", "H")
    assert cell.cost == pytest.approx(report.basic_ev - report.ev, abs=1e-12)
    assert cell.cost > 1e-4
