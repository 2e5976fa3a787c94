"""What the rest of Pitboss knows of programs. A game without any loads nothing more."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pitboss.agents.agent import Agent

if TYPE_CHECKING:
    from pitboss.table.coordination.channels import Inbox, Outbox
    from pitboss.table.coordination.supervisor import Supervisor

EXEC, HOSTED = "exec:", "hosted:"


class Place(NamedTuple):
    """Where a program sits. `seed` is the seat's own, from which the run's does not follow."""

    game: str
    table: int
    seat: int
    seed: str
    backend: str
    supervisor: Supervisor


class Program(Agent):
    """It is made with its `Place`, and times itself, since it alone can tell start-up apart."""

    async def serve(self, inbox: Inbox, outbox: Outbox) -> None:
        """Take the seat's messages straight from its channels, until they close."""
        raise NotImplementedError
