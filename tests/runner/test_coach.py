"""`--coach`, through a person's typed answers."""

import io
import json
import re

import pytest

from pitboss import odds


@pytest.fixture
def coached(cli, monkeypatch):
    def play(cards, typed, line="casino"):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(" ", "\n") + "\n"))
        outcome = cli(f"play {line} --coach --cards", cards)
        assert outcome.status == 0, outcome.err
        return outcome

    return play


def test_a_slip_is_priced_at_once_and_summed_up(coached):
    _, out, err = coached("10 4 3 10 K  10 7 10 10  9 9", "5 ? h 1 s q")
    values = odds("casino", hand="10 3", upcard=4).actions
    cost = values["stand"] - values["hit"]
    assert f"Coach: Stand (stand {values['stand']:.3f}, hit {values['hit']:.3f}, double" in err
    assert f"Coach: Better: stand. That cost {cost:.3f} a unit, {5 * cost:.3f} on your bet." in err
    assert "Coach: Right.\n" in err
    assert "Accuracy: 1 of 2 decisions, 50%." in out
    assert f"Your 1 slip cost {5 * cost:.3f} units" in out
    luck, rest = re.search(r"result was -4 units: (\S+) from luck, and (\S+) ", out).groups()
    assert float(luck) + float(rest) == pytest.approx(-4)
    assert float(rest) == pytest.approx(-5 * cost, abs=0.1)
    assert "hard 13 v 4" in out


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("1 s", "Right by basic strategy. For these exact cards, hit is better by 0.0008."),
        ("1 h", "Right. Basic strategy would stand, but these exact cards change that."),
    ],
)
def test_neither_basics_play_nor_the_exact_one_is_a_mistake(coached, typed, said):
    _, out, err = coached("10 4 2 10 9 5", typed)
    assert said in err
    assert "Accuracy: 1 of 1 decision, 100%." in out


def test_the_count_is_shown_on_request(coached):
    _, _, err = coached("5 4 6 5 10 10  2 3 4 5", "1 d c q", "casino --rules 1D --counting")
    assert "running count +2, true count +2.3, with 0.9 decks unseen" in err


def test_json_lines_stay_clean(coached):
    _, out, err = coached("10 10 2 10", "s", "duel --format jsonl")
    assert json.loads(out.splitlines()[-1])["type"] == "round_ended"
    assert "Better: hit" in err
    assert "Accuracy: 0 of 1" in err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--coach --counting", "--counting does not apply to showdown"),
        ("casino --coach --agent basic", "pitboss grade"),
        ("casino --counting", "without --coach"),
    ],
)
def test_bad_options(cli, line, said):
    status, _, err = cli(f"play {line}")
    assert status == 2
    assert said in err
