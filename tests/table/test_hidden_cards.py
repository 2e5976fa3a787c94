"""A card that is face down reaches no other seat."""

import random
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitboss import (
    CardHidden,
    CardShown,
    Game,
    GameEnded,
    RoundEnded,
    Turn,
    WentBust,
    play,
)
from pitboss.runner.bots.programs.wire import line_of
from pitboss.runner.envs import aec_env
from pitboss.table.cards import DECK
from pitboss.table.onlooker import Onlooker
from tests import bots
from tests.support import run_pitboss, seeds
from tests.table.games import HIDDEN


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


def secretive(plan):
    """A game that follows a plan of (step, seat), and records each card while it is face down."""

    class Secretive(Game):
        player_counts = range(3, 4)

        def play(self):
            for step, seat in [("down", 1), ("up", 2), *plan]:
                if step == "ask":
                    yield from self.hit_until_done(seat)
                elif step == "reveal":
                    self.reveal(seat)
                else:
                    self.deal(seat, face_down=step == "down")
            return [1]

    return Secretive


plans = st.lists(
    st.tuples(st.sampled_from(["up", "down", "down", "ask", "ask", "reveal"]), st.integers(1, 3)),
    max_size=10,
)


@given(plans, seeds, st.booleans())
def test_a_face_down_card_reaches_no_other_seat(plan, seed, has_dealer):
    """Swapping seat 1's first card changes nothing that seat 2 is given, until it is revealed."""
    game = type("Secret", (secretive(plan),), {"default_dealer": "stand-on:0" * has_dealer or None})
    game.play = game.play if not has_dealer else lambda self: paid(secretive(plan).play(self))
    deck = random.Random(seed).sample(DECK, len(DECK))

    def heard(cards):
        class Listener(bots.Timid):
            async def observe(self, message):
                told.append(message)

            async def decide(self, turn):
                told.append(turn)
                return await super().decide(turn)

        told, screen = [], Onlooker([2], True)
        stack = " ".join(card.code for card in cards)
        result = play(game, agents=["stand-on:0", Listener, "stand-on:0"], cards=stack)
        shown = [screen.view_of(message) for message in result.messages]
        asked = sum(isinstance(message, Turn) and message.seat == 1 for message in shown)
        roads = [until_revealed(road, cards[0]) for road in (told, shown)]
        return asked, [[(m, line_of(m)) for m in road if m != road[0]] for road in roads]

    (asked, roads), (asked_too, roads_too) = heard(deck), heard([deck[-1], *deck[1:-1]])
    if asked == asked_too:  # that a seat is no longer asked is public
        assert roads == roads_too
    assert all(deck[0].code not in line for road in roads for _, line in road)


def paid(steps):
    yield from steps
    return {}


def until_revealed(messages, card):
    return messages[: messages.index(CardShown(card, 1))]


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
