"""A result says who played, in which run, and what went wrong."""

import json
from pathlib import Path

import pytest

from pitboss import AgentError, InputError, compare, grade, odds, play, simulate
from pitboss.runner.caller import Interrupted

SHORT = {"tables": 2, "shoes": 1, "seed": 7}
LAMBDAS = {
    "timid": lambda spot: "stand",
    "[bold]": lambda spot: "hit" if spot.total < 17 else "stand",
}


def names_in(result):
    return [row["agent"] for row in result.to_rows()]


def test_the_keys_of_a_dict_name_the_bots():
    assert names_in(simulate("showdown", agents=LAMBDAS, **SHORT)) == [*LAMBDAS, "stand-on:17"]
    assert names_in(simulate("casino", agents=LAMBDAS, engine="compiled", **SHORT)) == [*LAMBDAS]
    assert names_in(compare("showdown", agents=LAMBDAS, seat=2, **SHORT)) == [*LAMBDAS]
    assert odds("duel", agents={"mine": "stand-on:15"}).agent == "mine"


def test_a_named_counter_file_still_brings_its_rules(tmp_path):
    (file := tmp_path / "mine.toml").write_text('system = "hilo"\nrules = "2D"')
    report = simulate("casino", agents={"mine": file}, **SHORT)
    assert (report.rules.decks, names_in(report), report.seats[0].index_plays) == (2, ["mine"], 17)


def test_a_failure_has_the_name_and_its_replay_has_the_spec(bot_folder):
    Path("folds.py").write_text("def bot(spot):\n    return 'fold'\n")
    named = {"mine": "folds.py"}
    for run in (
        lambda: play("duel", agents=named, seed=1),
        lambda: simulate("duel", agents=named, workers=2, **SHORT),
        lambda: compare("showdown", agents=LAMBDAS, against=named, **SHORT),
    ):
        with pytest.raises(AgentError, match=r"(?s)^Seat \d \(mine\).* --a\w+ folds.py"):
            run()


@pytest.mark.parametrize("key", [1, None, " "])
def test_a_name_is_text(key):
    with pytest.raises(InputError, match="are their names, as text"):
        simulate("duel", agents={key: "random"})


def test_rows_say_which_run_they_are_from():
    for report in (simulate("casino", **SHORT), compare("duel", agents=LAMBDAS, **SHORT)):
        run = {"game": report.game, "seed": 7, "rounds": report.rounds, "complete": True}
        assert all(row.items() >= run.items() for row in report.to_rows())
        assert report.to_dict()["error"] is None
    rows = play("showdown", players=2, seed=1, shoe=4, rounds=2).to_rows()
    assert [(row["shoe"], row["round"]) for row in rows] == [(4, 1), (4, 1), (5, 1), (5, 1)]


def test_the_rows_of_a_grade_are_all_its_mistakes(tmp_path):
    file = tmp_path / "game.jsonl"
    for result in (grade("duel", agent="random", decisions=300, seed=1, save=file), grade(file)):
        costs = [row["cost"] for row in result.to_rows()]
        assert len(costs) == result.mistakes > len(result.to_dict()["costliest"]) == 100
        assert costs == sorted(costs, reverse=True)
        assert result._repr_html_().count("<tr>") == 101
        assert result.error is None
    file.write_text(file.read_text()[:-50])
    assert grade(file).error == f"{file} is cut short."


@pytest.mark.parametrize("command", ["simulate", "grade", "compare --agent random"])
def test_a_result_that_is_not_complete_says_why(cli, bot_folder, command):
    Path("crash.py").write_text("def bot(spot):\n    raise KeyError('boom')\n")
    status, out, _ = cli(f"{command} duel --agent crash.py --rounds 50 --format json")
    result = json.loads(out)
    assert (status, result["complete"]) == (1, False)
    assert result["error"].startswith("Seat 1 (crash.py) raised KeyError: 'boom'")


def test_so_does_one_that_was_interrupted():
    def interrupts(spot):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        simulate("duel", agents=[interrupts], **SHORT)
    assert stop.value.partial.error == "The run was interrupted."
    assert stop.value.partial.to_rows()[0]["complete"] is False
