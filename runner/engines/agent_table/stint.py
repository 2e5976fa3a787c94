"""How long one table plays."""

import itertools
import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from pitboss.table.messages import Message, RoundEnded

if TYPE_CHECKING:
    from pitboss.runner.results.scores import Scorekeeper

_MOST_KEPT = 2_000


class Dealt(Protocol):
    """What a `Stint` needs of a table."""

    @property
    def shoe_is_over(self) -> bool: ...

    def start_shoe(self, number: int) -> None: ...

    def take_round(self) -> list[list[Message]]:
        """Each rival's messages of the round that has just ended."""


@dataclass(frozen=True)
class Stint:
    """These shoes, and then more until there are `rounds` rounds, but never more than `most`."""

    shoes: range
    rounds: int
    keeper: "Scorekeeper | None" = None
    most: float = math.inf
    kept: list[list[Message]] | None = None  # gets the first rounds' messages

    def rounds_due(self, table: Dealt) -> Iterator[None]:
        """The caller plays a round at each step."""
        played = 0
        for number in itertools.count(self.shoes.start):
            if played >= self.rounds and number not in self.shoes:
                return
            table.start_shoe(number)
            with self.keeper.open_shoe() if self.keeper else nullcontext() as score:
                while not table.shoe_is_over and played < self.most:
                    yield
                    rivals = table.take_round()
                    played += type(rivals[0][-1]) is RoundEnded
                    if score:
                        score.add_round(rivals)
                    if self.kept is not None and played <= _MOST_KEPT:
                        self.kept.append(rivals[0])
