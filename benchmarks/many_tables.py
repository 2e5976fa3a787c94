"""`--within` and `--record`."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, cost, ratio
from pitboss import simulate

_COMMAND = (
    "import contextlib, io; from pitboss.runner.cli.main import run\n"
    "with contextlib.redirect_stdout(io.StringIO()): assert run({!r}.split()) == 0"
)
_SHARP = "simulate casino --within 0.01% --remove-luck --engine compiled --seed 1"


def rounds_played(game: str, is_recorded: bool) -> int:
    """A short run, since the machine's speed drifts less between many short pairs."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "plays.csv") if is_recorded else None
        return simulate(game, rounds=1_000, tables=2, workers=1, seed=1, record=record).rounds


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        _, *later = (cost(_COMMAND.format(_SHARP), cache).cpu_seconds for _ in range(4))
    yield Figure("casino to within 0.01%: CPU-seconds, once compiled", sorted(later)[1], most=2)

    for game in ("casino", "duel", "showdown"):
        played = partial(rounds_played, game)
        kept, _ = ratio(partial(played, True), partial(played, False), 61, time.process_time)
        yield Figure(f"{game}: speed kept with --record, by CPU time", kept, 0.7)

    with tempfile.TemporaryDirectory() as folder:
        run = "pitboss.simulate('duel', rounds={}, seed=1, record={!r})"
        small, large = (cost(run.format(n, str(Path(folder, f"{n}.csv")))) for n in (3e4, 3e5))
    growth, note = large.megabytes / small.megabytes, f"{large.megabytes:.0f} MB"
    yield Figure("memory with --record, 3e5 rounds against 3e4", growth, most=1.1, note=note)
