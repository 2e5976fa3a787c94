"""What the last release offered still works. Anything may be added, and nothing taken away."""

import json

import pytest

import pitboss
from tests.release.survey import PINS, SAVED_CHART, SAVED_GAME, describe, flags_in, records_in


def pins(name):
    return json.loads((PINS / f"{name}.json").read_text())


def assert_takes_the_same_calls(now, then):
    positional = [parameter for parameter in then if parameter[1] != "KEYWORD_ONLY"]
    assert now[: len(positional)] == positional
    assert [parameter for parameter in then if parameter not in now] == []
    assert [p for p in now if p not in then and p[2] == "required"] == []


def assert_holds(now, then, place):
    """Every field of the old record is in the new one, with its value."""
    if isinstance(then, dict) and then.get("agent", "").startswith("hilo"):
        then = {**then}
        for name in ("ev", "edge"):  # the release's intervals were too narrow for varying bets
            old = then.pop(name)
            assert now[name]["value"] == old["value"], place
            assert now[name]["low"] <= old["low"] < old["high"] <= now[name]["high"], place
    if isinstance(then, dict):
        for key in then.keys() - {"seconds"}:
            assert key in now, f"{place} has lost {key}"
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert type(now) is type(then), place
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then), place


@pytest.mark.parametrize("name", pins("interface"))
def test_a_public_name_keeps_its_shape(name):
    assert name in pitboss.__all__
    now, then = describe(getattr(pitboss, name)), pins("interface")[name]
    assert (now.get("async"), now.get("values")) == (then.get("async"), then.get("values"))
    assert set(now.get("bases", ())) >= set(then.get("bases", ()))
    assert set(now.get("fields", ())) >= set(then.get("fields", ()))
    assert_takes_the_same_calls(now.get("parameters", []), then.get("parameters", []))
    for member, parameters in then.get("members", {}).items():
        assert_takes_the_same_calls(now["members"][member] or [], parameters or [])


@pytest.mark.parametrize("command", pins("flags"))
def test_a_command_keeps_its_flags(cli, command):
    status, out, _ = cli(f"{command} --help")
    assert status == 0
    assert set(flags_in(out)) >= set(pins("flags")[command])


@pytest.mark.parametrize("line", pins("runs"))
def test_a_seeded_run_keeps_its_json(cli, line):
    assert_holds(records_in(line, cli(line).out), pins("runs")[line], "output")


def test_a_saved_chart_opens_and_is_still_what_basic_plays(cli):
    saved = (PINS / "chart.csv").read_text()
    assert cli(SAVED_CHART.replace(" basic ", " "), PINS / "chart.csv") == (0, saved, "")
    assert cli(SAVED_CHART).out == saved


def test_a_saved_game_is_still_what_its_seed_plays(cli):
    saved = records_in(SAVED_GAME, (PINS / "game.jsonl").read_text())
    assert_holds(records_in(SAVED_GAME, cli(SAVED_GAME).out), saved, "game")
