"""Default contests of eight quick Python bots, short ones of sixty, and how often equals part."""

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
        started, cpu, own = time.perf_counter(), cpu_seconds(), time.process_time()
        result = tournament(game, [folder], rounds=rounds, seed=1)
        seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu
    assert len(result.standings) == entrants
    name = f"{game}: {entrants} entrants, {rounds or 'default'} rounds, seconds"
    note = f"{cpu:.0f} CPU-seconds, {time.process_time() - own:.0f} of them in the main process"
    return Figure(name, seconds, most=most, note=note)


def _equals_separated(contests: int = 200) -> Figure:
    results = (
        tournament("showdown", ["stand-on:17"] * 4, rounds=150, seed=seed)
        for seed in range(contests)
    )
    share = sum(any(s.rank > 1 for s in result.standings) for result in results) / contests
    return Figure(f"four identical bots are separated, % of {contests} contests", 100 * share)


def figures() -> Iterator[Figure]:
    for game in ("showdown", "duel", "casino"):
        yield _contest(game, 8, None, 120)
    for game in ("duel", "showdown"):
        yield _contest(game, 60, 15, None)
    yield _equals_separated()
