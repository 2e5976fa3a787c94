"""The compiled engine, against NumPy only shuffling as many six-deck shoes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Figure, cost, ratio
from pitboss import Simulation, simulate

_SHOES_AT_ONCE = 200


def shuffle_shoes(batches: int = 500) -> int:
    generator = np.random.default_rng(1)
    shoes = np.tile(np.arange(6 * 52, dtype=np.int64), (_SHOES_AT_ONCE, 1))
    for _ in range(batches):
        generator.permuted(shoes, axis=1, out=shoes)
    return batches * _SHOES_AT_ONCE


def play(game: str, agent: str, rounds: float, workers: int = 1) -> Simulation:
    return simulate(game, agents=[agent], rounds=rounds, workers=workers, seed=1, engine="compiled")


def shoes_played(game: str, agent: str, rounds: float, workers: int = 1) -> int:
    return play(game, agent, rounds, workers).shoes


def figures() -> Iterator[Figure]:
    for game, agent, least in (
        ("casino", "basic", 2),
        ("casino", "hilo", 0.5),
        ("duel", "stand-on:16", 0.6),
    ):
        value, rate = ratio(partial(shoes_played, game, agent, 3e7), shuffle_shoes)
        sample = play(game, agent, 1e6)
        note = f"{rate * sample.rounds / sample.shoes / 1e6:.0f} million rounds/s"
        yield Figure(f"{game}, {agent}, against the baseline", value, least, note=note)

    basic = partial(shoes_played, "casino", "basic")
    value, _ = ratio(partial(basic, 2e8, workers=2), partial(basic, 1e8))
    yield Figure("two threads against one", value, 1.8)

    run = "pitboss.simulate('casino', rounds={}, engine='compiled', seed=1)"
    small, large = (cost(run.format(rounds)) for rounds in (1e7, 1e10))
    note = f"{large.megabytes:.0f} MB, {large.seconds:.0f} s"
    yield Figure("memory, 1e10 rounds against 1e7", large.megabytes / small.megabytes, note=note)
