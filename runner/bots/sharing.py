"""Notices what bots share between tables as they play: variables, and global chance."""

import pickle
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from pitboss.runner.bots.factory import AgentFactory, UsersCode
from pitboss.runner.bots.variables import Digests, Fingerprint, changes, fingerprint

CHANCE_ADVICE = "For chance that --seed repeats, extend pitboss.Agent and use `self.rng`."
_SHARE_OF_THE_TIME = 0.005  # that looking may take, in mid-run


class SharedState:
    """It looks now and then as well as at the end, since a count may come back to 0."""

    def __init__(self, bots: Sequence[UsersCode], notes: set[str]) -> None:
        self._bots, self._notes = bots, notes
        self._next_look = 0.0
        self._chance = chance_states(bots)
        self._variables = fingerprint_of(bots).digests

    def look_if_due(self) -> None:
        if (start := time.monotonic()) >= self._next_look:
            self.look()
            self._next_look = start + (time.monotonic() - start) / _SHARE_OF_THE_TIME

    def look(self) -> None:
        generators = drawn_on(self._chance, chance_states(self._bots))
        # A generator does not tell who drew on it, and other threads may: a Dask client's does.
        self._notes.update(
            f"A bot, or other code in its process, drew on the global `{name}`, which no seed of "
            f"a run fixes. {CHANCE_ADVICE}"
            for name in generators
        )
        now = fingerprint_of(self._bots).digests
        self._notes.update(
            f"{variable} changed during play. All tables share it, so if it sways the bot these "
            "figures are wrong. Keep it in `self`, in a class that extends pitboss.Agent, or for "
            "a cache use functools.cache."
            for variable in changes(self._variables, now)
            if variable.name not in generators
        )
        self._variables = now


def fingerprint_of(bots: Sequence[UsersCode], root: Path | None = None) -> Fingerprint:
    return fingerprint({bot.name: bot.start for bot in bots}, root)


def digests_of(bot: AgentFactory) -> Digests:
    return dict(fingerprint_of([*filter(None, [bot.users_code])]).digests)


def chance_states(bots: Sequence[UsersCode]) -> dict[str, object]:
    """Of Python's generator, of NumPy's, and of those at the top of these bots' files."""
    states: dict[str, object] = {"random": random.getstate()}
    kinds: set[type] = {random.Random}
    if legacy := getattr(sys.modules.get("numpy"), "random", None):
        states["numpy.random"] = pickle.dumps(legacy.get_state(legacy=False))
        kinds |= {legacy.Generator, legacy.RandomState}
    for bot in bots:
        names = list(bot.scope.items())
        states |= {name: pickle.dumps(item) for name, item in names if type(item) in kinds}
    return states


def drawn_on(before: dict[str, object], after: dict[str, object]) -> list[str]:
    """The names of the generators that moved between these states."""
    return [name for name, state in after.items() if state != before.get(name, state)]
