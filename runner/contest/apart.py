"""The contest in which each entrant meets the dealer alone, on the same shoes."""

from pitboss.runner.contest.contest import Contest, Failure, Terms
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.ranking import Form
from pitboss.runner.contest.tables import Table
from pitboss.runner.simulation import statistics
from pitboss.runner.simulation.job import Job
from pitboss.runner.simulation.reports import SeatReport
from pitboss.runner.simulation.seating import Stint
from pitboss.runner.simulation.tally import ROUNDS, SeatTally


class SoloContest(Contest):
    """Each plays the job that `simulate` would. A block is a table."""

    least = 1
    in_step = 34  # so that standings appear before the end

    def __init__(self, job: Job, entrants: list[Entrant], terms: Terms) -> None:
        super().__init__(job.config, entrants, terms)
        self._job = job
        self._totals = {entrant: SeatTally() for entrant in entrants}
        self._blocks: dict[Entrant, dict[int, tuple[int, float]]] = {e: {} for e in entrants}

    async def run(self) -> None:
        await self.each(self.field, self._compete)
        for entrant in self.field:
            statistics.note_odd_luck(self._report(entrant))

    def forms(self) -> list[Form]:
        reports = {entrant: self._report(entrant) for entrant in self.field}
        return [
            Form(e.name, it.adjusted_ev or it.ev, self._blocks[e], self._totals[e].bets_vary)
            for e, it in reports.items()
        ]

    def share_done(self) -> float:
        played = sum(len(self._blocks[entrant]) for entrant in self.field)
        return played / max(1, len(self.field) * len(self._job.tables))

    def _report(self, entrant: Entrant) -> SeatReport:
        total = self._totals[entrant]
        report = statistics.seat_report(1, entrant.name, total)
        return statistics.with_luck_removed(report, total) if self.terms.luck else report

    async def _compete(self, entrant: Entrant) -> None:
        while failure := await self._play_all(entrant):
            if await self.put_out(failure, [entrant]):
                return

    async def _play_all(self, entrant: Entrant) -> Failure | None:
        self._totals[entrant], self._blocks[entrant] = SeatTally(), {}
        self.samples.pop(entrant, None)
        async with self.entered([entrant], self.terms.budget) as seats:
            stint = Stint(self._job.shoes, self._job.rounds)
            tables = [self.new_table(n, seats, stint, self.terms.luck) for n in self._job.tables]
            return await self.play(tables, self._note)

    def _note(self, table: Table, tallies: list[SeatTally]) -> None:
        (tally,), contestant = tallies, table.seats[0]
        entrant = contestant.entrant
        is_program = contestant.factory.command and not contestant.is_function
        if is_program or self.config.may_learn:
            tally.count_as_one_table()
        self._totals[entrant].merge(tally)
        block = (tally.outcomes.total(ROUNDS), self.winnings(tally) / self.scale)
        self._blocks[entrant][table.number] = block
