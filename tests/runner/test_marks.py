"""Scores to mark by: fixed rivals, long matches, and names of the caller's own."""

import json
from collections import Counter
from pathlib import Path

import pytest

from pitboss import AgentError, InputError, odds, tournament
from tests.runner.bot_folders import write
from tests.runner.contests import agent, function, scores
from tests.support import agrees, run_pitboss

pytestmark = pytest.mark.usefixtures("bot_folder")
# Each answer changes it, so any that it gave to another entrant would show.
MOODY = function("14 + next(n) % 5", "import itertools; n = itertools.count()")
COIN = function(step="return random.choice(['hit', 'stand'])")
DIARIST = """
import json, pitboss
class Bot(pitboss.Agent):
    def __init__(self):
        self.seat, self.rounds = None, []
    async def observe(self, message):
        if isinstance(message, pitboss.RoundEnded):
            self.rounds.append([str(it.hands[0]) for it in message.seats])
    async def decide(self, turn):
        self.seat = turn.seat
        return "stand"
    async def aclose(self):
        print(json.dumps([self.seat, self.rounds]), file=open("diary", "a"))
"""


def diary():
    return [json.loads(line) for line in Path("diary").read_text().splitlines()]


@pytest.mark.parametrize(
    ("game", "others"), [("showdown", "against"), ("duel", "dealer"), ("casino", "against")]
)
def test_a_score_does_not_depend_on_who_else_entered(game, others):
    write({"rival.py": MOODY, "week1/dana.py": COIN, "week2/dana.py": COIN})
    options = {"rounds": 200, "seed": 1, others: "rival.py"}
    alone = tournament(game, ["week1/dana.py"], **options)
    among = tournament(game, ["random", "week2/dana.py", "stand-on:12"], **options)
    assert scores(among)["week2/dana.py"] == scores(alone)["week1/dana.py"]


@pytest.mark.long
@pytest.mark.parametrize(
    "options", ["showdown --players 2 --against rival.py", "duel --dealer rival.py"]
)
def test_any_workers_give_the_same_standings(options):
    write({"rival.py": MOODY, "a.py": COIN, "b.py": MOODY, "c.py": agent(), "d.py": "("})
    line = f"tournament {options} a.py b.py c.py d.py --rounds 1300 --seed 1 --format json"
    one, some = (run_pitboss(*line.split(), f"--workers={number}").out for number in (1, 3))
    assert one == some
    assert len(json.loads(one)["standings"]) == 3


def test_a_score_is_the_mean_of_the_exact_shares_in_each_seat():
    bot, rivals = "stand-on:14", ["stand-on:19", "stand-on:16"]
    lineups = [[*rivals[:seat], bot, *rivals[seat:]] for seat in range(3)]
    exact = sum(odds("showdown", agents=it).seats[n].ev for n, it in enumerate(lineups)) / 3
    result = tournament("showdown", [bot], against=rivals, rounds=1500, seed=1)
    assert agrees(scores(result)[bot], exact, slack=0.003)  # for the odds' endless deck
    assert (result.against, result.players, result.match) == (rivals, 3, 10)
    assert scores(result)[bot].margin < 0.005


def test_an_entrant_has_each_seat_equally_often_and_no_deal_twice():
    write({"diarist.py": DIARIST})
    options = {"rounds": 30, "match": 5, "seed": 1}
    result = tournament("showdown", ["diarist.py"], against="stand-on:2", **options)
    tables = diary()
    assert Counter(seat for seat, _ in tables) == {1: 20, 2: 20, 3: 20}
    assert {len(rounds) for _, rounds in tables} == {5}
    assert len({str(hands) for _, rounds in tables for hands in rounds}) == 300
    assert (result.match, result.standings[0].rounds) == (5, 300)
    assert any("300 rounds or more, and not 30" in note for note in result.notes)


@pytest.mark.long
def test_a_match_is_played_in_whole_shoes():
    write({"diarist.py": DIARIST})
    result = tournament("duel", ["diarist.py"], rounds=1, match=70, seed=1)
    lengths = [len(rounds) for _, rounds in diary()]
    assert (len(lengths), sum(lengths)) == (20, result.standings[0].rounds)
    assert all(70 <= length < 140 for length in lengths)


def test_entrants_who_meet_stay_for_the_match():
    write({"diarist.py": DIARIST})
    result = tournament("showdown", ["diarist.py", "stand-on:17"], rounds=50, match=3, seed=1)
    _qualifying, *tables = diary()
    assert [len(rounds) for _, rounds in tables] == [3] * 40
    assert (result.against, result.match) == ([], 3)


@pytest.mark.parametrize("source", [function, agent])
def test_a_rivals_failure_ends_the_contest_and_blames_no_entrant(source):
    write({"rival.py": source(step="1 / 0")})
    with pytest.raises(AgentError, match=r"(?s)A rival failed.*rival\.py.*ZeroDivision") as caught:
        tournament("showdown", ["random"], against="rival.py", rounds=30)
    partial = caught.value.partial
    assert (partial.disqualified, partial.unfinished) == ([], ["random"])
    assert (partial.complete, partial.error) == (False, str(caught.value))


def test_the_text_names_the_rivals_and_the_match(cli):
    out = cli("tournament showdown random --against best --against stand-on:15 --rounds 30").out
    assert "Each entrant meets best and stand-on:15, in matches of at least 1 round." in out


@pytest.mark.long
def test_a_dict_names_the_entrants_and_changes_nothing_else():
    write({"dana/mine.py": function(15)})
    bots = ["dana", lambda spot: "stand", "stand-on:17"]
    options = {"rounds": 30, "seed": 1}
    named = tournament("showdown", dict(zip("zyx", bots, strict=True)), **options)
    plain = scores(tournament("showdown", ["hosted:dana", *bots[1:]], **options))
    assert scores(named) == {"z": plain["dana"], "y": plain["<lambda>"], "x": plain["stand-on:17"]}
    row = named.to_rows()[0]
    assert [row[key] for key in ("game", "seed", "rounds", "complete")] == ["showdown", 1, 30, True]


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("duel", {"against": "random"}, "seats 1"),
        ("showdown", {"against": ["random"] * 3, "players": 3}, "seats 3"),
        ("showdown", {"against": "broken.py"}, "does not import"),
        ("showdown", {"against": "human"}, "human"),
        ("showdown", {"match": 0}, "--match"),
        ("showdown", {"match": 1, "rounds": 1e9}, "at most 1,000,000 tables"),
        ("casino", {"players": 3}, "with no --against"),
    ],
)
def test_bad_terms_are_refused_at_once(game, options, words):
    write({"broken.py": "("})
    with pytest.raises(InputError, match=words):
        tournament(game, ["random", "stand-on:17"], **options)
