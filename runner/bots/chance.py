"""Notices when a bot draws on a global random generator, which no seed of a run can repeat."""

import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ADVICE = "For chance that --seed repeats, extend pitboss.Agent and use `self.rng`."


def global_states() -> dict[str, object]:
    states: dict[str, object] = {"random": random.getstate()}
    if legacy := getattr(sys.modules.get("numpy"), "random", None):
        states["numpy.random"] = pickle.dumps(legacy.get_state(legacy=False))
    return states


def moved_since(before: dict[str, object]) -> str | None:
    """The name of a generator that has been drawn on since it had these states."""
    return next(
        (name for name, state in global_states().items() if state != before.get(name, state)), None
    )


@contextmanager
def noting_global_chance(notes: set[str]) -> Iterator[None]:
    before = global_states()
    try:
        yield
    finally:
        if name := moved_since(before):
            notes.add(f"A bot drew on the global `{name}`, which no seed of a run fixes. {ADVICE}")
