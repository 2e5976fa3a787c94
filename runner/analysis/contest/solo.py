"""The contest in which each entrant meets the dealer alone, on the same shoes."""

from functools import partial

from pitboss.runner.analysis.contest.contest import Contest
from pitboss.runner.analysis.contest.ranking import Form
from pitboss.runner.bots.entrants import Entrant
from pitboss.runner.engines.agent_table.live_table import LiveTable
from pitboss.runner.engines.job import Job
from pitboss.runner.results import statistics
from pitboss.runner.results.seats import SeatReport
from pitboss.runner.results.tally import ADJUSTED, NET, PLAIN, SeatTally
from pitboss.table.luck import GRAINS
from pitboss.table.money import CHIPS


class SoloContest(Contest):
    """Each plays the job that `simulate --remove-luck` would. A block is a table."""

    least = 1

    def __init__(self, job: Job, entrants: list[Entrant], rounds: int, lanes: int) -> None:
        super().__init__(job.config, entrants, rounds, lanes)
        self._job = job
        self.is_luck_removed = job.luck is not None
        self._totals = {entrant: SeatTally() for entrant in entrants}
        self._blocks: dict[Entrant, dict[int, tuple[int, float]]] = {e: {} for e in entrants}

    async def run(self) -> None:
        await self.each(self.field, self._play_all)
        self.notes.update(filter(None, (statistics.suspicion(self._report(e)) for e in self.field)))

    def forms(self) -> list[Form]:
        return [
            Form(
                entrant.name,
                (report := self._report(entrant)).adjusted_ev or report.ev,
                self._blocks[entrant],
                self._totals[entrant].bets_vary,
            )
            for entrant in self.field
        ]

    def share_done(self) -> float:
        played = sum(len(self._blocks[entrant]) for entrant in self.field)
        return played / max(1, len(self.field) * len(self._job.tables))

    def _report(self, entrant: Entrant) -> SeatReport:
        total = self._totals[entrant]
        report = statistics.seat_report(1, entrant.name, total)
        return statistics.with_luck_removed(report, total) if self.is_luck_removed else report

    async def _play_all(self, entrant: Entrant) -> None:
        job = self._job
        async with self.started([entrant]) as seated:
            for table in job.tables:
                keeper = job.scorekeeper()
                play = partial(LiveTable.play, shoes=job.shoes, rounds=job.rounds, keeper=keeper)
                if failure := await self.play_table(seated, [entrant], table, play):
                    break
                tally = keeper.so_far()
                (seat,) = tally.seats
                self._totals[entrant].merge(seat)
                ledger, scale = (ADJUSTED, GRAINS) if self.is_luck_removed else (PLAIN, CHIPS)
                won = seat.ledgers[ledger].shoes.total(NET) / scale
                self._blocks[entrant][table] = (tally.rounds, won)
        if failure:
            await self.disqualify(failure, [entrant] if self._blocks[entrant] else [])
