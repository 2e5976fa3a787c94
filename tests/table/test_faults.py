"""A faulty agent ends the run with one clear error, and an honest one never does."""

from functools import partial

import anyio
import pytest

from pitboss import AgentError, RoundEnded, Turn, play, play_table
from pitboss.agents.agent import StrategyAgent
from pitboss.agents.receiver import Receiver
from pitboss.agents.strategies import chase
from pitboss.table.coordination.channels import SeatTask
from pitboss.table.coordination.coordinator import Coordinator
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.games import new_croupier
from pitboss.table.games.duel import Duel
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Answer, RoundStarted
from pitboss.table.shoe import Shoe
from tests import bots

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("bot", "deed"),
    [
        (bots.raises, "raised ValueError: no idea"),
        (bots.exits, "exited"),
        (bots.doubles, 'answered "double" on 8 Clubs, 6 Diamonds. Legal: hit, stand.'),
        (bots.forgets_return, "forget to `return`"),
        (bots.ForgetsAsync, "forgot `async`"),
        (bots.Hangs, "gave no answer for 0.05 s"),
        (bots.StopsReading, "stopped reading"),
        (bots.FailsAtTheEnd, "sore loser"),
        (bots.FailsToStart, "no model"),
        (bots.RaisesCancelled, "raised CancelledError"),
        ("script:", "ran out of answers"),
    ],
)
async def test_a_fault_names_the_seat_the_round_and_the_replay(bot, deed):
    # Only the bots that never go on have a limit, so no outcome depends on the machine's speed.
    timeout = 0.05 if bot in (bots.Hangs, bots.StopsReading) else 0
    with pytest.raises(AgentError) as caught:
        await play_table(agents=["stand-on:17", bot], seed=1, timeout=timeout)
    text = str(caught.value)
    assert caught.value.seat == 2
    assert text.startswith(f"Seat 2 ({getattr(bot, '__name__', bot)}) ")
    assert deed in text
    assert "round 1" in text
    assert "pitboss play showdown --seed 1 --table 1 --shoe 1" in text
    assert all("bots.py" in line for line in text.splitlines() if line.startswith("  File"))


async def test_a_fault_keeps_earlier_rounds_and_gives_no_default_move():
    with pytest.raises(AgentError) as caught:
        await play_table("duel", agents=["script:stand"], cards="K Q 9 K 2 3 4 5 6 7")
    assert len(caught.value.partial.rounds) == 1
    assert caught.value.messages[0] == RoundStarted(2)
    assert isinstance(caught.value.messages[-1], Turn)


async def test_a_seat_that_lags_is_blamed_in_its_own_round():
    class SlowDealer(bots.Timid):
        async def observe(self, message):
            if isinstance(message, RoundEnded) and message.round == 2:
                await anyio.sleep_forever()

    with pytest.raises(AgentError, match=r"(?s)The dealer.*stopped reading.*round 2\.") as caught:
        await play_table("duel", agents=["stand-on:22"], dealer=SlowDealer, seed=1, timeout=0.05)
    assert caught.value.messages[-1].round == 2


async def test_a_slow_reader_misses_nothing():
    class Slow(bots.Timid):
        ended = 0

        async def observe(self, message):
            await anyio.lowlevel.checkpoint()
            self.ended += isinstance(message, RoundEnded)

    dealer = Slow()
    result = await play_table("duel", agents=["stand-on:22"], dealer=dealer, seed=1)
    assert dealer.ended == len(result.rounds) > 40


@pytest.mark.parametrize("amount", [-1, 10_001, 1.5, "2", True, None, float("nan")])
def test_a_bad_bet_says_what_is_allowed(amount):
    class Bettor(bots.Timid):
        async def bet(self, request):
            return amount

    with pytest.raises(AgentError, match="a whole number from 0 to 10,000"):
        play("casino", agents=[Bettor])


async def test_the_caller_can_cancel_a_table():
    with anyio.move_on_after(0.01) as scope:
        await play_table("duel", agents=[bots.Hangs], timeout=0)
    assert scope.cancelled_caught


# `Agent` cannot misuse its channels, so these tasks hold the channel ends themselves.


async def answers_twice(inbox, outbox):
    async for news, question in inbox.deliveries:
        inbox.heard += len(news)
        for _ in range(2 if question else 0):
            await outbox.send(Answer(1, question.number, "hit"))


async def answers_unasked(inbox, outbox):
    await outbox.send(Answer(1, 99, "stand"))
    await anyio.sleep_forever()


async def walks_away(inbox, outbox):
    pass


async def closes_its_inbox(inbox, outbox):
    inbox.deliveries.close()
    await anyio.sleep_forever()


@pytest.mark.parametrize(
    ("task", "deed"),
    [
        (answers_twice, "answered twice"),
        (answers_unasked, "answered out of turn"),
        (walks_away, "stopped reading"),
        (closes_its_inbox, "closed its channel"),
    ],
)
async def test_misusing_a_channel_is_a_fault(task, deed):
    supervisor = Supervisor(1)
    dealer = SeatTask("chase", Receiver(partial(StrategyAgent, chase), "").serve)
    coordinator = Coordinator(1, {1: SeatTask("rogue", task), 0: dealer}, supervisor, str)
    game = new_croupier(GameConfig(Duel, 1), coordinator.announce)

    async def table():
        async with anyio.create_task_group() as tasks:
            coordinator.begin_round(1, 1)
            coordinator.open(tasks)
            with supervisor.guard():
                game.start_shoe(Shoe.shuffle(6, 1, 1, 1))
                await anyio.wait_all_tasks_blocked()
                await coordinator.run(game.start_round())
                await coordinator.dismiss()

    await supervisor.run(table)
    coordinator.close()
    assert f"Seat 1 (rogue) {deed}" in str(supervisor.ending)
