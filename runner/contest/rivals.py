"""The contest in which entrants meet each other, and who meets whom in it."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from pitboss.runner.bots.programs.process import room_for_processes
from pitboss.runner.contest.contest import Contest, Failure, Terms
from pitboss.runner.contest.contestant import Contestant
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.ranking import Form
from pitboss.runner.contest.tables import Table
from pitboss.runner.judges import judge_of
from pitboss.runner.output.results import Estimate
from pitboss.runner.simulation.estimates import mean
from pitboss.runner.simulation.seating import Stint
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.runner.simulation.tally import COUNT_COLUMNS, NET, Moments, SeatTally

HEAT = 10
_FEWEST_CIRCLES, _MOST_CIRCLES, _GAMES_A_TABLE = 30, 200, 10
# Each new cut into heats starts every entrant's process again.
_FEWEST_CUTS, _ROUNDS_A_CUT = 10, 500
FIRST_TABLE = 2  # the one before is for qualifying


class Fixture(NamedTuple):
    """One table. `seats` holds entrants by their places in the field."""

    table: int
    block: int
    seats: tuple[int, ...]
    rounds: int


def heat_size(players: int) -> int:
    """At the most."""
    return max(HEAT, 2 * players - 1)


def heats(entrants: int, players: int, rounds: int, seed: int) -> Iterator[list[Fixture]]:
    chance = random.Random(f"{seed}/schedule")
    games = math.ceil(rounds / players)  # for each entrant in each seat
    circles = min(games, max(_FEWEST_CIRCLES, min(games // _GAMES_A_TABLE, _MOST_CIRCLES)))
    groups = math.ceil(entrants / heat_size(players))
    cuts = 1 if groups == 1 else min(circles, max(_FEWEST_CUTS, rounds // _ROUNDS_A_CUT))
    table = FIRST_TABLE
    for cut in range(cuts):
        field = chance.sample(range(entrants), entrants)
        for group in range(groups):
            members, heat = field[group::groups], []
            for circle in range(cut, circles, cuts):
                # Circles that share a cut share their opponents, and so make one block.
                block, share = cut if groups > 1 else circle, len(range(circle, games, circles))
                for seats in _tables(chance.sample(members, len(members)), players):
                    heat.append(Fixture(table, block, seats, share))
                    table += 1
            yield heat


def _tables(circle: list[int], players: int) -> Iterator[tuple[int, ...]]:
    """In an order that lets tables with no entrant in common play at the same time."""
    twice = circle * 2
    for first in sorted(range(len(circle)), key=lambda first: first % players):
        yield tuple(twice[first : first + players])


_QUALIFYING_ROUNDS = 100
_MOST_KEPT_RUNNING = 64


class RivalsContest(Contest):
    """When one is put out the contest starts again, so that it leaves no trace on the rest.

    That is costly, so each first plays a few games against default players, where most fail.
    Those also show its style, which sharpens the measure of its luck.
    """

    in_step = 256

    def __init__(
        self, config: TableConfig, entrants: list[Entrant], terms: Terms, least: int
    ) -> None:
        super().__init__(config, entrants, terms)
        self.least = least
        self._styles: dict[Entrant, object] = {}
        processes = sum(entrant.has_a_process for entrant in entrants)
        room_for_processes(min(processes, heat_size(config.game.players)) or 1)
        # Then a function's process lasts from one heat to the next.
        self._keeps_functions = processes <= min(_MOST_KEPT_RUNNING, room_for_processes(1))
        self._start_again()

    async def run(self) -> None:
        qualified_at = 0  # seats at a table
        while len(self.field) >= self.least:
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
            score = mean(moments, {NET: 1}, scale=self.scale)
            if not self.config.game.has_stakes:
                score = _as_share(score)
            forms.append(Form(entrant.name, score, blocks))
        return forms

    def share_done(self) -> float:
        played = sum(rounds.total() for rounds in self._rounds.values())
        return min(1.0, played / max(1, len(self.field) * self.terms.rounds))

    def _start_again(self) -> None:
        self._rounds: dict[int, Counter[int]] = defaultdict(Counter)  # by block and entrant
        self._won: dict[int, Counter[int]] = defaultdict(Counter)
        self._tables_left: Counter[int] = Counter()
        self.samples.clear()
        players = min(self.config.game.players, max(self.least, len(self.field)))
        lineup = {seat: bot for seat, bot in self.config.lineups[0].items() if seat <= players}
        game = replace(self.config.game, players=players)
        self.config = replace(self.config, game=game, lineups=(lineup,))
        self._judge = judge_of(game, "Luck")(game, None) if game.is_built_in else None

    async def _qualify(self, entrant: Entrant) -> None:
        while True:
            stint = replace(_stint(min(self.terms.rounds, _QUALIFYING_ROUNDS)), kept=[])
            async with self.entered([entrant], None) as seats:
                failure = await self.play([Table(FIRST_TABLE - 1, seats, stint)], None)
            if self._judge and stint.kept:
                self._styles[entrant] = self._judge.style([*chain(*stint.kept)], 1)
            if not failure or await self.put_out(failure):
                return

    async def _play_heats(self) -> Failure | None:
        players = self.config.game.players
        schedule = list(heats(len(self.field), players, self.terms.rounds, self.config.seed))
        fixtures = {fixture.table: fixture for heat in schedule for fixture in heat}
        self._tables_left.update(fixture.block for fixture in fixtures.values())
        async with self.entered(self.field, self.terms.budget) as field:
            for heat in schedule:
                tables = [self._table_for(fixture, field) for fixture in heat]
                if failure := await self.play(tables, partial(self._note, fixtures)):
                    return failure
                await self.close(
                    it for it in field if not (it.is_function and self._keeps_functions)
                )
        return None

    def _table_for(self, fixture: Fixture, field: list[Contestant]) -> Table:
        seats = [field[place] for place in fixture.seats]
        judge = self._judge
        luck = judge.yardstick([self._styles[it.entrant] for it in seats]) if judge else None
        return self.new_table(fixture.table, seats, _stint(fixture.rounds), luck)

    def _note(self, fixtures: dict[int, Fixture], table: Table, tallies: list[SeatTally]) -> None:
        fixture = fixtures[table.number]
        for place, tally in zip(fixture.seats, tallies, strict=True):
            self._rounds[fixture.block][place] += fixture.rounds
            self._won[fixture.block][place] += self.winnings(tally)
        self._tables_left[fixture.block] -= 1


def _stint(rounds: int) -> Stint:
    return Stint(range(1, 2), rounds, most=rounds)


def _as_share(share: Estimate) -> Estimate:
    if share.low is None or share.high is None:
        return share
    return Estimate(share.value, max(share.low, 0.0), min(share.high, 1.0))
