"""The engine that seats live agents."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

import anyio
import anyio.lowlevel
import anyio.to_thread

from pitboss.runner.caller import caller, on_early_end
from pitboss.runner.simulation.callers_loop import lent_threads, run_in_this_loop
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.job import POST_SECONDS, Engine, Job, Post
from pitboss.runner.simulation.seating import Stint, seat_table
from pitboss.runner.simulation.sharing import SharedModules
from pitboss.table.coordination.supervisor import Supervisor

if TYPE_CHECKING:
    from pitboss.runner.simulation.record import Recorder

# Tables alive in one event loop: enough for waiting bots to overlap, and few enough to stay fast.
DEFAULT_LIVE = 256
MAX_LIVE = 2_000
# Built-in bots never wait, and more of their tables than the processor's cache holds gain nothing.
_LIVE_WITH_BUILT_INS = 8


def allow_threads(tables: int) -> None:
    """Bots that wait in a thread must not queue, on their own clocks, for the usual few."""
    limiter = anyio.to_thread.current_default_thread_limiter()
    limiter.total_tokens = threads = int(limiter.total_tokens) + tables
    with suppress(RuntimeError):  # this is trio
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(threads))


class AgentEngine(Engine):
    """Plays a job's tables in one event loop.

    Tables in one process share the user's globals, so the user's code plays one table at a time.
    Tables overlap only if the user says so, or once a bot waits and none could be keeping count.

    It goes on to each job that `next_job` gives, in the same loop, since bots may hold things that
    are tied to that. Its posts are then for all those jobs together.
    """

    def __init__(
        self,
        job: Job,
        post: Post,
        next_job: Callable[[], Job | None] = lambda: None,
        recorder: "Recorder | None" = None,
    ) -> None:
        super().__init__(job, post)
        self._next_job, self._recorder = next_job, recorder
        self._most_alive = min(job.concurrency or DEFAULT_LIVE, MAX_LIVE)
        self._supervisor = Supervisor(job.config.timeout)
        self._supervisor.clock.tickers.add(self._post_if_due)
        self._keeper = job.scorekeeper()
        self._last_post = time.monotonic()

    def play(self) -> None:
        async def play_jobs() -> None:
            allow_threads(self._most_alive)
            await self._play_jobs()

        with on_early_end(self._after_posting):
            run_to_end(self._supervisor, play_jobs, self.job.config.backend)

    async def play_in_this_loop(self) -> None:
        with on_early_end(self._after_posting), lent_threads(self._most_alive):
            await run_in_this_loop(self._supervisor, self._play_jobs)
            if self._supervisor.ending:
                raise self._supervisor.ending

    def stop(self, reason: BaseException) -> None:
        self._supervisor.stop(reason)

    async def _play_jobs(self) -> None:
        job: Job | None = self.job
        while job:
            await self._play_tables(job.tables)
            await anyio.lowlevel.checkpoint_if_cancelled()
            if self._supervisor.ending:
                return
            self._post_results()
            job = self._next_job()

    async def _play_tables(self, tables: range) -> None:
        at_first, most = self._tables_at_once(len(tables))
        waiting = iter(tables)

        async def overlap_once_a_bot_waits() -> None:
            await self._supervisor.clock.until_a_seat_waits()
            for _ in range(most - at_first):
                lanes.start_soon(self._play_in_turn, waiting)

        async with anyio.create_task_group() as lanes, anyio.create_task_group() as lookout:
            for _ in range(at_first - 1):
                lanes.start_soon(self._play_in_turn, waiting)
            if most > at_first:
                lookout.start_soon(overlap_once_a_bot_waits)
            await self._play_in_turn(waiting)
            lookout.cancel_scope.cancel()

    def _tables_at_once(self, tables: int) -> tuple[int, int]:
        """How many tables are alive at first, and how many once a bot has waited."""
        job, config = self.job, self.job.config
        most = min(tables, self._most_alive)
        if config.has_users_code and not job.must_overlap:
            return 1, 1 if config.may_keep_count else most
        if not (job.concurrency or caller().audience):
            most = min(most, _LIVE_WITH_BUILT_INS)
        return most, most

    async def _play_in_turn(self, waiting: Iterator[int]) -> None:
        job, supervisor, hooks = self.job, self._supervisor, caller()
        stint = Stint(job.shoes, job.rounds, self._keeper)
        with supervisor.guard():
            for table in waiting:
                if supervisor.ending:
                    return
                is_checked = table == job.tables[0] and not job.must_overlap
                shared = SharedModules.of(job.config) if is_checked else None
                async with seat_table(
                    job.config, table, supervisor, hooks.observe, hooks.audience
                ) as live:
                    rounds_due = stint.rounds_due(live)
                    if self._recorder:
                        rounds_due = self._recorder.follow(table, live, rounds_due)
                    for _ in rounds_due:
                        await live.play_round()
                        if shared:
                            shared.check_after_round(live.shoe_is_over)

    def _post_if_due(self) -> None:
        if time.monotonic() - self._last_post >= POST_SECONDS:
            self._post_results()

    def _post_results(self) -> None:
        self.post(self._keeper.so_far())
        self._last_post = time.monotonic()

    def _after_posting(self, ending: BaseException) -> BaseException:
        self._post_results()
        return ending
