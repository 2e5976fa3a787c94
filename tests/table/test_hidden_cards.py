"""How cards that are face down are announced. test_secrets.py holds that none leaks."""

import runpy

import pytest
from hypothesis import given

from pitboss import (
    ActionTaken,
    CardDiscarded,
    CardHidden,
    CardShown,
    Game,
    GameEnded,
    RoundEnded,
    Turn,
    WentBust,
    play,
)
from pitboss.runner.envs import aec_env
from tests.support import run_pitboss, seeds
from tests.table.games import HIDDEN, game_of


def test_busts_follow_the_deal_in_seat_order_and_a_hidden_one_waits():
    class Heavy(Game):
        aces_drop = False

        def play(self):
            for seat in (3, 3, 2, 2, 1):
                self.deal(seat)
            self.deal(1, face_down=True)
            self.announce(GameEnded("enough"))
            return []

    told = play(Heavy, players=3, cards="A A A A 2 3").messages
    assert told[8:11] == [WentBust(2, 22), WentBust(3, 22), GameEnded("enough")]
    told = play(Heavy, players=3, cards="2 2 2 2 A A").messages
    assert [type(message) for message in told[7:]] == [
        *(CardHidden, GameEnded, CardShown, WentBust, RoundEnded)
    ]


@pytest.fixture(scope="module")
def hidden_game():
    return runpy.run_path(HIDDEN)["HiddenShowdown"]


@given(seed=seeds)
def test_an_observation_has_no_other_seats_hidden_card(hidden_game, seed):
    env = aec_env(hidden_game, seen_cards=True)
    env.reset(seed=seed)
    deal = [m for m in play(hidden_game, seed=seed).messages if isinstance(m, CardShown)][:3]
    up = [shown.card.value for shown in deal]
    for seat, agent in enumerate(env.possible_agents):
        own, *_, first, second = env.observe(agent)["observation"][:7]
        if not env.terminations[agent]:
            assert [first, second] == up[:seat] + up[seat + 1 :]
            assert own > up[seat]
            assert env.observe(agent)["observation"][7:-1].sum() == 3


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_human_is_shown_no_other_hidden_card(form):
    line = ("play", HIDDEN, "--agent=human", "--cards", "2H 9S 3H KD", "--players=2")
    _, out, err = run_pitboss(*line, f"--format={form}", typed="s\n")
    before = out[: out.index("nobody hit")]
    assert ("2 Hearts" if form == "text" else "2H") in before
    assert "9 Spades" not in before + err
    assert "9S" not in before
    assert "9 Spades, K Diamonds" in run_pitboss(*line[:2], *line[3:], "--agent=stand-on:0").out


@pytest.mark.parametrize(
    ("cards", "is_heard"),
    [("K 9 5", True), ("2 9 5", True), ("K A Q", True), ("2 K Q 5", False)],
    ids=["bust in secret", "asked", "a soft 21 shows", "bust for all to see"],
)
def test_a_seat_is_heard_to_stand_unless_all_can_see_why_it_is_not_asked(cards, is_heard):
    def deal_all(self):
        self.deal(1, face_down=True)
        while self.peek():
            self.deal(1)
        yield from self.hit_until_done(1)

    told = play(game_of(deal_all), agents=["stand-on:0"], cards=cards).messages
    assert (ActionTaken(1, "stand") in told) == is_heard


@pytest.mark.parametrize(("place", "heard", "shown"), [(0, "KS", 0), (1, None, 10)])
def test_a_hidden_card_is_told_from_its_twin(place, heard, shown):
    def drop_one(self):
        self.deal(1)
        self.deal(1, face_down=True)
        self.discard(1, self.hands[1].cards[place])
        yield from self.ask(2)

    told = play(game_of(drop_one, decks=2), agents=["random"] * 2, cards="KS KS").messages
    discarded, turn = (it for it in told if isinstance(it, CardDiscarded | Turn))
    assert (discarded.card and discarded.card.code, turn.others[0].total) == (heard, shown)
