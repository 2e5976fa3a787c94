"""Default contests of eight quick Python bots, and a short one of sixty."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure
from benchmarks.programs import cpu_seconds
from pitboss import tournament

_FUNCTION = """
def bot(spot):
    return "hit" if spot.total < {total} else "stand"
"""
_CLASS = """
from pitboss import Agent

class Bot(Agent):
    async def decide(self, turn):
        return "hit" if turn.hand.total < {total} else "stand"
"""
_OBSERVER = f"""{_CLASS}
    async def observe(self, message):
        self.latest = message
"""
_KINDS = (_FUNCTION, _CLASS, _FUNCTION, _OBSERVER)


def _contest(game: str, entrants: int, rounds: int | None, most: float | None) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(entrants):
            source = _KINDS[number % len(_KINDS)].format(total=12 + number % 8)
            Path(folder, f"bot{number}.py").write_text(source)
        started, cpu = time.perf_counter(), cpu_seconds()
        result = tournament(game, [folder], rounds=rounds, seed=1)
        seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu
    assert len(result.standings) == entrants
    name = f"{game}: {entrants} entrants, {rounds or 'default'} rounds, seconds"
    return Figure(name, seconds, most=most, note=f"{cpu:.0f} CPU-seconds")


def figures() -> Iterator[Figure]:
    for game in ("showdown", "duel", "casino"):
        yield _contest(game, 8, None, 120)
    for game in ("duel", "showdown"):
        yield _contest(game, 60, 60, None)
