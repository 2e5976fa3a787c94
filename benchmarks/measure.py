"""Ways to measure that hold up on a machine whose speed drifts."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

# Does some work, and returns how many units of it there were.
Work = Callable[[], float]
Clock = Callable[[], float]


class Figure(NamedTuple):
    name: str
    value: float
    least: float | None = None
    most: float | None = None
    note: str = ""

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else ""
        target = f"at most {self.most:g}" if self.most else target
        missed = self.value < (self.least or 0) or self.value > (self.most or self.value)
        notes = ", ".join(filter(None, [target, "MISSED" * missed, self.note]))
        return f"  {self.name:58}{self.value:9,.2f}  {notes}".rstrip()


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def rate(work: Work, clock: Clock = time.perf_counter) -> float:
    started = clock()
    return work() / (clock() - started)


def ratio(
    work: Work, baseline: Work, times: int = 7, clock: Clock = time.perf_counter
) -> tuple[float, float]:
    """The median ratio of their rates, timed in turns after a warm-up, and the work's own rate."""
    work(), baseline()
    pairs = [(rate(work, clock), rate(baseline, clock)) for _ in range(times)]
    return statistics.median(a / b for a, b in pairs), statistics.median(a for a, _ in pairs)


def cost(code: str, cache: str | None = None) -> Cost:
    """What this code takes in a fresh interpreter, imports included. Memory is the peak.

    Pitboss finds nothing cached, unless `cache` is a folder that an earlier call filled.
    """
    program = (
        f"import time; started = time.perf_counter(), time.process_time(); import pitboss\n{code}\n"
        "import resource, sys\n"
        "peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss\n"
        "megabytes = peak / (1e6 if sys.platform == 'darwin' else 1e6 / 1024)\n"
        "print([time.perf_counter() - started[0], time.process_time() - started[1], megabytes])"
    )
    # Through a small process, because a child's peak starts at its parent's size.
    launch = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"PITBOSS_CACHE_DIR": cache or empty}
        line = [sys.executable, "-c", launch, "-c", program]
        return Cost(*json.loads(subprocess.check_output(line, env=environment)))
