"""A game of one's own gets the whole table, and no other game's judge."""

import json
import runpy
import shlex
import sys
from fractions import Fraction

import pytest

import pitboss
from pitboss import (
    Agent,
    Game,
    GameEnded,
    InputError,
    compare,
    play,
    simulate,
    tournament,
)
from pitboss.runner.bots.programs.command import exec_spec
from pitboss.table.games.duel import Duel
from tests import bots
from tests.support import ROOT, words_of
from tests.table.games import FIVE_CARD, HIDDEN, SOFT, game_file

PROGRAM = exec_spec(sys.executable, str(ROOT / "examples" / "exec" / "bot.py"))


@pytest.mark.parametrize(
    ("game", "players", "cards", "nets"),
    [
        (FIVE_CARD, 1, "2 K 3 Q 2 4 6", [2]),
        (FIVE_CARD, 1, "K 9 8 9", [-1]),
        (FIVE_CARD, 1, "K 9 8 6 Q", [1]),
        (SOFT, 2, "A K A 8 7", [1, 0]),
        (HIDDEN, 2, "A K A 8", [0, 1]),
        (HIDDEN, 3, "K Q 9 9 9 8", [Fraction(1, 2), Fraction(1, 2), 0]),
    ],
)
def test_the_examples_settle(game, players, cards, nets):
    (ended,) = play(game, players=players, cards=cards).rounds
    assert [seat.net for seat in ended.seats] == nets


@pytest.mark.parametrize("game", [FIVE_CARD, HIDDEN])
@pytest.mark.long
def test_any_kind_of_bot_plays_it_in_any_process(game):
    run = {"seed": 1, "tables": 2, "shoes": 20}
    here = simulate(game, **run, agents=["stand-on:12"], workers=1).seats[0].ev
    for bot in (bots.timid, bots.Timid, f"hosted:{bots.__file__}:Timid"):
        report = simulate(game, **run, agents=[bot], workers=2)
        assert (report.seats[0].ev, report.notes) == (here, [])
    assert simulate(game, **run, agents=[PROGRAM]).rounds == 40


def test_a_class_travels_to_workers_and_is_named_in_reports():
    class Local(runpy.run_path(FIVE_CARD)["FiveCardDuel"]):
        whole_shoe = True

    run = {"agents": ["stand-on:12", "stand-on:17"], "seed": 1, "tables": 2, "shoes": 2}
    report = compare(Local, **run, workers=2)
    assert (report.game, report.notes) == ("Local", [])
    assert report.agents == compare(Local, **run, workers=1).agents
    assert report.rounds > 40


def test_a_replay_names_the_games_file(cli):
    err = cli("simulate", HIDDEN, "--agent", "script:", "--seed", 1).err
    replay = words_of(err.splitlines()[-1])
    assert replay[:3] == ["pitboss", "play", HIDDEN]
    assert "ran out of answers" in cli(shlex.join(replay[1:])).err


@pytest.mark.parametrize("game", [FIVE_CARD, SOFT])
def test_a_contest_scores_the_plain_result(game):
    result = tournament(game, ["stand-on:17", "stand-on:22", bots.doubles], rounds=200, seed=1)
    assert [standing.agent for standing in result.standings] == ["stand-on:17", "stand-on:22"]
    assert f"pitboss play {game} " in result.disqualified[0].replay
    if game == FIVE_CARD:
        assert result.standings[0].score == simulate(game, rounds=200, seed=1).seats[0].ev


class TiesLose(Duel):
    def play(self):
        won = yield from super().play()
        return {1: won[1] or -1}


@pytest.mark.parametrize(
    "judged",
    [
        lambda game: pitboss.odds(game),
        lambda game: pitboss.grade(game, agent="stand-on:16"),
        lambda game: simulate(game, remove_luck=True),
        lambda game: simulate(game, engine="compiled"),
        lambda game: simulate(game, agents=["best"]),
        lambda game: simulate(game, agents=["nash"]),
    ],
)
@pytest.mark.parametrize("game", [TiesLose, FIVE_CARD])
def test_no_judge_is_inherited(judged, game):
    with pytest.raises(InputError, match=r"only for showdown, duel and casino, and not for \w+"):
        judged(game)


def test_a_saved_game_of_ones_own_is_not_graded(cli, tmp_path):
    (tmp_path / "game.jsonl").write_text(cli("play --format jsonl", FIVE_CARD).out)
    assert "a game of FiveCardDuel" in cli("grade", tmp_path / "game.jsonl").err
    assert "not for FiveCardDuel" in cli("play --coach", FIVE_CARD).err


def test_a_games_word_for_standing_is_conjugated(cli, tmp_path):
    file = game_file(tmp_path, "yield from self.ask(1)", "return [1]", facts="stand_word = 'pass'")
    assert "Player 1 passes" in cli("play --agent stand-on:0", file).out


def test_a_bot_in_the_hidden_showdown_always_has_a_rival():
    result = play(HIDDEN, agents=["script:hit,hit", bots.chaser], players=2, cards="2 K 8 9 10 4 5")
    assert [seat.net for seat in result.rounds[0].seats] == [0, 1]
    assert GameEnded("only one player is left") in result.messages


def test_a_games_own_names_do_not_clash_with_the_tables(cli):
    class Careless(Game):
        def __init__(self):
            self.round = self.shoe = self.config = self.upcard = None

        def play(self):
            self.deal(1)
            yield from self.ask(1)
            return self.seats

    class Asked(Agent):
        async def decide(self, turn):
            return "stand"

    (ended,) = play(Careless, agents=[Asked]).rounds
    assert [seat.outcome for seat in ended.seats] == ["push", "push"]
    assert json.loads(cli("simulate --rounds 9 --format json", SOFT).out)["game"] == "SoftShowdown"
