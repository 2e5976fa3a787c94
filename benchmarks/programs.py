"""Bots behind a pipe, against the same play in an `Agent` class."""

import os
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure
from pitboss import Agent, Turn, simulate
from pitboss.runner.bots.programs.command import exec_spec

EXAMPLES = Path(__file__).parent.parent / "examples"
_ROUNDS = 20_000


class Twin(Agent):
    """Plays as the bots in examples/exec/ do."""

    async def decide(self, turn: Turn) -> str:
        spot = turn.spot
        if spot.total == 11 and "double" in spot.legal:
            return "double"
        stand_on = 18 if spot.soft else 13 if (spot.upcard or 10) <= 6 else 17
        return "hit" if spot.total < stand_on and "hit" in spot.legal else "stand"


def cpu_seconds() -> float:
    """Of this process and of all that it has started."""
    return sum(os.times()[:4])


def _times(game: str, agent: str | type[Agent]) -> tuple[float, float]:
    """The seconds of a run, and its CPU-seconds. Both bots play the same rounds."""
    started = cpu_seconds()
    seconds = simulate(game, agents=[agent], rounds=_ROUNDS, workers=1, seed=1).seconds
    return seconds, cpu_seconds() - started


def figures() -> Iterator[Figure]:
    bots = {"Python": exec_spec(sys.executable, str(EXAMPLES / "exec" / "bot.py"))}
    if shutil.which("node"):
        bots["JavaScript"] = exec_spec("node", str(EXAMPLES / "exec" / "bot.js"))
    for game in ("showdown", "duel", "casino"):
        for language, spec in bots.items():
            pairs = [(_times(game, Twin), _times(game, spec)) for _ in range(5)]
            for kind, clock in enumerate(("on the clock", "in CPU time")):
                share = statistics.median(plain[kind] / piped[kind] for plain, piped in pairs)
                yield Figure(f"{game}: exec: in {language} against an Agent, {clock}", share, 0.25)
