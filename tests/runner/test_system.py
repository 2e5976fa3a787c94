"""`--system`, and the replays of mistakes that rest on the cards seen."""

import io
import shlex

import pytest

from pitboss import Count, grade, play
from tests.support import words_of

ACES = Count("hiopt2", decks="half", insure=2, bets={-1: 0, 0: 1, 3: 9}, plays=["12 v 4: stand 1"])
# Two rounds of low cards, if the player stands.
LOW = "2 6 3 6 5  2 4 3 4 9"


@pytest.mark.parametrize("counter", ["hilo", ACES])
def test_a_counter_graded_against_itself_is_faultless(counter, tmp_path):
    table = {"rules": "1D", "penetration": 1, "players": 3, "limits": "1-6", "seed": 1}
    file = tmp_path / "game.jsonl"
    live = grade("casino", agent=counter, system=counter, rounds=30, save=file, **table)
    assert '"discards"' in file.read_text()
    for found in (live, grade(file, system=counter)):
        assert (found.counting, found.mistakes, found.wrong_bets) == (True, 0, 0)
        assert found.decisions == live.decisions > 20


def saved(cli, tmp_path, line):
    status, out, err = cli(f"{line} --format jsonl")
    assert status == 0, err
    (tmp_path / "game.jsonl").write_text(out)
    return tmp_path / "game.jsonl"


def test_what_differs_from_the_system_is_a_mistake(cli, tmp_path):
    # The counts at the bets are 0, +5 and +9. Hi-Lo insures the third round.
    cards = f"{LOW}  10 A 10 9"
    game = saved(cli, tmp_path, f"play casino --rules 1D --cards '{cards}' --agent stand-on:0")
    found = grade(game, system="hilo")
    slips = {(slip.round, slip.played, slip.best) for slip in found.costliest}
    assert slips == {(1, "stand", "hit"), (2, "stand", "hit"), (3, "decline", "insure")}
    assert (found.system, found.wrong_bets) == ("hilo", 2)
    assert (
        "3 mistakes in 4 decisions and 2 wrong bets, by hilo."
        in cli(f"grade {game} --system hilo").out
    )
    assert grade(game).wrong_bets is None


def test_the_coach_holds_a_person_to_the_system(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1 s ? 2 c ? h s q ".replace(" ", "\n")))
    line = "play casino --rules 1D --coach --system hilo --cards '2 6 3 6 5  10 10 6 7 2  9'"
    status, out, err = cli(line)
    assert status == 0
    for said in (
        "At a count of +3, hilo would hit. That cost",
        "Coach: At a count of +5, hilo would bet 12.",
        "Wrong bet. At a count of +5, hilo would bet 12.",
        "hilo running count +4, true count +4, with 0.8 decks unseen.",
        "Coach: At a count of +4, hilo would stand.\n",
        "Coach: Right.",
    ):
        assert said in err
    assert "Accuracy: 1 of 3 decisions" in out
    assert "You made 1 wrong bet, by hilo." in out


@pytest.mark.parametrize("game", ["casino", "duel"])
def test_a_replay_shows_the_mistake_with_the_cards_seen(cli, tmp_path, game):
    found = grade(game, agent="stand-on:13", counting=True, rounds=6, seed=2)
    slip = max(found.costliest, key=lambda slip: slip.round)
    assert slip.round > 1
    file = saved(cli, tmp_path, shlex.join(words_of(slip.replay)[1:]))
    assert slip in grade(file, counting=True).costliest
    assert (
        found.habits[0].costliest.replay
        in cli(f"grade {game} --agent stand-on:13 --counting --rounds 6 --seed 2").out
    )


def test_a_replay_insures_in_the_round_that_was_insured(cli, tmp_path):
    cards, script = "9 A 9 K  8 A 9 Q", "script:decline,insure"
    file = saved(cli, tmp_path, f"play casino --cards '{cards}' --agent {script}")
    (slip,) = grade(file, counting=True).costliest
    assert slip.replay.endswith(script)
    game = play("casino", cards=cards, agents=[script])
    assert [ended.seats[0].insured for ended in game.rounds] == [False, True]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("grade duel --system hilo", "--system does not apply to duel"),
        ("grade casino --system basic", "it is not a counter"),
        ("play casino --system hilo", "--system does not apply without --coach"),
        ("play showdown --coach --system hilo", "--system does not apply to showdown"),
    ],
)
def test_a_system_that_does_not_fit_is_refused(cli, line, cause):
    status, _, err = cli(line)
    assert status == 2
    assert cause in err
