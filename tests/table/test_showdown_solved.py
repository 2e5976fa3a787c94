"""Showdown's odds, its best play and its luck."""

import itertools
import json
from functools import cache

import numpy as np
import pytest

from pitboss import (
    Card,
    InputError,
    Rivals,
    Spot,
    Turn,
    chart,
    compare,
    grade,
    odds,
    play,
    simulate,
)
from pitboss.agents.solved import Solved
from pitboss.runner.bots.specs import player_for
from pitboss.runner.grading.appraiser import facing
from pitboss.runner.judges.showdown import ShowdownJudge
from pitboss.table.cards import VALUES, value_name
from pitboss.table.games import new_croupier
from pitboss.table.games.game import GameConfig
from pitboss.table.games.showdown import Showdown
from pitboss.table.luck import GRAINS
from pitboss.table.odds.showdown_luck import ShowdownLuck
from pitboss.table.shoe import Shoe
from tests.bots import chaser
from tests.support import REFERENCE, agrees, run_pitboss

SOLVED = REFERENCE["showdown_solved"]
USUAL = "stand-on:17"


def odd_one(spot, rivals):
    """Uses everything that it is given."""
    limit = (
        13 + 2 * rivals.have_hit + rivals.to_act + (rivals.totals[0] > 17) + 3 * (spot.pair == 7)
    )
    return "hit" if spot.total < limit else "stand"


def splits_hairs(spot):
    return "hit" if spot.total < 15 or spot.pair == 9 else "stand"


def shares(*agents):
    return [seat.ev for seat in odds("showdown", players=len(agents), agents=agents).seats]


def in_seat(seat, players, agent):
    return [USUAL] * (seat - 1) + [agent] + [USUAL] * (players - seat)


@pytest.mark.parametrize("players", [2, 3])
def test_the_odds_agree_with_the_reference(players):
    endless = {name: by_players[str(players)] for name, by_players in SOLVED["endless"].items()}
    assert shares(*[USUAL] * players) == pytest.approx(endless["default"], abs=2e-6)
    assert shares(*["nash"] * players) == pytest.approx(endless["all_nash"], abs=2e-6)
    for seat, best in enumerate(endless["best"], start=1):
        assert shares(*in_seat(seat, players, "best"))[seat - 1] == pytest.approx(best, abs=2e-6)


def by_recursion(bots):
    """The same shares, straight from the rules. A hand is its total and its pair."""
    seats, cards = range(len(bots)), [*VALUES, 10, 10, 10]

    @cache
    def value(hands, seat, hitters):
        still_in = [s for s in seats if hands[s][0] <= 21]
        best = max((hands[s][0] for s in still_in), default=0)
        lap_is_over = seat == len(bots)
        if best == 21 or len(still_in) < 2 or (lap_is_over and not hitters & {*still_in}):
            winners = np.array([hands[s][0] == best for s in seats])
            return winners / max(1, winners.sum())
        if lap_is_over:
            return value(hands, 0, frozenset())
        order = [s for s in [*seats[seat + 1 :], *seats[:seat]] if s in still_in]
        totals, to_act = tuple(hands[s][0] for s in order), sum(s > seat for s in order)
        question = (
            Spot(hands[seat][0], pair=hands[seat][1]),
            Rivals(totals, to_act, bool(hitters & {*order})),
        )
        if seat not in still_in or bots[seat](*question) == "stand":
            return value(hands, seat + 1, hitters)
        drawn = ((min(hands[seat][0] + card, 22), None) for card in cards)
        after = ((*hands[:seat], hand, *hands[seat + 1 :]) for hand in drawn)
        return sum(value(it, seat + 1, hitters | {seat}) for it in after) / len(cards)

    deals = [(a + b, a if a == b else None) for a in cards for b in cards]
    chances = {hand: deals.count(hand) / len(deals) for hand in set(deals)}
    return sum(
        np.prod([chances[hand] for hand in hands]) * value(hands, 0, frozenset())
        for hands in itertools.product(chances, repeat=len(bots))
    )


@pytest.mark.parametrize("players", [2, pytest.param(3, marks=pytest.mark.long)])
def test_the_odds_of_any_strategies_follow_the_rules(players):
    expected = by_recursion([lambda spot, _: splits_hairs(spot), odd_one, chaser][:players])
    assert shares(*[splits_hairs, odd_one, chaser][:players]) == pytest.approx(expected, abs=1e-12)


def test_asking_best_gives_the_odds_that_its_table_does():
    def asked(spot, rivals, best=Solved(is_nash=False)):  # noqa: B008
        return best(spot, rivals)

    assert shares(USUAL, asked, "nash") == pytest.approx(shares(USUAL, "best", "nash"), abs=1e-12)


def turn_at(totals, seat, have_hit):
    ranks = iter(["10", "J", "Q", "K"])
    hands = [f"{next(ranks)} {total - 10}" if total > 11 else f"{total - 2} 2" for total in totals]
    return Turn.of(hands.pop(seat - 1), others=hands, seat=seat, have_hit=have_hit)


