"""Duel's best play, its hands' values and its chart."""

import pytest

from pitboss import (
    chart,
    grade,
    odds,
)
from tests.support import DATA


def test_duels_best_is_all_but_the_best_play_of_each_hand():
    found = odds("duel", agent="best")
    assert -0.11990 - 0.0003 < found.ev < -0.11990
    assert found.ev == pytest.approx(found.win - found.loss)
    against = {"dealer": "stand-on:17"}
    exact = grade("duel", agent="best", rounds=1, **against).best_ev
    assert exact - 0.0005 < odds("duel", agent="best", **against).ev < exact


def test_duels_hand_has_the_values_that_grade_charges():
    worst = grade("duel", agent="stand-on:12", decisions=50, seed=1).costliest[0]
    actions = odds("duel", hand=" ".join(worst.hand), upcard=worst.upcard).actions
    assert actions[worst.best] - actions[worst.played] == pytest.approx(worst.cost)
    assert list(odds("duel", hand="10 5 6", upcard=10).actions) == ["stand"]


def test_a_chart_is_judged_as_duel(cli):
    report = chart("stand-on:16", game="duel")
    assert report.ev == pytest.approx(odds("duel").ev)
    assert report.basic_ev == pytest.approx(odds("duel", agent="best").ev)
    assert {code for row in report.cells.values() for code in row.values()} == {"H", "S"}
    assert report.differences[0].cost > 0.001
    assert "No cell differs from best" in cli("chart best --game duel").out
    no_pairs = DATA / "charts" / "no-pairs.csv"
    assert chart(no_pairs, game="duel").ev == pytest.approx(odds("duel", agent=no_pairs).ev)
