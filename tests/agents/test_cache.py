from concurrent.futures import ThreadPoolExecutor

import pytest

from pitboss import Rules
from pitboss.agents import basic, cache
from pitboss.agents.cache import kept


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PITBOSS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_value_is_derived_once_for_each_input_and_build(folder, monkeypatch):
    assert kept("sum", [1, 2], lambda: 3) == 3
    assert kept("sum", [1, 2], lambda: "again") == 3
    assert kept("sum", [1, 3], lambda: 4) == 4
    assert kept("product", [1, 2], lambda: 2) == 2
    monkeypatch.setattr(cache, "source_digest", lambda: "another")
    assert kept("sum", [1, 2], lambda: "again") == "again"


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda b: b[:-2], lambda b: b[:-3] + b"456", lambda b: b"\xff\0" * len(b)],
)
def test_a_damaged_file_is_replaced(folder, damage):
    kept("n", 0, lambda: 123)
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert kept("n", 0, lambda: 123) == 123
    assert kept("n", 0, lambda: "again") == 123


def test_a_cache_that_cannot_be_written_changes_nothing(folder, capsys):
    folder.write_text("a file where the folder should be")
    assert [kept("n", 0, lambda: (1, 2)) for _ in range(2)] == [[1, 2], [1, 2]]
    assert capsys.readouterr() == ("", "")


def test_many_runs_may_write_at_once(folder):
    value = list(range(20_000))
    with ThreadPoolExecutor(8) as pool:
        got = pool.map(lambda n: kept("long", n // 8, lambda: value), range(64))
    assert list(got) == [value] * 64


def test_basic_comes_back_whole(folder, monkeypatch):
    rules = Rules("2D H17 LS")
    derived = basic._derive(rules)
    monkeypatch.setattr(basic, "_derive", lambda _: derived)
    assert basic._recall(rules).cells == derived.cells
    monkeypatch.delattr(basic, "_derive")
    assert basic._recall(rules).cells == derived.cells
