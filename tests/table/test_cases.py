"""The worked examples of the rules."""

from fractions import Fraction

import pytest

from pitboss import AgentError, RoundAbandoned, ShoeStarted, Turn, play, play_table
from tests.support import CASES

pytestmark = pytest.mark.anyio


def cases(game, illegal=False):
    chosen = [c for c in CASES if c["game"] == game and ("illegal" in c["expect"]) == illegal]
    assert chosen
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["name"])


async def play_casino(case):
    script = f"script:{'insure,' * case['insure']}{case['script']}"
    return await play_table("casino", agents=[script], rules=case["rules"], cards=case["cards"])


@cases("showdown")
async def test_showdown(case):
    (ended,) = (await play_table(players=case["players"], cards=case["cards"])).rounds
    assert [seat.hands[0].total for seat in ended.seats] == case["expect"]["totals"]
    assert [seat.outcome for seat in ended.seats] == case["expect"]["outcomes"]


@cases("duel")
async def test_duel(case):
    result = await play_table("duel", dealer=case["dealer"], cards=case["cards"])
    rounds = [
        {"player": seat.hands[0].total, "dealer": ended.dealer.total, "outcome": seat.outcome}
        for ended in result.rounds
        for seat in ended.seats
    ]
    assert {"rounds": rounds, "abandoned": bool(result.abandoned)} == case["expect"]


@cases("casino")
async def test_casino(case):
    (ended,) = (await play_casino(case)).rounds
    assert [hand.total for hand in ended.seats[0].hands] == case["expect"]["totals"]
    assert ended.dealer.total == case["expect"]["dealer"]
    assert ended.seats[0].net == Fraction(str(case["expect"]["net"]))


@cases("casino", illegal=True)
async def test_casino_refuses(case):
    with pytest.raises(AgentError, match=f'answered "{case["expect"]["illegal"]}"'):
        await play_casino(case)


@pytest.mark.parametrize(
    ("rules", "script", "cards", "net"),
    [
        ("7:5", "", "A 9 K 9", Fraction(7, 5)),
        ("2:1", "", "A 9 K 9", 2),
        ("ENHC ES", "surrender", "10 A 6 K", -0.5),
        ("ENHC ES", "insure,surrender", "10 A 6 K", 0.5),
        ("ENHC ES10", "surrender", "10 K 6 A", -0.5),
        ("ENHC OBO LS", "surrender", "10 K 6 A", -1),
        ("ENHC OBO", "double", "10 K 6 K A", -1),
        ("ENHC OBO", "double", "10 K 6 K 9", -2),
        ("ENHC OBO", "split,double,hit", "8 K 8 3 9 7 K A", -1),
        ("ENHC", "split,double,hit", "8 K 8 3 9 7 K A", -3),
    ],
)
def test_european_rules_and_other_payouts(rules, script, cards, net):
    (ended,) = play("casino", agents=[f"script:{script}"], rules=rules, cards=cards).rounds
    assert ended.seats[0].net == net


def test_es10_has_no_surrender_against_an_ace():
    with pytest.raises(AgentError, match='answered "surrender"'):
        play("casino", agents=["script:surrender"], rules="ENHC ES10", cards="10 A 6 5")


def test_a_player_who_stuck_may_hit_on_the_next_lap():
    agents = ["script:stick,hit,stick", "script:hit,stick,stick"]
    (ended,) = play(players=2, agents=agents, cards="K 2 2 3 4 8").rounds
    assert [seat.hands[0].total for seat in ended.seats] == [20, 9]


def test_joint_winners_share_exactly():
    (ended,) = play(cards="K Q J 9 9 9").rounds
    assert [seat.net for seat in ended.seats] == [Fraction(1, 3)] * 3


def test_the_dealer_draws_once_for_all_split_hands():
    result = play("casino", agents=["script:split,stand,stand"], cards="8 6 8 K K 9 2")
    (ended,) = result.rounds
    assert [card.rank for card in ended.dealer.cards] == ["6", "K", "2"]
    assert ended.seats[0].hand_outcomes == ("push", "loss")
    assert not result.abandoned


def test_a_split_ace_is_asked_only_to_split_again():
    result = play("casino", agents=["script:split,stand"], rules="RSA", cards="A K A 9 A 9")
    turns = [m for m in result.messages if isinstance(m, Turn) and m.seat == 1]
    assert [sorted(turn.legal) for turn in turns[1:]] == [["split", "stand"]]


def test_one_deck_and_seven_players_go_on_with_the_discards():
    result = play(
        "casino", agents=["stand-on:17"] * 7, rules="1D", penetration=1, seed=1, rounds=60
    )
    shuffles = [m for m in result.messages if isinstance(m, ShoeStarted)]
    assert (len(result.rounds), result.abandoned) == (60, 0)
    dry = [place for place, shuffle in enumerate(shuffles[:-1]) if shuffle.origin == "discards"]
    assert dry
    for place in dry:
        assert 16 <= shuffles[place].size < 52
        assert shuffles[place + 1].shoe == shuffles[place].shoe + 1


def test_a_stacked_shoe_is_never_reshuffled():
    result = play("casino", agents=["stand-on:17"], cards="K K Q Q 2 3 4")
    assert len(result.rounds) == 1
    assert result.messages[-1] == RoundAbandoned(2)


@pytest.mark.parametrize(("penetration", "cut"), [(0, 1), (0.25, 26), (0.75, 78)])
def test_the_cut_card_ends_the_shoe(penetration, cut):
    result = play("casino", agents=["stand-on:17"], rules="2D", penetration=penetration, seed=4)
    sizes = [len(r.dealer.cards) + len(r.seats[0].hands[0].cards) for r in result.rounds]
    assert sum(sizes[:-1]) < cut <= sum(sizes)
