"""Bots, most of them faulty, as a user's file would hold them."""

import asyncio
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import anyio

from pitboss import Action, Agent, RoundEnded


def timid(spot):
    return Action.HIT if spot.total < 12 else Action.STAND


def talks(spot):
    print("[red]thinking[/red]")
    return timid(spot)


def pauses(spot):
    breakpoint()
    return Action.STAND


def forgets_return(spot):
    pass


async def async_strategy(spot):
    return Action.STAND


def doubles(spot):
    return Action.DOUBLE


def raises(spot):
    raise ValueError("no idea")


def raises_on_soft_20(spot):
    return raises(spot) if spot.soft and spot.total == 20 else timid(spot)


def exits(spot):
    sys.exit(0)


def dies(spot):
    os._exit(7)


def spins(spot):
    while True:
        pass


def sleeps(spot):
    time.sleep(1000)


def backtracks(spot):
    re.match("(a+)+$", "a" * 99 + "b")


def signals(spot):
    """Leaves a file named after its process, so that a test can tell that a run is under way."""
    Path(f"{os.getpid()}.playing").touch()
    return timid(spot)


class Timid(Agent):
    async def decide(self, turn):
        return timid(turn.spot)


class ForgetsAsync(Agent):
    def decide(self, turn):
        return Action.STAND


class Hangs(Agent):
    async def decide(self, turn):
        await anyio.sleep_forever()


class StopsReading(Timid):
    async def observe(self, message):
        await anyio.sleep_forever()


class FailsAtTheEnd(Timid):
    async def observe(self, message):
        if isinstance(message, RoundEnded):
            raise ValueError("sore loser")


class FailsToStart(Timid):
    def __init__(self):
        raise ValueError("no model")


class RaisesCancelled(Agent):
    async def decide(self, turn):
        raise asyncio.CancelledError


class ExitsInATask(Agent):
    misdeed = staticmethod(exits)

    async def decide(self, turn):
        async def task():
            self.misdeed(turn.spot)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(task)


class SpinsInATask(ExitsInATask):
    misdeed = staticmethod(spins)


class IgnoresCancellation(Agent):
    async def decide(self, turn):
        while True:
            with suppress(BaseException):
                await asyncio.sleep(1000)


def chaser(spot, rivals):
    return "hit" if spot.total < max(rivals.totals) else "stand"
