"""A checked description of a table: the game, who sits where, and where the cards come from."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from pitboss.agents.counting.counter import ReportedCounts
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs.seat import Program
from pitboss.runner.checks import as_typed
from pitboss.table.cards import Card
from pitboss.table.coordination.context import DEFAULT_TIMEOUT
from pitboss.table.games.game import DEFAULT_PENETRATION, GameConfig
from pitboss.table.messages import DEALER, Message, ShoeStarted
from pitboss.table.money import Limits
from pitboss.table.records import Record, message_record
from pitboss.table.rules import Rules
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

    @property
    def factories(self) -> list[AgentFactory]:
        return [factory for lineup in self.lineups for factory in lineup.values()]

    @property
    def programs(self) -> int:
        """How many processes a table needs."""
        return sum(issubclass(factory.kind, Program) for factory in self.factories)

    @property
    def scored(self) -> list[tuple[int, int]]:
        """The (lineup, seat) of each row of a report: every player, or each rival's seat 1."""
        if len(self.lineups) > 1 or not self.scores_every_seat:
            return [(rival, 1) for rival in range(len(self.lineups))]
        return [(0, seat) for seat in range(1, self.game.players + 1)]

    @property
    def rows(self) -> list[tuple[int, int, ReportedCounts]]:
        """`scored`, with the counts that each is reported by."""
        return [(rival, seat, self.lineups[rival][seat].reported) for rival, seat in self.scored]

    @property
    def most_rounds_a_shoe(self) -> int:
        return self.game.new_game().cut // _FEWEST_CARDS_A_ROUND + 1

    def record(self, table: int, message: Message) -> Record:
        """A line of a saved game. Only here is the seed added, where no bot can see it."""
        if not isinstance(message, ShoeStarted):
            return message_record(message)
        names = {seat: factory.name for seat, factory in self.lineups[0].items()}
        dealer = names.pop(DEALER, None)
        facts = {"game": self.game.kind.name, "seed": self.seed, "table": table}
        return message_record(message) | facts | {"agents": [*names.values()], "dealer": dealer}

    def new_shoe(self, decks: int, table: int, number: int) -> Shoe:
        if self.cards:
            return Shoe.stack(self.cards)
        return Shoe.shuffle(decks, self.seed, table, number)

    def replay(self, table: int, shoe: int, one_round: bool = False) -> str:
        """The command that plays this shoe again."""
        game = self.game
        command = "compare" if len(self.lineups) > 1 else "play"
        words = ["pitboss", command, game.kind.name, "--seed", self.seed]
        if self.cards:
            words += ["--cards", " ".join(card.code for card in self.cards)]
        elif one_round:
            words += ["--table", table, "--shoe", shoe, "--rounds", 1]
        elif self.programs and command == "play" and shoe > 1:
            # A program's failure shows only at its next question, which may be shoes later.
            most_rounds = shoe * self.most_rounds_a_shoe
            words += ["--table", table, "--shoe", 1, "--rounds", most_rounds]
        else:
            words += ["--table", table, "--shoe", shoe]
        players = [self.lineups[rival][seat] for rival, seat in self.scored]
        specs = [player.spec or player.name for player in players]
        while command == "play" and specs and specs[-1] == game.kind.default_player:
            specs.pop()
        for spec in specs:
            words += ["--agent", spec]
        return self.command_line(words)

    def command_line(self, start: Sequence[object]) -> str:
        """These words, and then the options that set up such a table."""
        game, lineup, words = self.game, self.lineups[0], list(start)
        dealer = (lineup[DEALER].spec or lineup[DEALER].name) if DEALER in lineup else None
        for option, value, default in (
            ("--players", game.players, game.kind.default_players),
            ("--dealer", dealer, game.kind.default_dealer),
            ("--rules", game.rules, Rules()),
            ("--penetration", game.penetration, DEFAULT_PENETRATION),
            ("--limits", game.limits, Limits()),
            ("--timeout", self.timeout, DEFAULT_TIMEOUT),
            ("--backend", self.backend, BACKENDS[0]),
        ):
            if value != default:
                words += [option, as_typed(value) if isinstance(value, float) else value]
        nameless = ", ".join(factory.name for factory in self.factories if factory.spec is None)
        hint = f"  # with a FILE.py:NAME for {nameless}" if nameless else ""
        return " ".join(_quoted(str(word)) for word in words) + hint


def _quoted(word: str) -> str:
    if os.name == "nt":
        return f'"{word}"' if " " in word else word
    return shlex.quote(word)
