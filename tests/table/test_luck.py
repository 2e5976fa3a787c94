"""Luck has mean 0 whatever a bot does, and what is left without it is far less noisy."""

import gc
from collections import Counter
from fractions import Fraction

import pytest

from pitboss import Agent, BetRequest, Card, RoundAbandoned, Rules, Turn, compare, odds, simulate
from pitboss.agents.strategies import House, chase
from pitboss.table import messages as m
from pitboss.table.cards import value_name
from pitboss.table.games import new_croupier
from pitboss.table.games.casino import Casino
from pitboss.table.games.duel import Duel
from pitboss.table.games.game import GameConfig
from pitboss.table.luck import GRAINS, Luck
from pitboss.table.odds.endless import endless_worth
from pitboss.table.shoe import Shoe
from tests import bots
from tests.support import agrees


def orders(values):
    """Every distinct order of these cards. All are equally likely."""
    if not values:
        yield ()
    for value in set(values):
        rest = list(values)
        rest.remove(value)
        yield from ((value, *order) for order in orders(rest))


def eager(question):
    """Splits, doubles, surrenders and insures, so that each of those comes up."""
    if not isinstance(question, Turn):
        return 1 if isinstance(question, BetRequest) else question.hand.total != 20
    spot = question.spot
    if question.seat == m.DEALER:
        return question.accept(chase(spot) if spot.to_beat else House(False)(spot))
    wishes = ["split", {11: "double", 18: "surrender"}.get(spot.total), "hit" * (spot.total < 15)]
    return question.accept(next((wish for wish in wishes if wish in spot.legal), "stand"))


def messages_of_shoe(config, order):
    told = []
    game = new_croupier(config, told.append)
    game.start_shoe(Shoe.stack([Card(value_name(value), "Clubs") for value in order]))
    told.clear()
    while not game.shoe_is_over:
        play = game.start_round()
        while play.question:
            play.answer(eager(play.question))
        told.append(play.ending)
    return told


@pytest.mark.parametrize(
    ("game", "players", "rules", "cards", "events"),
    [
        (Casino, 1, "LS", [11, 10, 10, 8, 8, 8, 3], "DealerPeeked InsuranceTaken split double"),
        (Casino, 1, "RSA", [11, 11, 11, 11, 10, 10, 10, 9], "DealerPeeked split"),
        (Casino, 1, "ENHC OBO ES", [11, 10, 10, 8, 8, 8, 3], "InsuranceTaken split surrender"),
        (Casino, 2, "LS", [11, 10, 10, 10, 10, 8, 8, 3], "DealerPeeked split surrender"),
        (Duel, 1, None, [11, 10, 10, 10, 6, 6, 6, 4], "hit"),
    ],
)
def test_luck_sums_to_zero_over_every_order_of_a_small_shoe(game, players, rules, cards, events):
    config = GameConfig(game, players, Rules(rules))
    worth = endless_worth(config.house_rules, House(False) if rules else chase)
    lucks, seen = [], Counter()
    for order in orders(cards):
        told, luck = messages_of_shoe(config, order), Luck(worth, players)
        luck.start_shoe(cards, config.house_rules)
        lucks.append(luck.follow(told))
        seen.update(getattr(message, "action", type(message).__name__) for message in told)
    assert {*events.split(), RoundAbandoned.__name__} <= set(seen)
    assert max(lucks) > GRAINS / 2
    # Only rounding is left: half a grain for each card of each hand, or under 1e-7 of a bet.
    assert abs(Fraction(sum(lucks), len(lucks))) <= len(cards) / 2


@pytest.mark.parametrize(
    ("game", "agent", "gain"), [("casino", "basic", 10), ("casino", "hilo", 6), ("duel", None, 5)]
)
def test_the_interval_is_far_narrower_and_nothing_else_changes(game, agent, gain):
    run = {"agents": agent, "rounds": 1e6, "seed": 1, "engine": "compiled"}
    (plain,), (seat,) = (
        simulate(game, **run, remove_luck=asked).to_dict()["seats"] for asked in (False, True)
    )
    ev, adjusted, luck = seat["ev"], seat.pop("adjusted_ev"), seat.pop("luck")
    assert ev["high"] - ev["low"] >= gain * (adjusted["high"] - adjusted["low"])
    assert luck["value"] == pytest.approx(ev["value"] - adjusted["value"])
    for row in (seat, *seat.get("true_counts", ())) if game == "casino" else ():
        assert row.pop("adjusted_edge")["low"] < 1
    on_the_adjusted_figure = dict.fromkeys(["n0", "score", "n0_interval", "score_interval"])
    assert seat | on_the_adjusted_figure == plain | on_the_adjusted_figure


@pytest.mark.parametrize("rules", ["6D", "1D ENHC LS RSA HSA"])
@pytest.mark.long
def test_the_adjusted_figure_is_the_exact_one(rules):
    run = {"rules": rules, "penetration": 0, "rounds": 1e6, "seed": 1, "engine": "compiled"}
    for agent in ("basic", "stand-on:14"):
        (seat,) = simulate("casino", agents=[agent], **run, remove_luck=True).seats
        assert agrees(seat.adjusted_ev, odds("casino", agent=agent, rules=rules).ev)
        assert agrees(seat.luck, 0)


def test_it_settles_a_comparison_that_was_too_close_to_call(cli):
    line = "compare casino --agent basic --agent stand-on:17 --rounds 300 --seed 2"
    assert "too close to call" in cli(line).out
    assert "Try --remove-luck" in cli(line).out
    out = cli(f"{line} --remove-luck").out
    assert "stand-on:17 is worse than basic" in out
    assert "times narrower" in out


class Peeks(Agent):
    """Finds the dealer's hole card, and stands whenever it is ahead."""

    game = None

    async def decide(self, turn):
        if self.game is None:
            games = (item for item in gc.get_objects() if type(item) is Duel)
            self.game = next(
                game for game in games if vars(game).get("hands", {}).get(1) is turn.hand
            )
        dealer = self.game.hands[0].total
        return "hit" if turn.hand.total < (12 if dealer < 17 else min(dealer + 1, 21)) else "stand"


@pytest.mark.long
def test_a_bot_that_sees_hidden_cards_is_suspected():
    run = {"rounds": 6000, "tables": 1, "seed": 1, "remove_luck": True}
    (note,) = compare("duel", agents=[bots.timid, Peeks], **run).notes
    assert "the luck of Peeks" in note
    assert "seeing cards that it should not" in note
