"""A game's own deck, values, target, stakes and chance, and the example games that use them."""

import json
import runpy
from collections import Counter

import pytest
from pettingzoo.test import api_test

from pitboss import (
    DEALER,
    CardDiscarded,
    InputError,
    Turn,
    WentBust,
    compare,
    play,
    simulate,
    tournament,
)
from pitboss.runner.envs import aec_env
from tests.support import DATA, REFERENCE, agrees
from tests.table.games import EASY21, KUHN, PARTNERS, PONTOON, game_of

OWN = REFERENCE["own_games"]


def deal_all(self):
    while self.peek():
        self.deal(1)


@pytest.mark.parametrize(
    ("facts", "cards", "total", "soft", "bust"),
    [
        ({"target": 31}, "K 9 5", 24, False, False),
        ({"target": 31}, "K 9 A", 30, True, False),
        ({"target": 31}, "K 9 A A", 31, True, False),
        ({"target": 31}, "K Q J 2", 32, False, True),
        ({"target": None}, "K Q J A", 41, False, False),
        ({"values": {"A": 11}}, "A A", 22, False, True),
        ({"values": {"JH": 7, "j": 2}}, "JH JS", 9, False, False),
        ({"values": {"5": -5}}, "A K K 5 5", 21, True, False),
        ({"values": {5: -10}}, "K 5", 0, False, False),
    ],
)
def test_a_hand_follows_the_games_values_and_target(facts, cards, total, soft, bust):
    result = play(game_of(deal_all, **facts), cards=cards)
    (hand,) = result.rounds[0].seats[0].hands
    assert (hand.total, hand.soft, hand.bust) == (total, soft, bust)
    assert (WentBust(1, total) in result.messages) == bust
    assert Turn.of(cards, game=game_of(deal_all, **facts)).hand == hand


def test_a_spot_follows_them_too_and_the_upcard_is_one_that_is_still_held():
    def swap_the_upcard(self):
        for seat in (1, 1, DEALER, DEALER):
            self.deal(seat)
        yield from self.ask(1)
        self.discard(DEALER, self.hands[DEALER].cards[0])
        yield from self.ask(1)

    spots = []
    game = game_of(swap_the_upcard, values={"J": 2, "Q": 3}, default_dealer="stand-on:17")
    told = play(game, agents=[lambda spot: spots.append(spot) or "stand"], cards="J 2 Q 9").messages
    assert [(spot.total, spot.pair, spot.upcard) for spot in spots] == [(4, 2, 3), (4, 2, 9)]
    (discarded,) = (it.card for it in told if isinstance(it, CardDiscarded))
    assert (discarded.rank, discarded.value) == ("Q", 10)


def test_a_hand_that_is_saved_by_a_discard_can_go_bust_again():
    def twice(self):
        for _ in range(3):
            self.deal(1)
        self.discard(1, self.hands[1].cards[0])
        yield from self.ask(2)
        self.deal(1)

    told = play(game_of(twice), agents=["stand-on:0"] * 2, cards="K Q 5 9").messages
    assert [it.total for it in told if isinstance(it, WentBust)] == [25, 24]


def test_a_deck_is_shuffled_whole_or_drawn_from_anew():
    def held(game):
        return Counter(card.code for card in play(game, seed=1).rounds[0].seats[0].hands[0].cards)

    own = {"deck": "J AS AS", "decks": 2, "target": None}
    assert held(game_of(deal_all, **own)) == {"JH": 2, "JS": 2, "JD": 2, "JC": 2, "AS": 4}

    def deal_many(self):
        for _ in range(3000):
            self.deal(1)

    drawn = held(game_of(deal_many, **own, endless=True))
    assert (drawn["AS"], drawn["JH"]) == pytest.approx((1000, 500), abs=90)


def test_a_stack_must_come_from_the_games_deck():
    assert str(play(KUHN, cards="K J").rounds[0].seats[0].hands[0]) == "K Spades"
    for cards, cause in (("A K", "deck has none"), ("K K", "2 copies of K")):
        with pytest.raises(InputError, match=cause):
            play(KUHN, cards=cards)


def test_a_games_chance_repeats_and_is_the_same_for_rivals():
    def lottery(self):
        self.deal(1)
        yield from self.ask(1)
        return {1: self.rng.randint(1, 10_000)}

    def nets(**where):
        return [ended.seats[0].net for ended in play(game, seed=1, **where).rounds]

    game = game_of(lottery, deck="2 3", whole_shoe=True)
    both = nets(rounds=16)
    assert (len(set(both)), both[8:]) == (16, nets(shoe=2))
    assert nets(cards="2 3") == nets(cards="3 2")
    rivals = compare(game, agents=["stand-on:0", "random"], tables=2, shoes=1).agents
    assert rivals[1].difference.value == 0


def test_a_chart_is_refused_where_totals_mean_something_else():
    with pytest.raises(InputError, match="is for blackjack's totals"):
        play(EASY21, agents=[DATA / "charts" / "basic-s17.csv"])


@pytest.mark.long
def test_kuhn_and_easy21_agree_with_the_reference():
    run = {"rounds": 200_000, "seed": 1, "workers": 2}
    assert agrees(simulate(KUHN, agents=[KUHN, KUHN], **run).seats[0].ev, OWN["kuhn"]["seat_1"])
    assert agrees(simulate(EASY21, agents=[EASY21], **run).seats[0].ev, OWN["easy21"]["best"])
    hits = OWN["easy21"]["best_hits_by_upcard"]
    assert json.loads(json.dumps(runpy.run_path(EASY21)["HITS"])) == hits


@pytest.mark.parametrize(
    ("game", "scripts", "cards", "nets"),
    [
        (KUHN, ["check,call", "bet"], "Q J", [2, -2]),
        (KUHN, ["bet", "fold"], "J K", [1, -1]),
        (EASY21, ["hit"], "3H 5S 9C 6H", [-1]),
        (PONTOON, ["buy,buy,twist"], "2 K 3 9 4 2 5", [6]),
        (PONTOON, ["stick"], "K K 9 9", [-1]),
        (PARTNERS, ["12", "15", "8", "8"], "6 6 5 4", [-6, 6, -6, 6]),
    ],
)
def test_the_examples_settle(game, scripts, cards, nets):
    (ended,) = play(game, agents=[f"script:{it}" for it in scripts], cards=cards).rounds
    assert [seat.net for seat in ended.seats] == nets


def test_a_contest_for_stakes_gives_units_won():
    def timid(spot):
        return "fold" if "fold" in spot.legal else "check"

    def bold(spot):
        return spot.legal[1]

    best, worst = tournament(KUHN, [timid, bold], rounds=40, seed=1).standings
    assert (best.agent, best.score.value, worst.score.value, worst.rank) == ("bold", 1, -1, 2)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [KUHN, EASY21, PONTOON, PARTNERS])
def test_the_examples_are_environments(game):
    api_test(aec_env(game), num_cycles=60)


def test_an_environment_numbers_a_games_actions():
    env = aec_env(KUHN)
    env.reset(seed=1)
    assert env.last()[0]["action_mask"].tolist() == [1, 1, 0, 0]
    env.step(1)
    assert (env.last()[0]["action_mask"].tolist(), env.last()[4]["info"]) == (
        [0, 0, 1, 1],
        {"seat": 2},
    )
    env.step(2)
    assert env.rewards == {"player_1": 1, "player_2": -1}
    with pytest.raises(InputError, match="seen_cards"):
        aec_env(KUHN, seen_cards=True)
