"""Sets the working tree beside a git revision, in CPU time on one core.

The works whose names begin with "clock" are timed on the clock instead, and have every core. Each
figure is how many times faster the working tree is, as the median of pairs timed in turns.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from benchmarks.measure import Figure
from benchmarks.tournaments import CLASS, FUNCTION, OBSERVER, PROGRAM, entrants

ROOT = Path(__file__).parent.parent
_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
MARGIN = 0.0001  # the precision that "an answer" has

# Runs in each tree. It times each line that it reads, and divides by what the line returns.
_SERVER = f"""
import sys, time
from pitboss import Agent, simulate

class Plain(Agent):
    async def decide(self, turn):
        return "hit" if turn.hand.total < 16 else "stand"

def play(game, agent, rounds, **more):
    return simulate(game, agents=[agent], rounds=rounds, workers=1, seed=1, **more)

def answers(agent):
    (seat,) = play("casino", agent, 5e6, engine="compiled", remove_luck=True).seats
    return ({MARGIN} / seat.adjusted_edge.margin) ** 2

for line in sys.stdin:
    started = time.process_time()
    units = eval(line)
    print((time.process_time() - started) / units, flush=True)
"""


class Tree:
    """A copy of Pitboss, with byte code as an install has, and caches of its own."""

    def __init__(self, source: Path, scratch: Path, stack: ExitStack) -> None:
        self._scratch, self._fresh = scratch, count()
        self._environment = os.environ | {
            "PYTHONPATH": str(source),
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(scratch / "python"),
            "NUMBA_CACHE_DIR": str(scratch / "numba"),
            "PITBOSS_CACHE_DIR": str(scratch / "pitboss"),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        line = [sys.executable, "-P", "-c", _SERVER]
        self._server = stack.enter_context(
            subprocess.Popen(line, env=self._environment, text=True, **pipes)
        )

    def warm(self, code: str) -> float:
        """CPU-seconds for each unit of work, in a process that has done it before."""
        print(code, file=self._server.stdin, flush=True)
        return float(self._server.stdout.readline())

    def command(self, line: str, emptied: str = "UNUSED") -> float:
        """CPU-seconds for a whole command. `emptied` is the variable of a cache to go without."""
        empty = {emptied: str(self._scratch / f"empty-{next(self._fresh)}")}
        words = [sys.executable, "-P", "-m", "pitboss", *line.split()]
        before = _childrens_time()
        subprocess.run(words, env=self._environment | empty, check=True, capture_output=True)
        return _childrens_time() - before


def _childrens_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


Timing = Callable[[Tree], float]


def _warm(code: str) -> Timing:
    return lambda tree: tree.warm(code)


def _command(line: str, emptied: str = "UNUSED") -> Timing:
    return lambda tree: tree.command(line, emptied)


def _contest(line: str, sources: list[str]) -> Timing:
    def timing(tree: Tree) -> float:
        with entrants(sources) as folder:
            return tree.command(f"tournament {line} {folder} --seed 1")

    return timing


def _on_the_clock(timing: Timing) -> Timing:
    def seconds(tree: Tree) -> float:
        with _running_on(_CORES):
            started = time.perf_counter()
            timing(tree)
            return time.perf_counter() - started

    return seconds


@contextmanager
def _running_on(cores: set[int]) -> Iterator[None]:
    """Any process that is started within the block keeps to these, where the system allows it."""
    if not cores:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def _works() -> Iterator[tuple[str, Timing, int]]:
    """Each work's name, its timing, and how many pairs to time."""
    for agent in ("basic", "hilo"):
        yield f"answer: {agent}'s edge to ±{MARGIN:.2%}", _warm(f"answers({agent!r})"), 5
    for game, strategy in (("duel", "stand-on:16"), ("casino", "basic")):
        for kind, agent in (("a strategy", repr(strategy)), ("an Agent class", "Plain")):
            yield f"table: {game}, {kind}", _warm(f"play({game!r}, {agent}, 10_000).rounds"), 15
    for game, agent in (("casino", "basic"), ("casino", "hilo"), ("duel", "stand-on:16")):
        code = f"play({game!r}, {agent!r}, 5e6, engine='compiled').rounds"
        yield f"compiled: {game}, {agent}", _warm(code), 11
    for line in ("odds casino", "odds casino --agent basic"):
        yield f"odds: `{line}`, nothing cached", _command(line, "PITBOSS_CACHE_DIR"), 7
    short = "simulate {} --rounds 1e5 --engine compiled"
    for line in ("--players 4", "play casino --rounds 1", short.format("casino")):
        yield f"start: `{line}`", _command(line), 11
    for game in ("casino", "duel"):
        yield f"first compile: {game}", _command(short.format(game), "NUMBA_CACHE_DIR"), 3
    yield "table: showdown, strategies", _warm("play('showdown', 'stand-on:17', 5_000).rounds"), 15
    for game in ("duel", "casino", "showdown"):
        yield f"contest: {game}, 8 functions", _contest(game, [FUNCTION] * 8), 1
    yield "clock: a duel of 8 functions", _on_the_clock(_contest("duel", [FUNCTION] * 8)), 3
    yield "contest: showdown, 30 functions", _contest("showdown --rounds 2000", [FUNCTION] * 30), 1
    for game in ("duel", "casino"):
        for kind, sources in (("4 classes", [CLASS, OBSERVER] * 2), ("4 programs", [PROGRAM] * 4)):
            yield f"contest: {game}, {kind}", _contest(f"{game} --rounds 5000", sources), 3


@contextmanager
def _trees(revision: str) -> Iterator[tuple[Tree, Tree]]:
    with _running_on(set(sorted(_CORES)[-1:])), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(
            ["git", "archive", "--prefix=source/", revision], cwd=ROOT
        )
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Tree(folder / "source", folder / "theirs", stack), Tree(ROOT, folder / "ours", stack)


def figures(revision: str, parts: list[str]) -> Iterator[Figure]:
    """For the works whose names begin with any of the parts, or else for all."""
    with _trees(revision) as (theirs, ours):
        for name, timing, times in _works():
            if name.startswith(tuple(parts) or ""):
                for tree in (theirs, ours):  # which fills its caches
                    timing(tree) if times > 1 else _contest("casino --rounds 9", [FUNCTION])(tree)
                pairs = [(timing(theirs), timing(ours)) for _ in range(times)]
                seconds = statistics.median(own for _, own in pairs)
                gain = statistics.median(other / own for other, own in pairs)
                yield Figure(name, gain, note=f"now {seconds:.3g} s")
