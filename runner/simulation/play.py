"""`play` and `play_table`."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pitboss.agents.human import Human
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.caller import Hooks, TableObserver
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.output.results import Tabular
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    GameSpec,
    TableOptions,
    read_place,
    read_table,
)
from pitboss.runner.simulation.seating import Stint, seat_table
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import PlayerLeft
from pitboss.table.failures import AgentError
from pitboss.table.messages import Message, RoundAbandoned, RoundEnded
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules


@dataclass(frozen=True)
class PlayResult(Tabular):
    """Every message at one table, in order. `rounds` holds the finished rounds."""

    game: str
    seed: int
    seconds: float
    messages: list[Message] = field(repr=False)
    rounds: list[RoundEnded] = field(repr=False)
    abandoned: int

    def to_rows(self) -> list[Record]:
        """One row for each seat in each finished round."""
        return [
            {
                "round": ended.round,
                "seat": result.seat,
                "hands": " | ".join(f"{hand} = {hand.total}" for hand in result.hands),
                "dealer": ended.dealer and f"{ended.dealer} = {ended.dealer.total}",
                "outcome": result.outcome,
                "net": plain(result.net),
            }
            for ended in self.rounds
            for result in ended.seats
        ]

    def _caption(self) -> str:
        return f"{self.game}, seed {self.seed}"


class TablePlay:
    """One table's run. It keeps no messages, so the command line can watch any number."""

    def __init__(self, seating: TableOptions, table: object, shoe: object, rounds: object) -> None:
        if seating.cards is not None:
            cut = seating.penetration
            refuse("to a stacked shoe (--cards)", table=table, shoe=shoe, penetration=cut)
        self.table, self._first_shoe = read_place(table, shoe, seating.seed)
        self._rounds = count_of(rounds, "--rounds", MAX_ROUNDS)
        self.config = read_table(seating)
        self.supervisor = Supervisor(self.config.timeout)
        if self.config.game.has_bets:  # the other games start quicker without this
            from pitboss.runner.simulation.inputs import limits_notes

            self.supervisor.notes |= limits_notes(self.config)
        self.seconds = 0.0

    @property
    def people(self) -> list[int]:
        """The seats of the humans."""
        return [seat for seat, factory in self.config.lineups[0].items() if factory.kind is Human]

    def seat_people(self, build: Callable[[], Human]) -> None:
        (lineup,) = self.config.lineups
        for seat in self.people:
            lineup[seat] = replace(lineup[seat], build=build)

    async def run(self, observe: TableObserver | None) -> None:
        await self.supervisor.run(lambda: self._play(Hooks(observe)))

    def run_to_end(self, hooks: Hooks) -> None:
        bots = self.config.users_code if hooks.give_up else ()  # a `PlayResult` has no notes
        play = partial(self._play, hooks)
        run_to_end(self.supervisor, play, self.config.backend, hooks.give_up, bots)

    async def _play(self, hooks: Hooks) -> None:
        first, most = self._first_shoe, self._rounds or math.inf
        rounds = 0 if self.config.cards else self._rounds or 0  # a stacked shoe is the only one
        started = time.perf_counter()
        try:
            async with seat_table(
                self.config, self.table, self.supervisor, hooks.observe, hooks.audience
            ) as live:
                await live.play(Stint(range(first, first + 1), rounds, most=most))
        finally:
            self.seconds = time.perf_counter() - started


class _Recorder:
    def __init__(self, play: TablePlay) -> None:
        self.play = play
        self.messages: list[Message] = []

    def observe(self, _table: int, _rival: int, message: Message) -> None:
        self.messages.append(message)

    def result(self) -> PlayResult:
        """The result, unless the run ended in an error."""
        config, ending = self.play.config, self.play.supervisor.ending
        rounds = [message for message in self.messages if isinstance(message, RoundEnded)]
        abandoned = sum(isinstance(message, RoundAbandoned) for message in self.messages)
        result = PlayResult(
            config.game.name, config.seed, self.play.seconds, self.messages, rounds, abandoned
        )
        if isinstance(ending, AgentError):
            ending.partial = result
        if ending and not isinstance(ending, PlayerLeft):
            raise ending
        return result


def play(
    game: GameSpec = "showdown",
    *,
    players: int | None = None,
    agents: Sequence[AgentSpec] = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    cards: str | None = None,
    table: int | None = None,
    shoe: int | None = None,
    rounds: int | None = None,
    backend: str | None = None,
    limits: str | tuple[int, int] | None = None,
) -> PlayResult:
    """Play one shoe at one table, or `rounds` rounds. The arguments are `pitboss play`'s options.

    Raises `InputError` for a bad argument, and `AgentError` when an agent fails.
    """
    seating = TableOptions(
        game, players, rules, penetration, limits, agents, dealer, seed, timeout, backend, cards
    )
    recorder = _Recorder(TablePlay(seating, table, shoe, rounds))
    recorder.play.run_to_end(Hooks(recorder.observe))
    return recorder.result()


async def play_table(
    game: GameSpec = "showdown",
    *,
    players: int | None = None,
    agents: Sequence[AgentSpec] = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    cards: str | None = None,
    table: int | None = None,
    shoe: int | None = None,
    rounds: int | None = None,
    limits: str | tuple[int, int] | None = None,
) -> PlayResult:
    """`play`, to be awaited in the running event loop, on asyncio or trio."""
    seating = TableOptions(
        game, players, rules, penetration, limits, agents, dealer, seed, timeout, cards=cards
    )
    recorder = _Recorder(TablePlay(seating, table, shoe, rounds))
    await recorder.play.run(recorder.observe)
    return recorder.result()
