"""`play_tables` is `simulate` in the caller's own event loop."""

import asyncio
import inspect
import random
import threading

import anyio
import anyio.to_thread
import pytest

from pitboss import Agent, AgentError, Game, InputError, play_tables, simulate
from pitboss.runner.simulation import within

pytestmark = pytest.mark.anyio


def figures(report):
    return report.to_dict() | {"seconds": 0}


class Dithers(Agent):
    async def decide(self, turn):
        return self.rng.choice(sorted(turn.legal))


def waiting_bots(at_once):
    """A class that never answers, its agents, and an event for when this many of them wait."""
    agents, all_wait = [], anyio.Event()

    class Waits(Agent):
        is_closed = False

        async def decide(self, turn):
            agents.append(self)
            if len(agents) == at_once:
                all_wait.set()
            await anyio.sleep_forever()

        async def aclose(self):
            await anyio.sleep(0.001)
            self.is_closed = True

    return Waits, agents, all_wait


def test_it_takes_the_arguments_of_simulate():
    own, theirs = (dict(inspect.signature(it).parameters) for it in (play_tables, simulate))
    for name in ("workers", "engine", "scheduler", "backend", "plot"):
        del theirs[name]
    assert own == theirs


@pytest.mark.parametrize(
    "options",
    [
        {"game": "casino", "rounds": 150, "bankroll": 50, "remove_luck": True, "limits": "2-9"},
        {"game": "showdown", "players": 4, "tables": 9, "shoes": 2, "concurrency": 3},
        {"game": "duel", "within": 0.09, "dealer": "chase-ties"},
    ],
)
async def test_it_gives_the_result_of_simulate(options, monkeypatch):
    monkeypatch.setattr(within, "FIRST_LOOK", 200)
    options = options | {"agents": {"ditherer": Dithers}, "seed": 4}
    state = random.getstate()
    report = await play_tables(**options)
    assert random.getstate() == state
    assert figures(report) == figures(simulate(**options))


async def test_a_bot_may_use_the_callers_queue_and_runs_may_overlap():
    asks, asked = anyio.create_memory_object_stream()
    reports = []

    class Asks(Agent):
        async def decide(self, turn):
            answered = anyio.Event()
            await asks.send(answered)
            await answered.wait()
            return "stand"

    async def serve():
        async for answered in asked:
            answered.set()

    async def run():
        reports.append(await play_tables("duel", agents=[Asks], tables=2, shoes=1, seed=1))

    with asked:
        async with anyio.create_task_group() as server:
            server.start_soon(serve)
            with asks:
                async with anyio.create_task_group() as runs:
                    runs.start_soon(run)
                    runs.start_soon(run)
    plain = simulate("duel", agents=["stand-on:0"], tables=2, shoes=1, seed=1)
    assert [it.seats[0].net for it in reports] == [plain.seats[0].net] * 2


async def test_bots_get_threads_enough_and_the_caller_keeps_its_limit():
    limiter, together = anyio.to_thread.current_default_thread_limiter(), threading.Barrier(3)
    limiter.total_tokens = 1

    class OneQuestion(Game):
        def play(self):
            yield from self.choose(1, ["stand"])
            return [1]

    class Blocks(Agent):
        async def decide(self, turn):
            await anyio.to_thread.run_sync(together.wait, 20)
            return "stand"

    assert (await play_tables(OneQuestion, agents=[Blocks], tables=3, shoes=1, seed=1)).rounds == 3
    assert limiter.total_tokens == 1


async def test_a_cancel_scope_closes_every_agent_and_leaves_no_task():
    bot, agents, all_wait = waiting_bots(5)
    tasks_before = set(anyio.get_running_tasks())
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: play_tables("duel", agents=[bot], tables=5, shoes=1, seed=1))
        await all_wait.wait()
        tasks.cancel_scope.cancel()
    assert [agent.is_closed for agent in agents] == [True] * 5
    assert set(anyio.get_running_tasks()) == tasks_before


@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize("hangs", [False, True])
async def test_so_does_asyncios_own_cancel(anyio_backend, hangs, monkeypatch):
    monkeypatch.setattr(
        "pitboss.table.coordination.supervisor.CLOSING_SECONDS", 0.2 if hangs else 60
    )
    bot, agents, all_wait = waiting_bots(5)
    if hangs:
        bot.aclose = lambda _self: anyio.sleep_forever()
    tasks_before = asyncio.all_tasks()
    run = asyncio.create_task(play_tables("duel", agents=[bot], tables=5, seed=1, timeout=0))
    await all_wait.wait()
    run.cancel()
    with pytest.raises(asyncio.CancelledError):
        await run
    assert [agent.is_closed for agent in agents] == [not hangs] * 5
    assert asyncio.all_tasks() == tasks_before


async def test_errors_come_bare_and_with_the_results_so_far():
    with pytest.raises(AgentError) as failure:
        await play_tables("duel", agents=["script:stand,stand,stand"], tables=1, seed=1)
    partial = failure.value.partial
    assert (partial.complete, partial.rounds, partial.error) == (False, 3, str(failure.value))
    with pytest.raises(InputError, match="each table needs a fresh agent"):
        await play_tables("duel", agents=[Dithers()])
    with pytest.raises(InputError, match="uses no cluster"):
        await play_tables("duel", send="data.csv")
