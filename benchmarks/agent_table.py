"""The agent table."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import anyio

from benchmarks.measure import Figure, cost, ratio
from pitboss import Action, Agent, Turn, simulate

_NAP = 0.01
_LARGE_BOT = """
VALUES = {(n, n % 11, n % 2): [n / 2, 0.25] for n in range(1_000_000)}
def bot(spot):
    return "stand"
"""


async def round_trips(count: int) -> int:
    there, arrivals = anyio.create_memory_object_stream[int](0)
    back, returns = anyio.create_memory_object_stream[int](0)

    async def echo() -> None:
        async for number in arrivals:
            await back.send(number)

    with arrivals, back, returns:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(echo)
            with there:
                for number in range(count):
                    await there.send(number)
                    await returns.receive()
    return count


class Plain(Agent):
    async def decide(self, turn: Turn) -> Action:
        return Action.HIT if turn.hand.total < 16 else Action.STAND


class Sleepy(Plain):
    naps = 0

    async def decide(self, turn: Turn) -> Action:
        Sleepy.naps += 1
        await anyio.sleep(_NAP)
        return await super().decide(turn)


def duel(rounds: int, workers: int, *agents: type[Agent]) -> int:
    return simulate("duel", agents=agents, rounds=rounds, workers=workers, seed=1).rounds


def figures() -> Iterator[Figure]:
    trips = partial(anyio.run, round_trips, 20_000)
    value, rate = ratio(partial(duel, 10_000, 1), trips, times=15)
    yield Figure("duel rounds in one bare round trip", value, 0.4, note=f"{rate:,.0f} rounds/s")
    value, rate = ratio(partial(duel, 10_000, 1, Plain), trips)
    yield Figure("the same with an Agent class", value, note=f"{rate:,.0f} rounds/s")

    value, _ = ratio(partial(duel, 400_000, 2), partial(duel, 200_000, 1), times=3)
    yield Figure("two workers against one", value, 1.7)

    yield from _overlap()

    run = "pitboss.simulate('showdown', agents=['random'], tables={}, shoes=1, workers=1, seed=1)"
    small, large = (cost(run.format(tables)) for tables in (10_000, 100_000))
    yield Figure("MB for 100,000 tables", large.megabytes, most=150)
    yield Figure("memory, 100,000 tables against 10,000", large.megabytes / small.megabytes)
    yield Figure("time, 100,000 tables against 10,000", large.seconds / small.seconds)
    yield _start_up()
    yield from _large_bot()


def _overlap() -> Iterator[Figure]:
    run = partial(simulate, "duel", agents=[Sleepy], tables=200, shoes=1, seed=1)
    run()
    end_to_end = Sleepy.naps * _NAP
    gains = sorted(end_to_end / run().seconds for _ in range(7))
    spread = f"from {gains[0]:.0f} to {gains[-1]:.0f}"
    yield Figure("200 sleepy tables against end to end", gains[3], 50, note=spread)


def _large_bot() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "large.py")
        file.write_text(_LARGE_BOT)
        bare = cost(f"import sys; sys.path.append({folder!r}); import large")
        played = cost(f"pitboss.play('duel', agents=[{str(file)!r}], rounds=1)")
    name = "a round of a bot with a million keys against its import"
    yield Figure(f"{name}, time", played.cpu_seconds / bare.cpu_seconds, most=1.5)
    yield Figure(f"{name}, memory", played.megabytes / bare.megabytes, most=1.5)


def _start_up() -> Figure:
    with tempfile.TemporaryDirectory() as folder:  # both sides get byte code, as an install has
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}

        def python(*arguments: str) -> int:
            line = [sys.executable, *arguments]
            subprocess.run(line, env=environment, check=True, capture_output=True)
            return 1

        imports = "import anyio, rich.console; anyio.run(anyio.sleep, 0)"
        game = partial(python, "-m", "pitboss", "--players", "4")
        value, rate = ratio(game, partial(python, "-c", imports), times=15)
    name = "`pitboss --players 4` against starting anyio and rich"
    return Figure(name, 1 / value, note=f"{1 / rate:.2f} s")
