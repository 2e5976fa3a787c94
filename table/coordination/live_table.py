"""One live table. In `compare` it has a coordinator for each rival, in step on the same cards."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import anyio

from pitboss.table.coordination.coordinator import Coordinator
from pitboss.table.coordination.supervisor import Supervisor
from pitboss.table.messages import Ending, Message, RoundAbandoned
from pitboss.table.shoe import Shoe


class LiveTable:
    """`new_shoes` gives the shoe of a number, once for each coordinator."""

    def __init__(
        self, coordinators: Sequence[Coordinator], new_shoes: Callable[[int], Sequence[Shoe]]
    ) -> None:
        self._coordinators = coordinators
        self._new_shoes = new_shoes
        self.shoe_is_over = True

    @asynccontextmanager
    async def seated(self, supervisor: Supervisor) -> AsyncIterator[None]:
        """The seats' tasks run for as long as the block. An error in it ends the whole run."""
        try:
            async with anyio.create_task_group() as tasks:
                with supervisor.guard():
                    for coordinator in self._coordinators:
                        await coordinator.open(tasks)
                    yield
                    for coordinator in self._coordinators:
                        await coordinator.close()
        finally:
            for coordinator in self._coordinators:
                for seat in coordinator.seats.values():
                    seat.close()

    def start_shoe(self, number: int) -> None:
        self.shoe_is_over = False
        for coordinator, shoe in zip(self._coordinators, self._new_shoes(number), strict=True):
            coordinator.start_shoe(shoe)

    async def play_round(self) -> None:
        endings = []
        for coordinator in self._coordinators:
            endings.append(await coordinator.play_round())
        if len(endings) > 1:
            endings = self._fall_into_step(endings)
        for rival, coordinator in enumerate(self._coordinators):
            await coordinator.end_round(endings[rival])
            self.shoe_is_over |= coordinator.croupier.shoe_is_over

    def last_round(self) -> list[list[Message]]:
        """Each rival's messages. The lists are used again for the next round."""
        return [coordinator.log.messages for coordinator in self._coordinators]

    def _fall_into_step(self, endings: list[Ending]) -> list[Ending]:
        """A round is abandoned for all or for none, and all go on from the furthest card."""
        for ending in endings:
            if isinstance(ending, RoundAbandoned):
                return [ending] * len(endings)
        croupiers = [coordinator.croupier for coordinator in self._coordinators]
        if not any(croupier.shoe.ran_dry for croupier in croupiers):
            furthest = max(len(croupier.shoe.dealt) for croupier in croupiers)
            for croupier in croupiers:
                croupier.skip_to(furthest)
        return endings
