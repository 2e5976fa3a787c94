import anyio
import pytest

from pitboss import (
    AgentError,
    Card,
    CardCounter,
    CardShown,
    Deviation,
    InputError,
    Rules,
    ShoeStarted,
    Spot,
    play,
)
from pitboss.agents.counting.counter import INDEX_PLAYS, index_play
from pitboss.table.rules import legal_actions


def counter_after(ranks, size=52):
    counter = CardCounter()
    for message in (ShoeStarted(size), *(CardShown(Card(rank, "Clubs"), 1) for rank in ranks)):
        anyio.run(counter.observe, message)
    return counter


def test_the_true_count_uses_parts_of_a_deck():
    assert counter_after("22" + "8" * 24).true_count == 4


def test_the_true_count_rounds_down_and_survives_the_last_card():
    assert counter_after("K", size=312).true_count == -1
    assert counter_after("2", size=1).true_count == 52


def test_the_hole_card_counts_only_once_shown():
    class Teller(CardCounter):
        async def decide(self, turn):
            self.at_decision = (self.running_count, self.unseen)
            return "stand"

    teller = Teller()
    play("casino", agents=[teller], cards="8 9 9 K")
    assert teller.at_decision == (0, 309)
    assert (teller.running_count, teller.unseen) == (-1, 308)


def test_a_bet_rests_on_earlier_rounds_alone():
    cards = "2 3 2 4 5 5 5 6" + " K Q K Q"
    first, second = play("casino", agents=["hilo"], rules="1D SPL0", cards=cards).rounds
    assert [len(first.dealer.cards), first.seats[0].bet, second.seats[0].bet] == [4, 1, 12]


def test_the_count_restarts_with_the_discards():
    counter = counter_after("2345")
    anyio.run(counter.observe, ShoeStarted(30, Rules("1D"), origin="discards"))
    assert (counter.running_count, counter.unseen) == (0, 30)


@pytest.mark.parametrize(
    ("rules", "total", "pair", "upcard", "count", "action"),
    [
        ("LS", 16, None, 10, 5, "surrender"),  # a stand index must not override surrender
        ("LS", 15, None, 10, 4, "surrender"),
        ("LS", 15, None, 10, -1, "hit"),
        ("LS", 14, None, 10, 3, "surrender"),
        ("LS", 15, None, 11, 1, "surrender"),
        ("LS H17", 15, None, 11, -3, "surrender"),
        ("", 16, None, 10, 0, "stand"),
        ("", 16, None, 10, -1, "hit"),
        ("", 16, 8, 10, 9, "split"),
        ("", 12, 6, 4, -5, "split"),
        ("", 12, None, 4, -1, "hit"),
        ("", 20, 10, 6, 4, "split"),
        ("", 20, 10, 5, 4, "stand"),
        ("", 10, 5, 10, 4, "double"),
        ("", 11, None, 11, 1, "double"),
        ("", 11, None, 11, 0, "hit"),
        ("H17", 11, None, 11, -3, "double"),
        ("ENHC", 10, None, 10, 9, "hit"),
        ("ENHC ES10", 14, None, 10, -1, "surrender"),
        ("ENHC OBO ES", 15, None, 11, 0, "surrender"),
        ("D10", 9, None, 2, 9, "hit"),
    ],
)
def test_index_plays(rules, total, pair, upcard, count, action):
    rules = Rules(rules)
    spot = Spot(total, False, pair, upcard, legal_actions(rules, total, False, pair, upcard))
    assert index_play(spot, count, INDEX_PLAYS, rules) == action


def test_a_double_below_its_index_gives_way_to_basic():
    spot = Spot(19, True, None, 6, legal_actions(Rules(), 19, True, None, 6))
    plays = [Deviation("double", 19, 6, 1, soft=True)]
    assert [index_play(spot, count, plays, Rules()) for count in (0, 1)] == ["stand", "double"]


def test_tables_set_in_init_are_checked_too():
    class Mine(CardCounter):
        def __init__(self):
            self.tags = {"A": -1}

    with pytest.raises(AgentError, match="tags must"):
        play("casino", agents=[Mine])


def test_a_subclass_sets_its_own_tables():
    class Mine(CardCounter):
        ramp = (7,)
        insure_at = -5
        deviations = (Deviation("stand", 12, 11, -5),)

    (seat,) = play("casino", agents=[Mine], cards="K A 2 9").rounds[0].seats
    assert (seat.bet, seat.insured, seat.hands[0].total) == (7, True, 12)


@pytest.mark.parametrize(
    "table", [{"tags": {1: 1}}, {"ramp": []}, {"insure_at": "3"}, {"deviations": [(16, 10)]}]
)
def test_tables_that_make_no_sense_are_named(table):
    with pytest.raises(InputError, match=f"Mine.{next(iter(table))} must"):
        play("casino", agents=[type("Mine", (CardCounter,), table)])
