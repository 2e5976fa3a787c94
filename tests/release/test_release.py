"""Stored files still open, seeds deal the same cards, and the manual's names and fields remain."""

import json
import re

import pytest

import pitboss
from tests.release.survey import RELEASES, SAVED_CHART, SAVED_GAME, records_in
from tests.support import IS_WINDOWS, needs_trio, words_of

# What may change: times, words for people, and the ends of intervals, which have their own tests.
FREE = {"seconds", "notes", "basis", "low", "high"}
# A seat's figures that the changelog says are now withheld, or rest on another figure.
CHANGED = re.compile(r"\.seats\[\d\]\.(n0|score|risk_of_ruin)")
MARKS = {"indices|bets|zen|tournament": pytest.mark.long, "trio": needs_trio}
RUNS = [
    pytest.param(
        file.parent,
        line,
        then,
        id=f"{file.parent.name} {line}",
        marks=[mark for words, mark in MARKS.items() if re.search(words, line)],
    )
    for file in sorted(RELEASES.glob("*/runs.json"))
    for line, then in json.loads(file.read_text()).items()
]


def each(name):
    files = sorted(RELEASES.glob(f"*/{name}"))
    return pytest.mark.parametrize("file", files, ids=lambda file: file.parent.name)


def assert_holds(now, then, place=""):
    """Every field of the old record is in the new one, with its value."""
    if CHANGED.search(place):
        return
    if isinstance(then, dict):
        assert then.keys() - now.keys() == set(), place
        for key in then.keys() - FREE:
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    elif IS_WINDOWS and place.endswith(".replay"):  # whose shells take other quotes
        assert words_of(now) == words_of(then), place
    else:
        assert type(now) is type(then), place
        assert now == (pytest.approx(then, rel=1e-6) if isinstance(then, float) else then), place


@each("names.txt")
def test_the_public_names_remain(file):
    assert [name for name in file.read_text().split() if not hasattr(pitboss, name)] == []


@pytest.mark.parametrize(("folder", "line", "then"), RUNS)
def test_a_seeded_run_keeps_its_json(cli, monkeypatch, folder, line, then):
    monkeypatch.chdir(folder)  # some open a file that the release saved
    assert_holds(records_in(line, cli(line).out), then)


@each("chart.csv")
def test_a_saved_chart_opens_and_is_still_what_basic_plays(cli, file):
    saved = file.read_text()
    assert cli(SAVED_CHART.replace(" basic ", " "), file) == (0, saved, "")
    assert cli(SAVED_CHART).out == saved


@each("game.jsonl")
def test_a_saved_game_opens_and_is_still_what_its_seed_plays(cli, file):
    saved = records_in(SAVED_GAME, file.read_text())
    assert_holds(records_in(SAVED_GAME, cli(SAVED_GAME).out), saved)
    assert pitboss.grade(file).rounds == 40
