"""The class that bots extend."""

import random
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from pitboss.table.errors import Foul
from pitboss.table.messages import Answer, BetRequest, InsuranceRequest, Message, Turn, new_answer
from pitboss.table.spots import Spot, UsersStrategy

# Each agent's task has its own value, so `rng` needs no `__init__` and works inside one.
_rng_seed: ContextVar[str | None] = ContextVar("rng_seed", default=None)


class _SeatRandom(random.Random):
    """Marks the generator that the table reseeds, as opposed to one that the user assigned."""


class Agent:
    """A player or dealer that may keep state and await anything. Override `decide` at least."""

    @cached_property
    def rng(self) -> random.Random:
        """Seeded anew for each shoe from (seed, table, shoe, seat). It never changes the cards."""
        return _SeatRandom(_rng_seed.get())

    async def observe(self, message: Message) -> None:
        """Called with every announcement, in order, and each before the next question."""

    async def decide(self, turn: Turn) -> str:
        """Return one of `turn.legal`, as an `Action` or as its text."""
        raise Foul("has no `async def decide(self, turn)`.")

    async def bet(self, request: BetRequest) -> int:
        """Return a whole number of units from `request.least` to `request.most`."""
        return request.hold(1)

    async def insure(self, request: InsuranceRequest) -> bool:
        """Return whether to take insurance. Only casino asks."""
        return False

    async def aclose(self) -> None:
        """Called once when the table closes, also after a failure."""

    def _message_for_bet(self, request: BetRequest, bet: object) -> Answer:
        return new_answer(request.seat, request.number, bet)


class StrategyAgent(Agent):
    """Seats a plain function."""

    def __init__(self, strategy: UsersStrategy) -> None:
        self.strategy = strategy

    async def decide(self, turn: Turn) -> str:
        return self.strategy(turn.spot)


class RivalsAgent(Agent):
    """Seats a function of a spot and its rivals."""

    def __init__(self, strategy: Callable[[Spot, Any], str]) -> None:
        self.strategy = strategy

    async def decide(self, turn: Turn) -> str:
        return self.strategy(turn.spot, turn.rivals)


def create(build: Callable[[], Agent], seed: str) -> Agent:
    _rng_seed.set(seed)
    return build()


def reseed(agent: Agent, seed: str) -> None:
    _rng_seed.set(seed)
    rng = vars(agent).get("rng")  # most agents never make one, and seeding is slow
    if isinstance(rng, _SeatRandom):
        rng.seed(seed)