@pytest.mark.parametrize("position", SOLVED["positions"], ids=lambda it: str(it["totals"]))
def test_a_positions_values(position):
    turn = turn_at(position["totals"], position["seat"], position["have_hit"])
    game = GameConfig(Showdown, len(position["totals"]))
    lineup = dict.fromkeys(range(1, game.players + 1), player_for(None, game))
    values = facing(ShowdownJudge(game, None), turn.seat, lineup).values(turn)
    assert values == pytest.approx({"hit": position["hit"], "stand": position["stick"]}, abs=1e-7)
    assert (Solved(is_nash=True)(turn.spot, turn.rivals) == "hit") == (position["nash"] == "hit")


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lambda: play("duel", agents=[chaser]), "played against a dealer, with no rivals"),
        (lambda: chart(chaser), "played against a dealer, with no rivals"),
        (lambda: simulate("showdown", agents=[chaser], engine="compiled"), "sees its rivals"),
        (lambda: simulate("showdown", remove_luck=True, engine="compiled"), "--engine agents"),
        (lambda: play("duel", agents=["nash"]), "only be a player in showdown"),
        (lambda: odds("showdown", players=5), "--remove-luck"),
        (lambda: grade("showdown", counting=True), "--counting does not apply"),
        (lambda: compare("showdown", agents=[USUAL] * 2, seat=4), "from 1 to 3"),
    ],
)
def test_what_does_not_apply_is_refused(run, cause):
    with pytest.raises(InputError, match=cause):
        run()


@pytest.mark.parametrize(
    ("players", "deck"),
    [(2, [11, 10, 10, 10, 10, 6, 6, 5]), (3, [11, 11, 10, 10, 10, 10, 10, 10, 9, 6])],
)
@pytest.mark.parametrize("bot", [chaser, odd_one])
def test_luck_sums_to_zero_over_every_order_of_a_small_deck(players, deck, bot):
    def orders(left):
        for value in set(left):
            rest = [*left]
            rest.remove(value)
            yield from ([value, *order] for order in orders(rest)) if rest else [[value]]

    meter = ShowdownLuck([17, 12, 19][:players], np.array([deck.count(value) for value in VALUES]))
    lucks = []
    for order in orders(deck):
        told = []
        croupier = new_croupier(GameConfig(Showdown, players), told.append)
        croupier.start_shoe(Shoe.stack([Card(value_name(value), "Clubs") for value in order]))
        round = croupier.start_round()
        while turn := round.question:
            round.answer(turn.accept(bot(turn.spot, turn.rivals)))
        lucks.append([*meter.follow(told).values()])
    assert np.abs(np.mean(lucks, axis=0)).max() <= 0.5  # of a grain, to which luck is rounded
    assert np.std(lucks, axis=0).min() > GRAINS / 10


@pytest.mark.parametrize("agent", [USUAL, "best"])
@pytest.mark.parametrize(
    "players", [2, 3, *(pytest.param(n, marks=pytest.mark.long) for n in (4, 5, 6))]
)
@pytest.mark.long
def test_removing_luck_narrows_the_interval_fourfold(players, agent):
    run = {"agents": [agent], "players": players, "rounds": 4000, "seed": 1, "workers": 1}
    seats = simulate("showdown", **run, remove_luck=True).seats
    assert seats[0].ev.margin >= 4 * seats[0].adjusted_ev.margin
    assert all(agrees(seat.luck, 0) for seat in seats)


@pytest.mark.long
@pytest.mark.parametrize("agent", ["best", "nash"])
@pytest.mark.parametrize("players", range(2, 7))
def test_the_solved_bots_win_their_share_with_a_real_deck(players, agent):
    known = SOLVED["one_deck"][agent].get(str(players))
    truth = known[0] if known else SOLVED["one_deck_seat_1_simulated"][agent][str(players)]
    run = {"agents": [agent], "players": players, "rounds": 20_000, "seed": 1, "remove_luck": True}
    found = simulate("showdown", **run).seats[0].adjusted_ev
    assert agrees(found, truth, slack=0.001 if players <= 4 else 0.004)


@pytest.mark.parametrize(("players", "seat"), [(2, 2), (3, 1), (4, 3), (6, 6)])
@pytest.mark.long
def test_best_makes_no_mistake(players, seat):
    found = grade("showdown", agent="best", players=players, seat=seat, decisions=300, seed=1)
    assert (found.mistakes, found.total_cost, found.seat) == (0, 0, seat)
    assert (found.ungraded > 0, found.best_ev is None) == (players > 4, players > 4)


@pytest.mark.long
def test_a_grade_agrees_with_the_odds_and_tells_habits(cli):
    found = grade("showdown", agent="stand-on:15", seat=2, decisions=6000, seed=1)
    assert found.expected_ev.low < shares(*in_seat(2, 3, "stand-on:15"))[1] < found.expected_ev.high
    assert found.habits[0].situation.startswith("sticks while behind")
    worst = found.to_dict()["costliest"][0]
    assert (worst["upcard"], set(worst["rivals"])) == (None, {"totals", "to_act", "have_hit"})
    assert (
        f"Player 2 {'hits' if worst['played'] == 'hit' else 'sticks'}"
        in cli(worst["replay"][8:]).out
    )
    assert "endless deck, against rivals who stand on 17" in cli("grade showdown --rounds 5").out


def test_a_saved_showdown_is_graded_with_or_without_rivals(cli, tmp_path):
    saved = tmp_path / "game.jsonl"
    live = grade("showdown", agent="random", players=4, seat=3, rounds=40, seed=1, save=saved)
    assert grade(saved, seat=3).costliest == live.costliest != []
    new = ("rivals", "game", "seed", "table", "agents")
    records = map(json.loads, saved.read_text().splitlines())
    old = ({name: value for name, value in it.items() if name not in new} for it in records)
    saved.write_text("".join(f"{json.dumps(record)}\n" for record in old))
    assert grade(saved, seat=3).costliest == live.costliest


def test_the_coach_hints_and_judges():
    table = ("play", "--coach", "--players", 2, "--cards", "K Q 8 9 5")
    status, out, err = run_pitboss(*table, typed="?\ns\n")
    assert status == 0
    assert "Coach: Hit (hit +0.154, stick +0.000)." in err
    assert "Better: hit. That cost 0.154 wins." in err
    assert "sticks while behind" in out
