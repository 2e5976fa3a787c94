"""A cost is against the rivals who really played, and on the cards that a seat had seen."""

import pytest

from pitboss import InputError, grade, odds
from tests.bots import chaser


@pytest.fixture
def saved(cli, tmp_path):
    def save(line, *more):
        (tmp_path / "game.jsonl").write_text(cli(f"play {line}", *more, "--format=jsonl").out)
        return tmp_path / "game.jsonl"

    return save


def fears_pairs(spot):
    return "hit" if spot.total < 15 and not spot.pair else "stand"


@pytest.mark.parametrize("against", [["nash"], [chaser, fears_pairs]], ids=["nash", "functions"])
@pytest.mark.long
def test_the_best_reply_less_the_cost_is_what_the_bot_wins(against):
    found = grade("showdown", agent="stand-on:14", against=against, seat=2, seed=1, decisions=2000)
    seats = [against[0], "stand-on:14", against[-1]]
    truth = odds("showdown", agents=seats).seats[1].ev
    assert abs(found.expected_ev.value - truth) < 1.5 * found.expected_ev.margin
    assert found.best_ev > truth + 0.01


def test_nobody_gets_more_against_nash_than_nash():
    found = grade("showdown", agent="nash", against="nash", decisions=300, seed=1)
    assert (found.mistakes, found.total_cost) == (0, 0)
    assert found.best_ev == pytest.approx(odds("showdown", agents=["nash"] * 3).seats[0].ev)


def test_a_saved_game_is_graded_against_the_rivals_that_it_names(saved):
    file = saved("showdown --players 2 --agent nash --agent nash --seed 1 --rounds 200")
    assert (grade(file).mistakes, grade(file).total_cost) == (0, 0)
    file = saved("showdown --players 2 --agent best --agent nash --seed 1 --rounds 200")
    assert grade(file).mistakes > 20


def test_a_saved_rival_is_known_only_if_every_play_fits(saved, tmp_path):
    (tmp_path / "bot.py").write_text("bot = lambda spot: 'hit' if spot.total < 15 else 'stand'")
    file = saved(
        "showdown --players 2 --seed 1 --rounds 50 --agent best --agent", tmp_path / "bot.py"
    )
    unknown, known = grade(file), grade(file, against=tmp_path / "bot.py")
    assert "seat 2 does not play as stand-on:17 would" in unknown.basis
    assert (unknown.total_cost, unknown.cost, unknown.ungraded) == (None, None, unknown.decisions)
    assert known.total_cost == grade(file, against="stand-on:15").total_cost > 0


@pytest.mark.parametrize(
    ("cards", "plays", "mistake"),
    [
        ("K Q 2 J 5", "hit", "hit"),  # on 20
        ("K 9 9 9", "stand", "stand"),  # which ends the game, on 18 against 19
        ("K 9 8 K 5", "hit", "hit"),  # where sticking on 19 would beat 18
        ("K 9 8 9", "stand", None),
        ("K 9 8 9 5", "hit", None),
    ],
)
def test_against_unknown_rivals_only_a_sure_mistake_counts(saved, cards, plays, mistake):
    file = saved(f"showdown --players 2 --agent script:stand --agent script:{plays} --cards", cards)
    found = grade(file, seat=2, against="random")
    assert [(it.played, it.cost) for it in found.costliest] == [(mistake, None)] * bool(mistake)
    assert (found.decisions, found.ungraded) == (1, 0 if mistake else 1)


def test_a_rival_that_takes_chances_is_not_known(cli, tmp_path):
    (tmp_path / "coin.py").write_text(
        "import random\nbot = lambda _: random.choice(['hit', 'stand'])"
    )
    status, out, _ = cli("grade showdown --decisions 50 --against", tmp_path / "coin.py")
    assert (status, "sure mistake" in out, "--against" in out) == (0, True, True)
    assert "wins a round" not in out


def test_ungraded_decisions_are_not_free(cli):
    found = grade("showdown", agent="stand-on:12", players=6, decisions=200, seed=1)
    assert (found.cost, found.expected_ev) == (None, None)
    assert 0 < found.mistakes <= found.decisions - found.ungraded < found.ungraded


def test_against_a_dealer_there_are_no_rivals_to_name():
    with pytest.raises(InputError, match="--against does not apply to casino"):
        grade("casino", against="basic")


def test_a_play_that_is_best_on_the_cards_seen_is_no_mistake(saved):
    low_rounds = "2 3 4 5 6 2 7 " * 2  # in each the player stands, and the dealer draws to 17
    answers = "script:stand,stand,insure,stand"
    file = saved(f"casino --rules 1D --agent {answers} --cards", f"{low_rounds} 9 A 9 8")
    assert "insurance" not in [habit.situation for habit in grade(file).habits]
    file = saved("casino --rules 1D --agent script:insure,stand --cards", "9 A 9 8")
    assert [habit.situation for habit in grade(file).habits] == ["insurance"]


def test_a_counter_is_blamed_only_for_plays_that_the_cards_seen_do_not_bear_out(saved):
    file = saved("casino --agent hilo --rules 1D --rounds 200 --seed 1")
    found, on_the_cards = (
        {(it.shoe, it.round) for it in grade(file, counting=counting).costliest}
        for counting in (False, True)
    )
    assert set() < found < on_the_cards
