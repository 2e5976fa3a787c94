"""A faulty agent ends the run with one clear error, and an honest one never does."""

import anyio
import pytest

from pitboss import AgentError, RoundEnded, Turn, play, play_table
from pitboss.table.messages import RoundStarted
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
