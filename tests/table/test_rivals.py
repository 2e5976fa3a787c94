"""Bots that see their rivals, and the seats that rivals take."""

import functools

import pytest

from pitboss import (
    Agent,
    InputError,
    Rivals,
    Spot,
    Turn,
    compare,
    odds,
    play,
    simulate,
)
from tests.bots import chaser


def test_a_turn_tells_of_its_rivals():
    class Watcher(Agent):
        async def decide(self, turn):
            asked.append(turn)
            return "stand"

    asked = []
    seats = ["script:hit", "script:hit,stand", Watcher, "stand-on:0"]
    play(agents=seats, cards="K 2 9 8 Q 3 9 7 5 4")
    assert [turn.rivals for turn in asked] == [Rivals((15, 9), 1, True), Rivals((15, 9), 1, False)]
    made = Turn.of("9 9", others=["K Q 5", "2 3 4", "8 7"], seat=3, have_hit=True)
    assert (made.rivals, made.spot) == (asked[0].rivals, asked[0].spot)
    asked.clear()
    play(agents=["script:hit", Watcher, "stand-on:0"], cards="K 9 8 Q 9 7 5")
    assert asked[0].rivals == Rivals((15,), 1, False)  # a hit that went bust does not count
    play("duel", agents=[Watcher], seed=1, rounds=1)
    assert asked[-1].rivals is None


def test_a_turn_for_duels_dealer():
    turn = Turn.of("10 6", to_beat=18)
    assert (turn.seat, turn.spot) == (0, Spot(16, upcard=10, to_beat=18))
    assert Turn.of("A 5", others=["2 3"]).spot == Spot(16)


@pytest.mark.parametrize(
    "given",
    [
        {"others": "10 8"},
        {"others": ["K A"]},
        {"others": ["K Q 5"]},
        {"others": ["9 8"], "seat": 3},
        {"others": ["9 8"], "have_hit": True},
        {"others": ["9 8"], "upcard": 5},
        {"seat": 2},
        {"to_beat": 22},
    ],
)
def test_a_turn_that_cannot_come_up_is_refused(given):
    with pytest.raises(InputError):
        Turn.of("10 6", **given)


@pytest.mark.parametrize("prefix", ["", "hosted:"])
def test_a_file_may_hold_a_function_of_two_things(tmp_path, prefix):
    source = (
        "def go(spot, rivals):\n    return 'hit' if spot.total < max(rivals.totals) else 'stand'"
    )
    (tmp_path / "bot.py").write_text(source)
    played = play(agents=[f"{prefix}{tmp_path / 'bot.py'}"], seed=1, rounds=30).rounds
    assert played == play(agents=[chaser], seed=1, rounds=30).rounds


def test_rivals_with_a_default_are_given_unless_there_is_a_dealer():
    def unsure(spot, rivals=None):
        return "stand" if rivals is None else chaser(spot, rivals)

    def by_name(spot, *, rivals=None):
        return unsure(spot, rivals)

    def net(game, bot):
        return simulate(game, agents=[bot], rounds=300, seed=1).seats[0].net

    for bot in (unsure, by_name):
        assert net("showdown", bot) == net("showdown", chaser) != net("showdown", "stand-on:0")
        assert net("duel", bot) == net("duel", "stand-on:0")
    given, plain = (odds("showdown", agent=it, players=2) for it in (unsure, chaser))
    assert given.seats[0].ev == plain.seats[0].ev


def handing_on(function, *more):
    return functools.wraps(function)(lambda *given: function(*given, *more))


@pytest.mark.parametrize("decorator", [functools.cache, handing_on])
def test_a_decorated_bot_is_given_its_rivals(decorator):
    plain, decorated = (odds("showdown", agent=it, players=2) for it in (chaser, decorator(chaser)))
    assert decorated.seats == plain.seats


def test_a_decorator_may_supply_a_second_argument_itself():
    bot = handing_on(lambda spot, limit: "hit" if spot.total < limit else "stand", 17)
    ours, default = (odds("showdown", agent=it, players=2) for it in (bot, "stand-on:17"))
    assert ours.seats[0].ev == default.seats[0].ev


@pytest.mark.parametrize("engine", ["agents", "compiled"])
def test_rivals_take_any_seat_against_any_others(engine):
    run = {"seed": 1, "tables": 300, "shoes": 1, "players": 4, "engine": engine}
    against = ["stand-on:12", "stand-on:19"]
    first, second = compare(
        "showdown", agents=["stand-on:17", "stand-on:15"], against=against, seat=2, **run
    ).agents
    alone = simulate("showdown", agents=[against[0], "stand-on:15", *against[1:] * 2], **run).seats[
        1
    ]
    assert (second.seat, second.ev) == (2, alone.ev)
    assert second.difference.value == pytest.approx(second.ev.value - first.ev.value)


def test_a_replay_of_compare_keeps_the_seats(cli):
    err = cli(
        "compare showdown --agent best --agent script: --against random --seat 3 --seed 1"
    ).err
    replay = err.splitlines()[-1].removeprefix("  pitboss ")
    assert "--seat 3 --against random --against random" in replay
    assert cli(replay).err.splitlines()[-3] == err.splitlines()[-3]
