"""The coordinator plays a game with one task for each seat, over anyio memory channels.

Theory of operation

The croupier knows the rules and does no I/O. It deals until it needs a decision, and each thing
that happens on the way is written in the round's log. The coordinator then sends one seat a
*delivery*: the announcements that the seat has not yet heard, and the question. The seat's task
(see `seat.py`) replies with the answer, and the croupier goes on. When the round is over, each seat
that listens gets a last delivery with no question in it.

Every delivery gets exactly one reply, and the coordinator waits for that reply before it does
anything else. Three things follow:

- Only one agent at a table is at work, so a seed repeats a game on any event loop.
- No seat can answer out of turn or fall a round behind, and no channel can fill up.
- The table waits only in `Seat.deliver`, which is where the event loop runs other tables.

When a game asks several seats at once, the coordinator opens a task group with one task for each
delivery, and waits for the group. It takes the answers in seat order, whichever came first.

The seats' tasks belong to the table's task group (see `live_table.py`), so none outlives the table.
Closing a seat's channel ends its `async for`, and so its task. If an agent fails or is late, the
supervisor cancels the whole run, and each task closes its agent on the way out.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence

import anyio
import anyio.lowlevel
from anyio.abc import TaskGroup, TaskStatus

from pitboss.table.coordination.seat import Occupant, Seat
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul, GameError
from pitboss.table.failures import RoundLog
from pitboss.table.games import new_croupier
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Ending
from pitboss.table.questions import Answer, Question
from pitboss.table.shoe import Shoe


class Coordinator:
    """`linger` is a pause for an audience, which is on no agent's clock."""

    def __init__(
        self,
        game: GameConfig,
        occupants: Mapping[int, Occupant],
        log: RoundLog,
        supervisor: Supervisor,
        linger: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.log = log
        self.croupier = new_croupier(game, log.write)
        self.seats = {n: Seat(n, occupant, log, supervisor) for n, occupant in occupants.items()}
        self._game = game
        self._supervisor = supervisor
        self._linger = linger

    async def open(self, tasks: TaskGroup) -> None:
        """Start the seats' tasks, and wait for each to make its agent."""
        for seat in self.seats.values():
            tasks.start_soon(seat.run)
            await seat.deliver()

    def start_shoe(self, shoe: Shoe) -> None:
        self.log.start_round(shoe.number, 1)
        self.croupier.start_shoe(shoe)
        for seat in self.seats.values():
            seat.occupant.start_shoe(shoe.number)

    async def play_round(self) -> Ending:
        """Put each of a round's questions to its seat, and return how the round ended."""
        croupier, log = self.croupier, self.log
        if croupier.round:  # the log of a shoe's first round was started with the shuffle
            log.start_round(log.shoe, croupier.round + 1)
        try:
            play = croupier.start_round()
            while question := play.question:
                if croupier.asked_together:
                    for answer in await self._ask_together(croupier.asked_together):
                        log.write(answer)
                        play.answer(answer.value)
                    continue
                log.write(question)
                if self._linger:
                    await self._linger()
                answer = self._legal(question, await self.seats[question.seat].deliver(question))
                log.write(answer)
                play.answer(answer.value)
        except GameError as error:
            raise log.game_error(error) from error.__cause__
        return play.ending

    async def end_round(self, ending: Ending) -> None:
        """Announce the ending, and let every seat that listens catch up."""
        self.log.write(ending)
        if self._linger:
            await self._linger()
        for seat in self.seats.values():
            if seat.occupant.listens:
                await seat.deliver()
                seat.heard = 0

    async def close(self) -> None:
        for seat in self.seats.values():
            await seat.dismiss()

    async def _ask_together(self, questions: Sequence[Question]) -> list[Answer]:
        """If one seat fails, the supervisor cancels the others, and keeps only that first fault."""
        answers: dict[int, Answer] = {}

        async def ask(question: Question, task_status: TaskStatus[None]) -> None:
            reply = self.seats[question.seat].deliver(question)
            task_status.started()
            with self._supervisor.guard():
                answers[question.seat] = self._legal(question, await reply)

        for question in questions:
            self.log.write(question)
        if self._linger:
            await self._linger()
        async with anyio.create_task_group() as tasks:
            for question in questions:
                # Unlike `start_soon`, this starts the seats in order on trio too, so that bots
                # which never wait draw on `random` in the same order in each run.
                await tasks.start(ask, question)
        await anyio.lowlevel.checkpoint()  # where a run that a fault has cancelled stops
        return [answers[question.seat] for question in questions]

    def _legal(self, question: Question, answer: Answer | None) -> Answer:
        """The answer with its value in the proper type, such as an `Action` for "hit"."""
        assert answer
        try:
            value = self._game.accept(question, answer.value)
        except Foul as foul:
            raise self.seats[question.seat].blame(foul) from None
        return answer if value is answer.value else answer.with_value(value)
