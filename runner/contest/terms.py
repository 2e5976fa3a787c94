"""The terms of a contest: how long its tables play, and the command that holds it again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pitboss.runner.checks import as_typed
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.simulation.inputs import MAX_TABLES
from pitboss.runner.simulation.job import read_job, rounds_a_shoe
from pitboss.runner.simulation.seating import Stint
from pitboss.runner.simulation.table_config import TableConfig, command_line
from pitboss.table.errors import InputError
from pitboss.table.money import Limits

BLOCKS_FOR_A_MATCH = 20  # at the least, or the intervals would rest on too few
_FEWEST_BLOCKS, _MOST_BLOCKS, _ROUNDS_A_TABLE = 30, 200, 10  # in a game with no dealer
_FROM_THE_FIRST_SHOE = range(1, 2)


@dataclass(frozen=True)
class Terms:
    """`rounds` and `budget` are for each entrant, and `lanes` is how much goes on at once.

    `rivals` fill the other seats in order, and `match` is None unless the organiser set it.
    """

    rounds: int
    match: int | None
    rivals: tuple[Entrant, ...]
    budget: float | None
    has_report: bool
    lanes: int = 1

    def meet_in(self, config: TableConfig) -> bool:
        """Whether the entrants meet each other."""
        return not (config.game.has_dealer or self.rivals)

    def seats_in(self, config: TableConfig) -> int:
        """How many seats an entrant takes in turn."""
        return config.game.players if self.meet_in(config) else 1 + len(self.rivals)

    def stints(self, config: TableConfig) -> list[Stint]:
        """How long the tables play, for each turn of the entrants through the seats."""
        seats = self.seats_in(config)
        if self.match:
            each = max(self.match, rounds_a_shoe(config.game))
            blocks = max(BLOCKS_FOR_A_MATCH, math.ceil(self.rounds / (seats * each)))
            if blocks * seats > MAX_TABLES:
                raise InputError(
                    f"--rounds over --match must come to at most {MAX_TABLES:,} tables."
                )
            return [Stint(_FROM_THE_FIRST_SHOE, self.match)] * blocks
        if config.game.has_dealer:  # the tables that `simulate` would play
            job = read_job(config, self.rounds)
            return [Stint(job.shoes, job.rounds)] * math.ceil(len(job.tables) / seats)
        games = math.ceil(self.rounds / seats)
        blocks = min(games, max(_FEWEST_BLOCKS, min(games // _ROUNDS_A_TABLE, _MOST_BLOCKS)))
        return [exactly(len(range(block, games, blocks))) for block in range(blocks)]

    def command(self, config: TableConfig, entries: Sequence[str], rivals: Sequence[str]) -> str:
        """The command that holds this contest again, with these words for the bots."""
        game, against = config.game, list(rivals)
        words: list[object] = ["pitboss", "tournament", game.spec or game.name, *entries]
        while against[1:] and against[-1] == against[-2]:  # the last fills the rest
            against.pop()
        words += [word for rival in against for word in ("--against", rival)]
        words += ["--seed", config.seed, "--rounds", self.rounds]
        if self.match:
            words += ["--match", self.match]
        if game.has_bets and game.limits == Limits():  # a table's default, but not ours
            words += ["--limits", game.limits]
        if self.budget:
            words += ["--budget", as_typed(self.budget)]
        return command_line(config, words)


def exactly(rounds: int) -> Stint:
    """Even if that ends in the middle of a shoe."""
    return Stint(_FROM_THE_FIRST_SHOE, rounds, most=rounds)
