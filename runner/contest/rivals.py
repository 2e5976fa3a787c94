"""The contest in which entrants meet each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pitboss.runner.bots.programs.room import room_for_processes
from pitboss.runner.contest.contest import Contest
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.progress import Form
from pitboss.runner.contest.replays import Failure
from pitboss.runner.contest.schedule import FIRST_TABLE, Fixture, heat_size, heats
from pitboss.runner.contest.styles import ROUNDS_TO_SHOW_A_STYLE, Styles
from pitboss.runner.contest.tables import Table
from pitboss.runner.contest.terms import Terms, exactly
from pitboss.runner.simulation.estimates import mean
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import COUNT_COLUMNS, NET, Moments, SeatTally

_ALWAYS_FIT = 64  # processes, in any machine's memory
_BYTES_A_PROCESS = 64 * 2**20  # about twice what a small bot's takes


class RivalsContest(Contest):
    """When one is put out the contest starts again, so that it leaves no trace on the rest.

    That is costly, so each first plays a few games against default players, where most fail.
    Those also show its style. There are no standings with fewer entrants than `least`.
    """

    in_step = 256

    def __init__(
        self,
        config: TableConfig,
        entrants: Sequence[Entrant],
        terms: Terms,
        scratch: Path,
        least: int,
    ) -> None:
        super().__init__(config, entrants, terms, scratch)
        self._least = least
        self._styles = Styles.of(config.game)
        processes = sum(entrant.has_a_process for entrant in entrants)
        self._most_kept = _room_to_keep(processes, heat_size(config.game.players))
        self._start_again()

    async def run(self) -> None:
        qualified_at = 0  # seats at a table
        while len(self.field) >= self._least:
            self._start_again()
            if qualified_at != self.config.game.players:
                qualified_at = self.config.game.players
                await self.each(self.field, self._qualify)
            elif failure := await self._play_heats():
                self._start_again()
                await self.put_out(failure, self.field)
            else:
                return

    def forms(self) -> list[Form]:
        # Only whole blocks have everyone equally often in each seat.
        whole = [block for block in self._won if not self._tables_left[block]]
        forms = []
        for place, entrant in enumerate(self.field):
            moments, blocks = Moments(COUNT_COLUMNS), {}
            for block in whole:
                rounds, won = self._rounds[block][place], self._won[block][place]
                moments.add_shoe(rounds, won)
                blocks[block] = (rounds, won / self.scale)
            forms.append(Form(entrant.name, mean(moments, {NET: 1}, scale=self.scale), blocks))
        return forms

    def share_done(self) -> float:
        return 1 - self._tables_left.total() / len(self._blocks) if self._blocks else 0.0

    def take_results(self, table: Table, tallies: list[SeatTally]) -> None:
        block = self._blocks[table.number]
        for contestant, tally in zip(table.seats.values(), tallies, strict=True):
            rounds, won = self.result_of(tally)
            self._rounds[block][contestant.number] += rounds
            self._won[block][contestant.number] += won
        self._tables_left[block] -= 1

    def _start_again(self) -> None:
        self._rounds: dict[int, Counter[int]] = defaultdict(Counter)  # by block and entrant
        self._won: dict[int, Counter[int]] = defaultdict(Counter)
        self._blocks: dict[int, int] = {}  # each table's
        self._tables_left: Counter[int] = Counter()  # in each block
        self.samples.clear()
        players = min(self.config.game.players, max(self._least, len(self.field)))
        if players != self.config.game.players:
            lineup = {seat: bot for seat, bot in self.config.lineups[0].items() if seat <= players}
            game = replace(self.config.game, players=players)
            self.config = replace(self.config, game=game, lineups=(lineup,))
            self.grader = self.new_grader()

    async def _qualify(self, entrant: Entrant) -> None:
        stint = exactly(min(self.terms.rounds, ROUNDS_TO_SHOW_A_STYLE))
        while True:
            observers = []
            if self._styles:
                self._styles.forget(entrant)
                observers.append(self._styles.observer({1: entrant}))
            async with self.entered([entrant], None) as (own,):
                table = Table(FIRST_TABLE - 1, self.config, {1: own}, stint, observers=observers)
                failure = await self.play([table])
            if not failure or await self.put_out(failure):
                return

    async def _play_heats(self) -> Failure | None:
        schedule = list(heats(len(self.field), self.config, self.terms))
        self._blocks = {fixture.table: fixture.block for heat in schedule for fixture in heat}
        self._tables_left.update(self._blocks.values())
        async with self.entered(self.field, self.terms.budget) as field:
            kept = [it for it in field if it.entrant.has_a_process][: self._most_kept]
            for heat in schedule:
                if failure := await self.play([self._table_for(it, field) for it in heat]):
                    return failure
                played = {field[place] for fixture in heat for place in fixture.seats}
                await self.close(it for it in played if not (it.is_function and it in kept))
        return None

    def _table_for(self, fixture: Fixture, field: list[Contestant]) -> Table:
        seats = {seat: field[place] for seat, place in enumerate(fixture.seats, start=1)}
        styles = self._styles
        luck = styles.yardstick(it.entrant for it in seats.values()) if styles else None
        return Table(fixture.table, self.config, seats, fixture.stint, list(seats), luck)


def _room_to_keep(processes: int, heat: int) -> int:
    """How many functions' processes may last from heat to heat, which spares starting them."""
    room = room_for_processes(1)
    if processes > _ALWAYS_FIT:
        import psutil

        room = min(room, max(_ALWAYS_FIT, psutil.virtual_memory().available // _BYTES_A_PROCESS))
    return processes if processes <= room else max(0, room - heat)
