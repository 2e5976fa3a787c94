"""Contests of quick Python bots, and how often equals part."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import Figure, cost
from benchmarks.programs import cpu_seconds
from pitboss import tournament

FUNCTION = """
def bot(spot):
    return "hit" if spot.total < {total} else "stand"
"""
CLASS = """
from pitboss import Agent

class Bot(Agent):
    async def decide(self, turn):
        return "hit" if turn.hand.total < {total} else "stand"
"""
OBSERVER = f"""{CLASS}
    async def observe(self, message):
        self.latest = message
"""
_EXAMPLE = Path(__file__).parent.parent / "examples" / "exec" / "bot.py"
PROGRAM = f"#!{sys.executable}\n{_EXAMPLE.read_text()}"


@contextmanager
def entrants(sources: list[str]) -> Iterator[str]:
    """A folder of bots, which stand on different totals."""
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources):
            file = Path(folder, f"bot{number}" + ".py" * (source is not PROGRAM))
            file.write_text(source.replace("{total}", str(12 + number % 8)))
            file.chmod(0o755)
        yield folder


def _contest(game: str, kind: str, sources: list[str], rounds: int | None = None) -> Figure:
    with entrants(sources) as folder:
        started, cpu, own = time.perf_counter(), cpu_seconds(), time.process_time()
        result = tournament(game, [folder], rounds=rounds, seed=1)
        seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu
    assert len(result.standings) == len(sources)
    name = f"{game}: {len(sources)} {kind}, {rounds or 'default'} rounds, seconds"
    note = f"{cpu:.0f} CPU-seconds, {time.process_time() - own:.0f} of them in the main process"
    return Figure(name, seconds, most=120, note=note)


def _growth_with_the_field() -> Figure:
    few, many = (_contest("showdown", "functions", [FUNCTION] * n, 2000).value for n in (20, 200))
    name = "showdown: 200 functions against 20, 2,000 rounds, times as long"
    return Figure(name, many / few, most=12, note=f"{many:.0f} s and {few:.0f} s")


def _memory_of_a_report() -> Figure:
    def megabytes(rounds: int) -> float:
        with tempfile.TemporaryDirectory() as site:
            bots = [f"stand-on:{total}" for total in (15, 16, 17)]
            return cost(f"pitboss.tournament('showdown', {bots}, {rounds=}, report={site!r})")[-1]

    short, long = megabytes(20_000), megabytes(200_000)
    name = "--report: memory for 200,000 rounds against 20,000"
    return Figure(name, long / short, most=1.2, note=f"{long:.0f} MB and {short:.0f} MB")


def _equals_separated(contests: int = 2_000) -> Figure:
    results = (
        tournament("showdown", ["stand-on:17"] * 4, rounds=150, seed=seed)
        for seed in range(contests)
    )
    share = sum(any(s.rank > 1 for s in result.standings) for result in results) / contests
    name = f"four identical bots are separated, % of {contests:,} contests"
    return Figure(name, 100 * share, most=5)


def figures() -> Iterator[Figure]:
    for game in ("showdown", "duel", "casino"):
        yield _contest(game, "functions", [FUNCTION] * 8)
    yield _contest("showdown", "functions", [FUNCTION] * 30, 2000)
    for game in ("showdown", "duel"):
        yield _contest(game, "of mixed kinds", [FUNCTION, CLASS, FUNCTION, OBSERVER] * 2)
    yield _growth_with_the_field()
    yield _memory_of_a_report()
    yield _equals_separated()
