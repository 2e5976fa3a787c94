"""The engine that seats live agents."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import anyio
import anyio.to_thread

from pitboss.runner.caller import Hooks
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.job import POST_SECONDS, Engine, Job, Post
from pitboss.runner.simulation.seating import Stint, seat_table
from pitboss.table.coordination.supervisor import Supervisor

# Tables alive in one event loop: enough for waiting bots to overlap, and few enough to stay fast.
DEFAULT_LIVE = 256
MAX_LIVE = 2_000
# Until some bot has kept its table waiting, more than the processor's cache holds gain nothing.
_LIVE_AT_FIRST = 8


def allow_threads(tables: int) -> None:
    """Bots that wait in a thread must not queue, on their own clocks, for the usual few."""
    limiter = anyio.to_thread.current_default_thread_limiter()
    limiter.total_tokens = threads = int(limiter.total_tokens) + tables
    with suppress(RuntimeError):  # this is trio
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(threads))


class AgentEngine(Engine):
    """A bounded pool of live tables in one event loop."""

    def __init__(self, job: Job, post: Post, hooks: Hooks) -> None:
        super().__init__(job, post, hooks)
        self._supervisor = Supervisor(job.config.timeout)
        self._supervisor.clock.tickers.add(self._post_if_due)
        self._keeper = job.scorekeeper()
        self._last_post = time.monotonic()

    def play(self) -> None:
        give_up = self._give_up if self.hooks.give_up else None
        config = self.job.config
        run_to_end(self._supervisor, self._play_tables, config.backend, give_up, config.users_code)
        self._post_results()
        if self._supervisor.ending:
            raise self._supervisor.ending

    def stop(self, reason: BaseException) -> None:
        self._supervisor.stop(reason)

    async def _play_tables(self) -> None:
        job = self.job
        most = min(len(job.tables), job.concurrency or DEFAULT_LIVE, MAX_LIVE)
        at_first = most if job.concurrency or self.hooks.audience else min(most, _LIVE_AT_FIRST)
        allow_threads(most)
        waiting = iter(job.tables)
        async with anyio.create_task_group() as pool:

            def open_tables(count: int) -> None:
                self._supervisor.on_wait = lambda: None
                for _ in range(count):
                    pool.start_soon(self._play_in_turn, waiting)

            open_tables(at_first)
            self._supervisor.on_wait = partial(open_tables, most - at_first)

    async def _play_in_turn(self, waiting: Iterator[int]) -> None:
        job, supervisor, hooks = self.job, self._supervisor, self.hooks
        with supervisor.guard():
            for table in waiting:
                if supervisor.ending:
                    return
                async with seat_table(
                    job.config, table, supervisor, hooks.observe, hooks.audience
                ) as live:
                    await live.play(Stint(job.shoes, job.rounds, self._keeper))

    def _post_if_due(self) -> None:
        if time.monotonic() - self._last_post >= POST_SECONDS:
            self._post_results()

    def _post_results(self) -> None:
        tally = self._keeper.so_far()
        tally.notes = set(self._supervisor.notes)
        self.post(tally)
        self._last_post = time.monotonic()

    def _give_up(self, reason: BaseException) -> None:
        assert self.hooks.give_up
        self._post_results()
        self.hooks.give_up(reason)
