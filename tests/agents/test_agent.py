from functools import partial

import pytest

import pitboss
from pitboss import Action, ActionTaken, Agent, CardShown, InputError, Spot, Turn, play, play_table
from tests import bots


def lazy_dealer(spot: Spot) -> Action:
    return Action.STAND


class Spy(Agent):
    def __init__(self):
        self.seen = []

    async def observe(self, message):
        if isinstance(message, CardShown):
            self.seen.append(str(message.card))

    async def decide(self, turn: Turn) -> Action:
        return Action.HIT if turn.hand.total < 12 else Action.STAND


@pytest.mark.anyio
async def test_spy_beats_a_lazy_dealer():
    spy = Spy()
    result = await play_table("duel", agents=[spy], dealer=lazy_dealer, cards="4S JH 5S 6D 10C")
    assert result.rounds[0].seats[0].outcome == "win"
    assert spy.seen == ["4 Spades", "J Hearts", "5 Spades", "10 Clubs", "6 Diamonds"]
    assert result.rounds[0] in result.messages


class Gambler(bots.Timid):
    def __init__(self, draws=None):
        self.draws = [] if draws is None else draws

    async def decide(self, turn):
        self.draws.append(self.rng.random())
        return await super().decide(turn)


def test_rng_follows_the_seed_table_shoe_and_seat():
    def first_draw(seat=1, **place):
        gambler = Gambler()
        play("casino", agents=[*[bots.timid] * (seat - 1), gambler], **{"seed": 1, **place})
        return gambler.draws[0]

    changes = [{}, {"seed": 2}, {"table": 2}, {"shoe": 2}, {"seat": 2}]
    assert first_draw() == first_draw()
    assert len({first_draw(**change) for change in changes}) == len(changes)


def test_a_later_shoe_replays_with_the_same_random_moves():
    whole = play("duel", agents=["random"], seed=3, rounds=150).rounds
    second = play("duel", agents=["random"], seed=3, shoe=2).rounds
    start = whole.index(second[0])
    assert whole[start : start + len(second)] == second


def test_rng_never_changes_the_cards():
    assert (
        play("duel", agents=[Gambler], seed=1).rounds
        == play("duel", agents=[bots.timid], seed=1).rounds
    )


def test_a_partial_makes_the_agent():
    draws = []
    play("duel", agents=[partial(Gambler, draws)], cards="K K 5 K")
    assert len(draws) == 1


def test_the_dealer_is_told_what_to_beat():
    spots = []
    play("duel", dealer=lambda spot: spots.append(spot) or "stand", cards="K 5 9 5")
    assert spots == [Spot(10, False, 5, 5, frozenset({"hit", "stand"}), to_beat=19)]


@pytest.mark.parametrize(
    ("spec", "bet", "actions"),
    [
        ("stand-on:17", 1, ["hit"]),
        ("script:double", 1, ["double"]),
        ("basic", 1, ["surrender"]),
        ("hilo", 1, ["surrender"]),
        ("hilo:5,9", 5, ["surrender"]),
        (f"{bots.__file__}:Timid", 1, ["stand"]),
    ],
)
def test_each_player_plays_16_against_a_ten_its_own_way(spec, bet, actions):
    result = play("casino", agents=[spec], rules="6D S17 DAS LS", cards="10 K 6 9 5")
    taken = [m.action for m in result.messages if isinstance(m, ActionTaken) and m.seat == 1]
    assert (result.rounds[0].seats[0].bet, taken) == (bet, actions)


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        (bots.async_strategy, "is `async`"),
        (dict, "must extend pitboss.Agent"),
        (Agent, "has no `async def decide"),
        (lambda: None, "must take one argument"),
        (17, "is not a bot"),
    ],
)
def test_what_is_no_bot_is_refused(bot, complaint):
    with pytest.raises(InputError, match=complaint):
        play(agents=[bot])


@pytest.mark.parametrize("name", sorted({*pitboss.__all__} - {"DEALER"}))
def test_each_public_class_and_function_is_there_and_documented(name):
    assert getattr(pitboss, name).__name__ == name
    doc = getattr(pitboss, name).__doc__
    assert doc.strip().endswith(".")  # a sentence, where a dataclass would have made up its own
