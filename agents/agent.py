"""The class that bots extend."""

import random
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from pitboss.table.choices import Option
from pitboss.table.errors import Foul
from pitboss.table.messages import Message
from pitboss.table.questions import BetRequest, InsuranceRequest, SpeechRequest, Turn
from pitboss.table.spots import Spot, UsersStrategy

# Gives the seat's current seed. Each seat's task sets its own, so that `rng` needs no `__init__`
# and works inside one.
SEAT_SEED: ContextVar[Callable[[], str | None]] = ContextVar("seat_seed", default=lambda: None)


class SeatRandom(random.Random):
    """Marks the generator that the table reseeds, as opposed to one that the user assigned."""


class Agent:
    """A player or dealer that may keep state and await anything. Override `decide` at least."""

    @cached_property
    def rng(self) -> random.Random:
        """Seeded anew for each shoe from (seed, table, shoe, seat). It never changes the cards."""
        return SeatRandom(SEAT_SEED.get()())

    async def observe(self, message: Message) -> None:
        """Called with every announcement, in order, before the seat's next question."""

    async def decide(self, turn: Turn) -> Option:
        """Return one of `turn.legal`, as an `Action` or as its text."""
        raise Foul("has no `async def decide(self, turn)`.")

    async def bet(self, request: BetRequest) -> int:
        """Return a whole number of units from `request.least` to `request.most`."""
        return request.hold(1)

    async def insure(self, request: InsuranceRequest) -> bool:
        """Return whether to take insurance. Only casino asks."""
        return False

    async def speak(self, request: SpeechRequest) -> str:
        """Return up to 1,000 characters to say, or "" to say nothing. Only a user's game asks."""
        return ""

    async def aclose(self) -> None:
        """Called once when the table closes, also after a failure."""


class StrategyAgent(Agent):
    """Seats a plain function."""

    def __init__(self, strategy: UsersStrategy) -> None:
        self.strategy = strategy

    async def decide(self, turn: Turn) -> Option:
        return self.strategy(turn.spot)


class RivalsAgent(Agent):
    """Seats a function of a spot and its rivals."""

    def __init__(self, strategy: Callable[[Spot, Any], Option]) -> None:
        self.strategy = strategy

    async def decide(self, turn: Turn) -> Option:
        return self.strategy(turn.spot, turn.rivals)
