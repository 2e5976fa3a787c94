"""A checked description of a table: the game, who sits where, and where the cards come from."""

from dataclasses import dataclass
from functools import cached_property

from pitboss.agents.counting.counter import ReportedCounts
from pitboss.authorship import is_built_in
from pitboss.runner.bots.factory import AgentFactory, UsersCode
from pitboss.runner.bots.programs.seat import Program
from pitboss.table.cards import Card
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import DEALER
from pitboss.table.shoe import Shoe

BACKENDS = ("asyncio", "trio")
_FEWEST_CARDS_A_ROUND = 4

Lineup = dict[int, AgentFactory]


@dataclass(frozen=True)
class TableConfig:
    """`lineups` has one entry, or in compare one for each rival."""

    game: GameConfig
    lineups: tuple[Lineup, ...]
    seed: int
    timeout: float
    backend: str
    cards: tuple[Card, ...] | None = None
    scores_every_seat: bool = True
    one_round_a_shoe: bool = False
    seat: int = 1  # that the rivals take in turn, or that is graded
    hands: int = 1  # seat 1's row is the sum of this many seats, which all bet alike
    remarks: frozenset[str] = frozenset()  # notes that came of reading the agents

    @property
    def factories(self) -> list[AgentFactory]:
        return [factory for lineup in self.lineups for factory in lineup.values()]

    @property
    def dealer(self) -> AgentFactory | None:
        """Every lineup has the same one."""
        return self.lineups[0].get(DEALER)

    @property
    def users_code(self) -> list[UsersCode]:
        game = [] if is_built_in(self.game.kind) else [UsersCode(self.game.name, self.game.kind)]
        return [*game, *filter(None, (factory.users_code for factory in self.factories))]

    @cached_property
    def notes(self) -> set[str]:
        return {note for factory in self.factories if (note := factory.note)} | self.remarks

    @property
    def programs(self) -> int:
        """How many processes a table needs."""
        return sum(issubclass(factory.kind, Program) for factory in self.factories)

    @property
    def scored(self) -> list[tuple[int, int]]:
        """The (lineup, seat) of each row of a report: every player, or each rival."""
        if self.hands > 1:
            return [(0, seat) for seat in range(1, self.hands + 1)]
        if len(self.lineups) > 1 or not self.scores_every_seat:
            return [(rival, self.seat) for rival in range(len(self.lineups))]
        return [(0, seat) for seat in range(1, self.game.players + 1)]

    @property
    def rows(self) -> list[tuple[int, int, ReportedCounts]]:
        """`scored`, with the counts that each is reported by."""
        return [(rival, seat, self.lineups[rival][seat].reported) for rival, seat in self.scored]

    @property
    def most_rounds_a_shoe(self) -> int:
        return self.game.cut // (_FEWEST_CARDS_A_ROUND if is_built_in(self.game.kind) else 1) + 1

    def new_shoe(self, table: int, number: int) -> Shoe:
        if self.cards:
            return Shoe.stack(self.cards)
        return Shoe.shuffle(self.game.decks, self.seed, table, number)
