"""The contest in which entrants do not meet. Each plays the same deals, against the same bots."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.contest.contest import Contest
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.progress import Form
from pitboss.runner.contest.replays import Failure
from pitboss.runner.contest.styles import ROUNDS_TO_SHOW_A_STYLE, Styles
from pitboss.runner.contest.tables import Table
from pitboss.runner.contest.terms import Terms
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.reports import SeatReport
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import SeatTally
from pitboss.table.luck import Yardstick


@dataclass
class _Record:
    """One entrant's results. Only whole blocks count, which have it equally often in each seat."""

    total: SeatTally = field(default_factory=SeatTally)
    blocks: dict[int, tuple[int, float]] = field(default_factory=dict)
    open_blocks: dict[int, list[SeatTally]] = field(default_factory=dict)
    form: Form | None = None  # until the next block changes it


class ApartContest(Contest):
    """A block is one table, or with rivals one table in each seat.

    Nothing is carried from one entrant to the next. The rivals get fresh processes, and a user's
    game or dealer a fresh import. `luck` is the yardstick of a game with a dealer.
    """

    in_step = 40  # so that the standings move

    def __init__(
        self,
        config: TableConfig,
        entrants: Sequence[Entrant],
        terms: Terms,
        scratch: Path,
        luck: Yardstick | None,
    ) -> None:
        super().__init__(config, entrants, terms, scratch)
        self._luck, self._seats = luck, terms.seats_in(config)
        self._stints = terms.stints(config)
        self._records = {entrant: _Record() for entrant in entrants}

    async def run(self) -> None:
        if self.config.has_users_code:  # which plays in this process, and so for one at a time
            for entrant in self.field:
                await self._compete(entrant)
        else:
            await self.each(self.field, self._compete)
        for entrant in self.field:
            statistics.note_odd_luck(self._report(entrant))

    def forms(self) -> list[Form]:
        for entrant in self.field:
            record = self._records[entrant]
            if record.form is None:
                report = self._report(entrant)
                score, bets_vary = report.adjusted_ev or report.ev, record.total.bets_vary
                blocks = dict(record.blocks)
                record.form = Form(entrant.name, score, blocks, bets_vary, report.average_bet)
        return [form for entrant in self.field if (form := self._records[entrant].form)]

    def share_done(self) -> float:
        played = sum(len(self._records[entrant].blocks) for entrant in self.field)
        return played / (len(self.field) * len(self._stints)) if self.field else 1.0

    def take_results(self, table: Table, tallies: list[SeatTally]) -> None:
        record = self._records[table.seats[table.scored[0]].entrant]
        number = (table.number - 1) // self._seats
        parts = record.open_blocks.setdefault(number, [])
        parts += tallies
        if len(parts) < self._seats:
            return
        block, *others = record.open_blocks.pop(number)
        for other in others:
            block.merge(other)
        is_a_program = (it.factory.command and not it.is_function for it in table.seats.values())
        if any(is_a_program) or table.house.may_learn:
            block.count_as_one_table()
        rounds, won = self.result_of(block)
        record.total.merge(block)
        record.blocks[number], record.form = (rounds, won / self.scale), None

    def _report(self, entrant: Entrant) -> SeatReport:
        total, game = self._records[entrant].total, self.config.game
        report = statistics.seat_report(1, entrant.name, total)
        report = statistics.with_casino_figures(report, total) if game.has_bets else report
        return statistics.with_luck_removed(report, total) if game.is_built_in else report

    async def _compete(self, entrant: Entrant) -> None:
        with own_imports():
            while failure := await self._play_all(entrant):
                if failure.contestant.number:
                    error = failure.error
                    error.args = (f"A rival failed, for which no entrant is to blame.\n{error}",)
                    raise error
                if await self.put_out(failure, [entrant]):
                    return

    async def _play_all(self, entrant: Entrant) -> Failure | None:
        self._records[entrant] = _Record()
        self.samples.pop(entrant, None)
        house, styles = _afresh(self.config), Styles.of(self.config.game)
        blocks = range(len(self._stints))
        rounds_a_block = self._seats * self._stints[0].rounds
        early = math.ceil(ROUNDS_TO_SHOW_A_STYLE / rounds_a_block) if styles else 0
        async with self.entered([entrant], self.terms.budget, self.terms.rivals) as bots:
            first = [
                replace(table, observers=[styles.observer(_entrants_at(table))])
                for table in self._tables(house, bots, blocks[:early], styles)
                if styles
            ]
            failure = await self.play(first)
            return failure or await self.play([*self._tables(house, bots, blocks[early:], styles)])

    def _tables(
        self, house: TableConfig, bots: list[Contestant], blocks: range, styles: Styles | None
    ) -> Iterator[Table]:
        """Each has a number of its own, so that the entrant never sees a deal twice."""
        own, *rivals = bots
        for block in blocks:
            for seat in range(1, self._seats + 1):
                seated = [*rivals[: seat - 1], own, *rivals[seat - 1 :]]
                luck = styles.yardstick(it.entrant for it in seated) if styles else self._luck
                number, seats = block * self._seats + seat, dict(enumerate(seated, start=1))
                yield Table(number, house, seats, self._stints[block], [seat], luck)


def _entrants_at(table: Table) -> dict[int, Entrant]:
    return {seat: contestant.entrant for seat, contestant in table.seats.items()}


def _afresh(config: TableConfig) -> TableConfig:
    """With a new import of each file that the game or a bot of the house came from."""
    game, lineup = config.game, dict(config.lineups[0])
    if game.origin:
        origin = game.origin.afresh()
        game = replace(game, kind=origin.find(), origin=origin)
    for seat, bot in lineup.items():
        if bot.origin:
            lineup[seat] = AgentFactory.of(bot.origin.afresh(), bot.spec, not game.has_dealer)
    return replace(config, game=game, lineups=(lineup,))
