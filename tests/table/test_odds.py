import math
import random
from collections import Counter
from functools import cache

import pytest

from pitboss import Action, AgentError, InputError, odds, simulate
from pitboss.table.hands import add_value
from pitboss.table.odds import casino
from tests import bots
from tests.support import REFERENCE, agrees


def test_duel():
    truth, found = REFERENCE["duel_first_round"]["chase"], odds("duel").to_dict()
    for key, value in truth.items():
        assert found[key] == pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize(("spot", "truth"), REFERENCE["casino_hands"]["hands"].items())
def test_action_values(spot, truth):
    hand, upcard = spot.split(" v ")
    assert odds("casino", hand=hand, upcard=upcard).actions == pytest.approx(truth, abs=1e-8)


@pytest.mark.parametrize(("rules", "truth"), REFERENCE["casino_first_round"]["rules"].items())
def test_the_whole_game(rules, truth):
    assert odds("casino", rules=rules).ev == pytest.approx(truth["best"], abs=1e-7)
    assert odds("casino", rules=rules, agent="basic").ev == pytest.approx(truth["basic"], abs=2e-5)


@pytest.mark.parametrize(("rules", "truth"), REFERENCE["casino_added_rules"]["rules"].items())
def test_european_rules_and_other_payouts(rules, truth):
    assert odds("casino", rules=rules).ev == pytest.approx(truth["best"], abs=1e-7)


@pytest.mark.parametrize("dealer", ["house", "stand-on:19"])
def test_passing_over_hopeless_splits_changes_nothing(dealer, monkeypatch):
    quick = odds("casino", rules="1D RSA HSA", dealer=dealer).ev
    monkeypatch.setattr(casino, "ROUGH", math.inf)
    assert odds("casino", rules="1D RSA HSA", dealer=dealer).ev == pytest.approx(quick, abs=1e-14)


def test_a_hand_under_obo_also_faces_the_dealers_natural():
    spot, natural = {"hand": "8 8", "upcard": 10}, 24 / 309
    peeked = odds("casino", **spot).actions
    expected = {action: (1 - natural) * value - natural for action, value in peeked.items()}
    found = odds("casino", **spot, rules="ENHC OBO ES").actions
    assert found == pytest.approx(expected | {"surrender": -0.5}, abs=1e-12)


def test_seen_cards_against_plain_recursion():
    """10 6 against a 7, from one deck without its fives and two tens."""

    def draws(shoe):
        for value, copies in Counter(shoe).items():
            place = shoe.index(value)
            yield value, copies / len(shoe), shoe[:place] + shoe[place + 1 :]

    @cache
    def stand(total, shoe, dealer=(7, False)):
        if dealer[0] >= 17:
            return 1 if dealer[0] > 21 else (total > dealer[0]) - (total < dealer[0])
        return sum(p * stand(total, rest, add_value(*dealer, v)) for v, p, rest in draws(shoe))

    def after_a_card(total, shoe, value_of):
        totals = ((add_value(total, False, v)[0], p, rest) for v, p, rest in draws(shoe))
        return sum(p * (value_of(new, rest) if new <= 21 else -1) for new, p, rest in totals)

    def best(total, shoe):
        return max(stand(total, shoe), after_a_card(total, shoe, best))

    deck = Counter([*range(2, 12), 10, 10, 10] * 4) - Counter([10, 6, 7, 5, 5, 5, 5, 10, 10])
    shoe = tuple(deck.elements())
    found = odds("casino", rules="1D LS", hand="10 6", upcard=7, seen="5 5 5 5 K Q").actions
    assert found == pytest.approx(
        {
            "stand": stand(16, shoe),
            "hit": after_a_card(16, shoe, best),
            "double": 2 * after_a_card(16, shoe, stand),
            "surrender": -0.5,
        },
        abs=1e-12,
    )


def splits_everything(spot):
    for action in (Action.SPLIT, Action.DOUBLE if spot.total in (9, 12) else None):
        if action in spot.legal:
            return action
    if spot.total == 15 and Action.SURRENDER in spot.legal:
        return Action.SURRENDER
    return Action.HIT if spot.total < 16 and Action.HIT in spot.legal else Action.STAND


@pytest.mark.parametrize(
    "rules",
    [
        "1D RSA HSA LS",
        "1D ENHC LS D9 6:5 H17",
        "2D SPL1 NDAS 1:1",
        "1D SPL2 RSA ENHC",
        "1D ENHC OBO LS 2:1",
        "1D ENHC ES 7:5",
        "2D ENHC OBO ES10",
    ],
)
@pytest.mark.long
def test_odds_agree_with_dealt_cards_under_rare_rules(rules):
    exact = odds("casino", agent=splits_everything, rules=rules).ev
    table = {"agents": [splits_everything], "rules": rules, "penetration": 0}
    (seat,) = simulate("casino", **table, rounds=2e7, seed=1, engine="compiled").seats
    assert agrees(seat.ev, exact)


@pytest.mark.parametrize(
    ("game", "arguments", "complaint"),
    [
        ("poker", {}, "showdown, duel, casino"),
        ("showdown", {"hand": "10 6"}, "does not apply to showdown"),
        ("duel", {"players": 1}, "for one player"),
        ("casino", {"hand": "10 6"}, "needs the dealer's --upcard"),
        ("casino", {"hand": "K Q 5", "upcard": 2}, "not bust"),
        ("casino", {"hand": "A A", "upcard": "A", "seen": "A A", "rules": "1D"}, "5 copies"),
        ("casino", {"agent": "hilo"}, "needs a strategy"),
    ],
)
def test_questions_that_make_no_sense(game, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        odds(game, **arguments)


def test_a_bare_ten_is_any_card_of_that_value():
    spot = {"rules": "1D", "hand": "10 6", "upcard": 10}
    tens, pictures = (odds("casino", **spot, seen=seen) for seen in ("10 10 T 10", "J J Q K"))
    assert tens.actions == pictures.actions


def test_a_random_strategy_has_no_exact_odds():
    chance = random.Random(1)
    with pytest.raises(InputError, match="not pure"):
        odds("duel", agent=lambda spot: chance.choice(["hit", "stand"]))


def test_a_nearly_empty_shoe_is_refused():
    seen = " ".join(list("3456789TJQ") * 4)
    with pytest.raises(InputError, match="too few"):
        odds("casino", rules="1D", hand="K K", upcard="2", seen=seen)


def test_a_faulty_strategy_is_named_with_its_spot():
    with pytest.raises(AgentError, match=r"(?s)raises_on_soft_20.*no idea.*soft 20"):
        odds("duel", agent=bots.raises_on_soft_20)
