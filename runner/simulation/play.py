"""`play` and `play_table`."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.caller import called, caller
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.output.results import Tabular
from pitboss.runner.simulation.callers_loop import run_in_this_loop
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    Agents,
    GameSpec,
    one_run,
    read_game,
    read_seed,
    read_table,
    read_table_and_shoe,
    specs_and_names,
)
from pitboss.runner.simulation.seating import Stint, seat_table
from pitboss.table.context import leave_note
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.errors import PlayerLeft
from pitboss.table.failures import AgentError
from pitboss.table.messages import Message, RoundAbandoned, RoundEnded, ShoeStarted
from pitboss.table.records import Record, plain
from pitboss.table.rules import Rules
from pitboss.table.scoring import read_stack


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
        rows, shoe = [], 1
        for message in self.messages:
            if isinstance(message, ShoeStarted):
                shoe = message.shoe
            elif isinstance(message, RoundEnded):
                rows += _rows_of(message, shoe)
        return rows

    def _caption(self) -> str:
        return f"{self.game}, seed {self.seed}"


def _rows_of(ended: RoundEnded, shoe: int) -> list[Record]:
    return [
        {
            "shoe": shoe,
            "round": ended.round,
            "seat": result.seat,
            "hands": " | ".join(f"{hand} = {hand.total}" for hand in result.hands),
            "dealer": ended.dealer and f"{ended.dealer} = {ended.dealer.total}",
            "outcome": result.outcome,
            "net": plain(result.net),
        }
        for result in ended.seats
    ]


@one_run()
def play(
    game: GameSpec = "showdown",
    *,
    players: int | None = None,
    agents: Agents = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    cards: str | None = None,
    table: int | None = None,
    shoe: int | None = None,
    rounds: int | None = None,
    backend: str | None = None,
) -> PlayResult:
    """Play one shoe at one table, or `rounds` rounds. The arguments are `pitboss play`'s options.

    Raises `InputError` for a bad argument, and `AgentError` when an agent fails.
    """
    run = _OneTable(**locals())  # which are the arguments, and nothing else as yet
    with suppress(AgentError, PlayerLeft):  # which `result` deals with
        run_to_end(run.supervisor, run.play, run.config.backend)
    return run.result()


async def play_table(
    game: GameSpec = "showdown",
    *,
    players: int | None = None,
    agents: Agents = (),
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    cards: str | None = None,
    table: int | None = None,
    shoe: int | None = None,
    rounds: int | None = None,
) -> PlayResult:
    """`play`, to be awaited in the running event loop, on asyncio or trio.

    It does not seed `random` or NumPy's generator, since the caller's other tasks may use them.
    """
    options = dict(locals())
    with called(), own_imports():
        run = _OneTable(**options, backend=None)
        await run_in_this_loop(run.supervisor, run.play)
        return run.result()


class _OneTable:
    def __init__(
        self,
        game: GameSpec,
        *,
        agents: Any,
        dealer: Any,
        timeout: object,
        backend: str | None,
        seed: object,
        cards: str | None,
        table: object,
        shoe: object,
        rounds: object,
        **of_game: Any,
    ) -> None:
        if cards is not None:
            cut = of_game["penetration"]
            refuse("to a stacked shoe (--cards)", table=table, shoe=shoe, penetration=cut)
        self._table, first = read_table_and_shoe(table, shoe, seed)
        most = count_of(rounds, "--rounds", MAX_ROUNDS)
        least = most if most and cards is None else 0  # a stacked shoe is the only one
        self._stint = Stint(range(first, first + 1), least, most=most or math.inf)
        number = read_seed(seed)
        specs, names = specs_and_names(agents)
        config = read_game(
            game, **of_game, dealer=dealer, seats_needed=len(specs), counters=specs, seed=number
        )
        stack = None if cards is None else read_stack(cards, config.kind, config.decks)
        seated = read_table(
            config, number, [specs], dealer=dealer, timeout=timeout, backend=backend, names=[names]
        )
        self.config = replace(seated, cards=stack)
        self.supervisor = Supervisor(self.config.timeout)
        self._messages: list[Message] = []
        self._seconds = 0.0
        caller().start(self.config, range(self._table, self._table + 1))

    async def play(self) -> None:
        # A caller who observes gets the messages in place of the result, and so can watch for ever.
        observe, audience = caller().observe or self._record, caller().audience
        started = time.perf_counter()
        try:
            async with seat_table(
                self.config, self._table, self.supervisor, observe, audience
            ) as live:
                await self._stint.play_at(live)
        finally:
            self._seconds = time.perf_counter() - started

    def result(self) -> PlayResult:
        """The result, unless the run ended in an error."""
        messages, ending = self._messages, self.supervisor.ending
        rounds = [message for message in messages if isinstance(message, RoundEnded)]
        abandoned = sum(isinstance(message, RoundAbandoned) for message in messages)
        name, seed = self.config.game.name, self.config.seed
        result = PlayResult(name, seed, self._seconds, messages, rounds, abandoned)
        if isinstance(ending, AgentError):
            ending.partial = result
        if isinstance(ending, PlayerLeft):
            leave_note(str(ending))
        elif ending:
            raise ending
        return result

    def _record(self, _table: int, _rival: int, message: Message) -> None:
        self._messages.append(message)
