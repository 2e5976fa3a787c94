"""What each release offered still works. Anything may be added, and nothing taken away."""

import json

import pytest

from tests.release.survey import (
    RELEASES,
    SAVED_CHART,
    SAVED_GAME,
    describe,
    flags_in,
    public_items,
    records_in,
)

FOLDERS = sorted(RELEASES.iterdir())
each_release = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def each_pin(kind):
    """Runs a test with every release's folder, and the key and the value of each such pin."""
    return pytest.mark.parametrize(
        ("folder", "key", "then"),
        [
            pytest.param(file.parent, key, then, id=f"{file.parent.name} {key}")
            for file in sorted(RELEASES.glob(f"*/{kind}.json"))
            for key, then in json.loads(file.read_text()).items()
        ],
    )


def assert_takes_the_same_calls(now, then):
    positional = [parameter for parameter in then if parameter[1] != "KEYWORD_ONLY"]
    assert now[: len(positional)] == positional
    assert [parameter for parameter in then if parameter not in now] == []
    assert [p for p in now if p not in then and p[2] == "required"] == []


def cards_in(replay):
    return replay.split("'")[1]


def assert_holds(now, then, place):
    """Every field of the old record is in the new one, with its value."""
    is_counter = isinstance(then, dict) and str(then.get("agent")).startswith("hilo")
    if is_counter and place.startswith("a0010f8"):
        then = {**then}
        for name in ("ev", "edge"):  # that release's intervals were too narrow for varying bets
            old = then.pop(name)
            assert now[name]["value"] == old["value"], place
            assert now[name]["low"] <= old["low"] < old["high"] <= now[name]["high"], place
    if isinstance(then, dict):
        for key in then.keys() - {"seconds"}:
            assert key in now, f"{place} has lost {key}"
            if key == "notes":  # a later release may have more to say
                assert set(now[key]) >= set(then[key]), place
            elif key == "replay" and "--counting" in place:  # that one left out the cards seen
                assert cards_in(now[key]).endswith(cards_in(then[key])), place
            else:
                assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        assert type(now) is type(then), place
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then), place


def assert_has_the_fields(now, then, place):
    assert type(now) is type(then), place
    if isinstance(then, dict):
        for key in then:
            assert key in now, f"{place} has lost {key}"
            assert_has_the_fields(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list) and then and isinstance(then[0], dict):
        assert len(now) == len(then), place
        for pair in zip(now, then, strict=True):
            assert_has_the_fields(*pair, place)


@each_pin("interface")
def test_a_public_name_keeps_its_shape(folder, key, then):
    now = describe(public_items()[key])
    assert (now.get("async"), now.get("values")) == (then.get("async"), then.get("values"))
    assert set(now.get("bases", ())) >= set(then.get("bases", ()))
    assert set(now.get("fields", ())) >= set(then.get("fields", ()))
    assert_takes_the_same_calls(now.get("parameters", []), then.get("parameters", []))
    for member, parameters in then.get("members", {}).items():
        assert_takes_the_same_calls(now["members"][member] or [], parameters or [])


@each_pin("flags")
def test_a_command_keeps_its_flags(cli, folder, key, then):
    status, out, _ = cli(f"{key} --help")
    assert status == 0
    assert set(flags_in(out)) >= set(then)


@each_pin("runs")
def test_a_seeded_run_keeps_its_json(cli, monkeypatch, folder, key, then):
    monkeypatch.chdir(folder)  # some open a file that the release saved
    assert_holds(records_in(key, cli(key).out), then, f"{folder.name} {key}")


@each_pin("shapes")
def test_a_showdown_contest_keeps_its_fields(cli, folder, key, then):
    assert_has_the_fields(records_in(key, cli(key).out), then, folder.name)


@each_release
def test_a_saved_chart_opens_and_is_still_what_basic_plays(cli, folder):
    saved = (folder / "chart.csv").read_text()
    assert cli(SAVED_CHART.replace(" basic ", " "), folder / "chart.csv") == (0, saved, "")
    assert cli(SAVED_CHART).out == saved


@each_release
def test_a_saved_game_is_still_what_its_seed_plays(cli, folder):
    saved = records_in(SAVED_GAME, (folder / "game.jsonl").read_text())
    assert_holds(records_in(SAVED_GAME, cli(SAVED_GAME).out), saved, folder.name)
