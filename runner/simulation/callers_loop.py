"""Runs tables in an event loop that is the caller's, and is left as it was found."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import anyio
import anyio.to_thread

from pitboss.table.coordination.supervisor import Supervisor


async def run_in_this_loop(supervisor: Supervisor, tables: Callable[[], Awaitable[None]]) -> None:
    """Run the tables until they finish, or until the supervisor has an `ending`.

    asyncio's `Task.cancel` reaches only the innermost task group, which would wait for its agents
    while the rest of the run went on. This task group makes it cancel the whole run at once.
    """
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(supervisor.run, tables)


@contextmanager
def lent_threads(count: int) -> Iterator[None]:
    """Within the block, `anyio.to_thread` may have this many more threads."""
    limiter = anyio.to_thread.current_default_thread_limiter()
    limiter.total_tokens += count
    try:
        yield
    finally:
        limiter.total_tokens = max(1, limiter.total_tokens - count)
