"""Plays table 1's shoes in order until a budget is spent, with several in play at once.

A round starts only when it is all but sure that one table, playing every shoe in turn, would have
reached it too. So the same rounds are played however many tables are alive.
"""

from collections import deque
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import anyio

from pitboss.runner.simulation.agent_engine import allow_threads
from pitboss.runner.simulation.seating import seat_table
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.coordination.live_table import LiveTable
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.messages import Ending, Message, RoundEnded
from pitboss.table.questions import InsuranceRequest, Turn

# A round takes 1 or 2 decisions. These are kept back for rounds whose length is not yet known.
_RESERVE_A_ROUND, _RESERVE_FOR_A_LONG_ONE = 3, 6
# Shoes for each table that may be played while an earlier one keeps them from being handed on.
_MOST_AHEAD = 4


@dataclass(frozen=True)
class Budget:
    """So many of one seat's decisions, or so many finished rounds."""

    size: int
    in_rounds: bool = False

    def is_spent_by(self, message: Message, seat: int) -> bool:
        if self.in_rounds:
            return isinstance(message, RoundEnded)
        return isinstance(message, Turn | InsuranceRequest) and message.seat == seat

    def reserve(self, rounds: int) -> int:
        if self.in_rounds or not rounds:
            return rounds
        return _RESERVE_A_ROUND * rounds + _RESERVE_FOR_A_LONG_ONE


@dataclass
class _Shoe:
    number: int
    rounds_left: int  # at the most, and 0 once it is over
    spent: int = 0
    rounds: deque[list[Message]] = field(default_factory=deque)  # begun, and not yet handed on


class BudgetedPlay:
    """`hand_on` gets each round's messages, in the order of the shoes."""

    def __init__(
        self,
        config: TableConfig,
        budget: Budget,
        concurrency: int,
        hand_on: Callable[[list[Message]], None],
    ) -> None:
        self.supervisor = Supervisor(config.timeout)
        self._config, self._budget, self._hand_on = config, budget, hand_on
        self._tables = min(concurrency, budget.size)
        self._rounds_a_shoe = 1 if config.one_round_a_shoe else config.most_rounds_a_shoe
        self._shoes: deque[_Shoe] = deque()
        self._last_shoe = 0
        self._spent = 0  # in the shoes that are handed on and gone
        self._round_ended: anyio.Event

    async def play(self) -> None:
        allow_threads(self._tables)
        self._round_ended = anyio.Event()
        async with anyio.create_task_group() as tasks:
            for _ in range(self._tables):
                tasks.start_soon(self._play_shoes)

    def hand_on_the_rest(self) -> None:
        """After an early end: every finished round, and the last round even if it is not."""
        rounds = [messages for shoe in self._shoes for messages in shoe.rounds]
        self._shoes.clear()
        for messages in rounds:
            if _is_over(messages) or (messages and messages is rounds[-1]):
                self._hand_on(messages)

    async def _play_shoes(self) -> None:
        def observe(_table: int, _rival: int, message: Message) -> None:
            shoe.rounds[-1].append(message)
            shoe.spent += self._budget.is_spent_by(message, self._config.seat)

        with self.supervisor.guard():
            async with AsyncExitStack() as stack:
                live: LiveTable | None = None
                while True:
                    shoe = self._next_shoe()
                    while shoe.rounds_left:
                        if not await self._may_start_round(shoe):
                            shoe.rounds_left = 0
                            return self._move_on()
                        live = live or await stack.enter_async_context(
                            seat_table(self._config, 1, self.supervisor, observe)
                        )
                        await self._play_round(live, shoe)

    def _next_shoe(self) -> _Shoe:
        self._last_shoe += 1
        self._shoes.append(_Shoe(self._last_shoe, self._rounds_a_shoe))
        return self._shoes[-1]

    async def _may_start_round(self, shoe: _Shoe) -> bool:
        while not self.supervisor.ending:
            earlier = [other for other in self._shoes if other.number < shoe.number]
            spent = self._spent + shoe.spent + sum(other.spent for other in earlier)
            if spent >= self._budget.size:
                break
            unplayed = sum(other.rounds_left for other in earlier)
            is_far_ahead = len(earlier) >= _MOST_AHEAD * self._tables
            if spent + self._budget.reserve(unplayed) < self._budget.size and not is_far_ahead:
                return True
            await self._round_ended.wait()
        return False

    async def _play_round(self, live: LiveTable, shoe: _Shoe) -> None:
        shoe.rounds.append([])
        if shoe.rounds_left == self._rounds_a_shoe:
            live.start_shoe(shoe.number)
        await live.play_round()
        shoe.rounds_left = 0 if live.shoe_is_over else shoe.rounds_left - 1
        self._move_on()

    def _move_on(self) -> None:
        self._round_ended.set()
        self._round_ended = anyio.Event()
        while self._shoes:
            first = self._shoes[0]
            while first.rounds and _is_over(first.rounds[0]):
                self._hand_on(first.rounds.popleft())
            if first.rounds_left:
                return
            self._spent += self._shoes.popleft().spent


def _is_over(messages: list[Message]) -> bool:
    return bool(messages) and isinstance(messages[-1], Ending)
