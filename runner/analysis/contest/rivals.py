"""The contest in which entrants meet each other."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

import anyio

from pitboss.runner.analysis.contest.contest import Contest, Failure
from pitboss.runner.analysis.contest.ranking import Form
from pitboss.runner.analysis.contest.schedule import FIRST_TABLE, Fixture, heats
from pitboss.runner.bots.entrants import Entrant
from pitboss.runner.engines.agent_table.live_table import LiveTable
from pitboss.runner.engines.table_config import TableConfig
from pitboss.runner.results.estimates import Estimate, mean
from pitboss.runner.results.scores import Scorekeeper
from pitboss.runner.results.tally import COUNT_COLUMNS, NET, PLAIN, Moments
from pitboss.table.money import CHIPS

_QUALIFYING_ROUNDS = 100


class RivalsContest(Contest):
    """When one is put out the contest starts again, so that it leaves no trace on the rest.

    That is costly, so each first plays a few games against default players, where most fail.
    """

    def __init__(
        self, config: TableConfig, entrants: list[Entrant], rounds: int, lanes: int, least: int
    ) -> None:
        super().__init__(config, entrants, rounds, lanes)
        self.least = least
        self._start_again()

    async def run(self) -> None:
        await self.each(self.field, self._qualify)
        while len(self.field) >= self.least:
            self._start_again()
            if not (failure := await self._play_heats()):
                return
            self._start_again()
            await self.disqualify(failure, self.field)

    def forms(self) -> list[Form]:
        # Only whole blocks have everyone equally often in each seat.
        whole = [block for block in self._chips if not self._tables_left[block]]
        forms = []
        for place, entrant in enumerate(self.field):
            moments, blocks = Moments(COUNT_COLUMNS), {}
            for block in whole:
                rounds, chips = self._rounds[block][place], self._chips[block][place]
                moments.add_shoe(rounds, chips)
                blocks[block] = (rounds, chips / CHIPS)
            forms.append(
                Form(entrant.name, _as_share(mean(moments, {NET: 1}, scale=CHIPS)), blocks)
            )
        return forms

    def share_done(self) -> float:
        played = sum(rounds.total() for rounds in self._rounds.values())
        return min(1.0, played / max(1, len(self.field) * self.rounds))

    def _start_again(self) -> None:
        self._rounds: dict[int, Counter[int]] = defaultdict(Counter)  # by block and entrant
        self._chips: dict[int, Counter[int]] = defaultdict(Counter)
        self._tables_left: Counter[int] = Counter()
        players = min(self.config.game.players, max(self.least, len(self.field)))
        lineup = {seat: bot for seat, bot in self.config.lineups[0].items() if seat <= players}
        game = replace(self.config.game, players=players)
        self.config = replace(self.config, game=game, lineups=(lineup,))

    async def _qualify(self, entrant: Entrant) -> None:
        play = partial(_play, min(self.rounds, _QUALIFYING_ROUNDS), Counter())
        async with self.started([entrant]) as seated:
            failure = await self.play_table(seated, [entrant], FIRST_TABLE - 1, play)
        if failure:
            await self.disqualify(failure)

    async def _play_heats(self) -> Failure | None:
        players = self.config.game.players
        schedule = list(heats(len(self.field), players, self.rounds, self.config.seed))
        self._tables_left.update(fixture.block for heat in schedule for fixture in heat)
        for heat in schedule:
            if failure := await self._play_heat(heat):
                return failure
        return None

    async def _play_heat(self, heat: list[Fixture]) -> Failure | None:
        """The failure at the earliest table, which is the same whichever came to light first."""
        failures: list[Failure] = []
        latest: dict[int, anyio.Event] = {}  # the end of each entrant's last table

        async def play_in_turn(fixture: Fixture) -> None:
            before, done = [latest[e] for e in fixture.seats if e in latest], anyio.Event()
            latest.update(dict.fromkeys(fixture.seats, done))
            for table in before:
                await table.wait()
            if all(fixture.table < failure.table for failure in failures):
                chips: Counter[int] = Counter()
                seats = [self.field[place] for place in fixture.seats]
                play = partial(_play, fixture.rounds, chips)
                if failure := await self.play_table(seated, seats, fixture.table, play):
                    failures.append(failure)
                else:
                    self._note(fixture, chips)
            done.set()

        async with self.started({self.field[e] for f in heat for e in f.seats}) as seated:
            await self.each(heat, play_in_turn)
        return min(failures, key=lambda failure: failure.table, default=None)

    def _note(self, fixture: Fixture, chips: Counter[int]) -> None:
        for seat, place in enumerate(fixture.seats, start=1):
            self._rounds[fixture.block][place] += fixture.rounds
            self._chips[fixture.block][place] += chips[seat]
        self._tables_left[fixture.block] -= 1


async def _play(rounds: int, chips: Counter[int], live: LiveTable) -> None:
    keeper = Scorekeeper(live.config.rows, None)
    await live.play(range(1, 2), rounds, keeper, most=rounds)
    for seat, tally in enumerate(keeper.so_far().seats, start=1):
        chips[seat] = tally.ledgers[PLAIN].shoes.total(NET)


def _as_share(share: Estimate) -> Estimate:
    if share.low is None or share.high is None:
        return share
    return Estimate(share.value, max(share.low, 0.0), min(share.high, 1.0))
