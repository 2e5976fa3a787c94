"""A contest's tables, and the quick way to play those at which every bot is a plain function.

A function hears no announcements, so its tables need no tasks or channels. They move in step, and
at each step an entrant gets all its questions in one line, in the order of the tables.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import anyio.lowlevel

from pitboss.runner.bots.chance import digest_of
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.contest.answers import Answers
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.simulation.seating import Stint, new_shoes, seat_table
from pitboss.runner.simulation.table_config import TableConfig, replay_command
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import Foul, GameError
from pitboss.table.failures import AgentError, RoundLog
from pitboss.table.games import new_croupier
from pitboss.table.luck import Yardstick
from pitboss.table.messages import Message
from pitboss.table.questions import Question, Turn, default_answer, new_answer
from pitboss.table.spots import Action

_ROUNDS_A_PAUSE = 50  # or built-in bots, which ask no host, would hold the event loop

# Does the work for each contestant, a few at a time.
Each = Callable[[Iterable[Contestant], Callable[[Contestant], Awaitable[None]]], Awaitable[None]]


Observer = Callable[[Message], None]


@dataclass(frozen=True, eq=False)
class Table:
    """The contestants take their `seats`, and the bots of the `house` any others.

    Only the results of the seats in `scored` count, and `luck` is taken out of those.
    """

    number: int
    house: TableConfig
    seats: Mapping[int, Contestant]
    stint: Stint
    scored: Sequence[int] = ()
    luck: Yardstick | None = None
    observers: Sequence[Observer] = ()
    answers: Answers | None = None  # if they are kept, for a replay

    @cached_property
    def config(self) -> TableConfig:
        taken = {seat: it.factory for seat, it in self.seats.items()}
        return replace(self.house, lineups=(self.house.lineups[0] | taken,))

    @property
    def is_all_functions(self) -> bool:
        house = (bot for seat, bot in self.house.lineups[0].items() if seat not in self.seats)
        is_ours = all(bot.strategy and not bot.is_users for bot in house)
        return is_ours and all(contestant.is_function for contestant in self.seats.values())

    def observe(self, message: Message) -> None:
        for observer in self.observers:
            observer(message)

    def new_log(self) -> RoundLog:
        replay = partial(replay_command, self.config, self.number)
        return RoundLog(self.number, replay, self.observe if self.observers else None)

    async def play_live(self) -> BaseException | None:
        """Play it with a task for each seat. Returns whatever ended it early."""
        supervisor = Supervisor(self.house.timeout)
        observe = (lambda _table, _rival, it: self.observe(it)) if self.observers else None

        async def play() -> None:
            async with seat_table(self.config, self.number, supervisor, observe) as live:
                await self.stint.play_at(live)

        await supervisor.run(play)
        return supervisor.ending


class _QuickTable:
    """`turn` is for an entrant's host to answer. It is None at a pause, and at the end."""

    def __init__(self, table: Table) -> None:
        self.table, self._config, self._log = table, table.config, table.new_log()
        self._croupier = new_croupier(table.house.game, self._log.write)
        self._send = self._questions().send
        self.turn: Turn | None = None
        self.is_over = False

    @property
    def shoe_is_over(self) -> bool:
        return self._croupier.shoe_is_over

    def start_shoe(self, number: int) -> None:
        (shoe,) = new_shoes(self._config, self.table.number, number)
        self._log.start_round(number, 1)
        self._croupier.start_shoe(shoe)

    def last_round(self) -> list[list[Message]]:
        return [self._log.messages]

    def answer(self, action: Action | None) -> None:
        try:
            self.turn = self._send(action)
        except StopIteration:
            self.turn, self.is_over = None, True
        except GameError as error:
            raise self._log.game_error(error) from error.__cause__

    def fault(self, seat: int, foul: Foul) -> AgentError:
        name = self._config.lineups[0][seat].name
        return self._log.fault(seat, name, foul.kind, str(foul), foul.summary)

    def _questions(self) -> Generator[Turn | None, Action | None, None]:
        lineup, log, write = self._config.lineups[0], self._log, self._log.write
        for rounds, _ in enumerate(self.table.stint.rounds_due(self), start=1):
            if not rounds % _ROUNDS_A_PAUSE:
                yield None
            if self._croupier.round:
                log.start_round(log.shoe, self._croupier.round + 1)
            play = self._croupier.start_round()
            while question := play.question:
                write(question)
                bot = lineup[question.seat]
                if isinstance(question, Turn) and bot.strategy is None:
                    value: object = yield question
                else:
                    value = self._own_answer(bot, question)
                write(new_answer(question.seat, question.number, value))
                play.answer(value)
            write(play.ending)

    def _own_answer(self, bot: AgentFactory, question: Question) -> object:
        """A built-in strategy's, or any function's default bet, insurance or silence."""
        if not (isinstance(question, Turn) and bot.strategy):
            return default_answer(question)
        asked = (question.spot, question.rivals) if bot.sees_rivals else (question.spot,)
        try:
            return self._config.game.accept(question, bot.strategy(*asked))
        except Foul as foul:
            raise self.fault(question.seat, foul) from None


async def play_in_step(tables: Sequence[Table], each: Each) -> tuple[Table, AgentError] | None:
    """Returns the first failure: that of the earliest table, at the earliest step with one."""
    playing = [_QuickTable(table) for table in tables]
    answers: dict[_QuickTable, Action | None] = dict.fromkeys(playing)
    failures: list[tuple[Table, AgentError]] = []
    seeded: set[Contestant] = set()

    async def ask(contestant: Contestant) -> None:
        own = waiting[contestant]
        seed = None
        if contestant not in seeded:
            seed = digest_of(tables[0].house.seed, tables[0].number, contestant.number)
        seeded.add(contestant)
        try:
            actions = await contestant.answers([turn for _, turn in own], seed)
            answers.update(zip((quick for quick, _ in own), actions, strict=True))
        except Foul as foul:
            quick, turn = own[contestant.place]
            failures.append((quick.table, quick.fault(turn.seat, foul)))

    while playing and not failures:
        waiting: dict[Contestant, list[tuple[_QuickTable, Turn]]] = defaultdict(list)
        for quick in playing:
            try:
                quick.answer(answers[quick])
            except AgentError as error:
                return quick.table, error
            if quick.turn:
                waiting[quick.table.seats[quick.turn.seat]].append((quick, quick.turn))
        playing = [quick for quick in playing if not quick.is_over]
        await anyio.lowlevel.checkpoint()
        await each(waiting, ask)
    return min(failures, key=lambda failure: failure[0].number, default=None)
