"""Notices when a bot draws on a global random generator, which no seed of a run can repeat."""

import pickle
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pitboss.runner.bots.factory import AgentFactory

ADVICE = "For chance that --seed repeats, extend pitboss.Agent and use `self.rng`."


def global_states(bots: Sequence[AgentFactory]) -> dict[str, object]:
    """Of Python's generator, of NumPy's, and of those at the top of these bots' files."""
    states: dict[str, object] = {"random": random.getstate()}
    kinds: set[type] = {random.Random}
    if legacy := getattr(sys.modules.get("numpy"), "random", None):
        states["numpy.random"] = pickle.dumps(legacy.get_state(legacy=False))
        kinds |= {legacy.Generator, legacy.RandomState}
    for bot in bots:
        names = list(getattr(bot.strategy or bot.kind.decide, "__globals__", {}).items())
        states |= {name: pickle.dumps(item) for name, item in names if type(item) in kinds}
    return states


def moved(before: dict[str, object], after: dict[str, object]) -> str | None:
    """The name of a generator that was drawn on between these states."""
    return next((name for name, state in after.items() if state != before.get(name, state)), None)


@contextmanager
def noting_global_chance(bots: Sequence[AgentFactory], notes: set[str]) -> Iterator[None]:
    before = global_states(bots)
    try:
        yield
    finally:
        if name := moved(before, global_states(bots)):
            notes.add(f"A bot drew on the global `{name}`, which no seed of a run fixes. {ADVICE}")
