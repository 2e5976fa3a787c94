"""A checked description of a table, and the command that plays one of its shoes again."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pitboss.agents.counting.counter import ReportedCounts
from pitboss.agents.human import Human
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.specs import counter_path
from pitboss.runner.checks import as_typed
from pitboss.table.cards import Card
from pitboss.table.context import DEFAULT_TIMEOUT
from pitboss.table.games.game import DEFAULT_PENETRATION, GameConfig
from pitboss.table.messages import DEALER
from pitboss.table.money import Limits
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
    cards: tuple[Card, ...] | None = None  # a stacked shoe
    one_round_a_shoe: bool = False
    # Which seats are scored.
    scores_every_seat: bool = True
    seat: int = 1  # that the rivals take in turn, or that is graded
    hands: int = 1  # seat 1's row is the sum of this many seats, which all bet alike

    @property
    def factories(self) -> list[AgentFactory]:
        return [factory for lineup in self.lineups for factory in lineup.values()]

    @property
    def dealer(self) -> AgentFactory | None:
        """Every lineup has the same one."""
        return self.lineups[0].get(DEALER)

    @property
    def people(self) -> list[int]:
        """The seats of the humans."""
        return [seat for seat, factory in self.lineups[0].items() if factory.kind is Human]

    @cached_property
    def has_users_code(self) -> bool:
        """Whether any of the user's code plays in this process, as a bot or as the game."""
        return not self.game.is_built_in or any(factory.is_users for factory in self.factories)

    @property
    def may_keep_count(self) -> bool:
        return any(factory.may_keep_count for factory in self.factories)

    @property
    def may_learn(self) -> bool:
        """Whether anything may carry a lesson from one shoe to the next at its table."""
        has_a_class = any(factory.is_users_class for factory in self.factories)
        return has_a_class or self.programs > 0 or not self.game.is_built_in

    @property
    def programs(self) -> int:
        """How many processes a table needs."""
        return sum(factory.command is not None for factory in self.factories)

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
        return self.game.cut // (_FEWEST_CARDS_A_ROUND if self.game.is_built_in else 1) + 1

    def new_shoe(self, table: int, number: int) -> Shoe:
        if self.cards:
            return Shoe.stack(self.cards, self.seed)
        return self.game.new_shoe(self.seed, table, number)


def replay_command(config: TableConfig, table: int, shoe: int) -> str:
    """The command that plays this shoe again."""
    game = config.game
    command = "compare" if len(config.lineups) > 1 else "play"
    words: list[object] = ["pitboss", command, game.spec or game.name, "--seed", config.seed]
    if config.cards:
        words += ["--cards", " ".join(card.code for card in config.cards)]
    elif config.one_round_a_shoe:
        words += ["--table", table, "--shoe", shoe, "--rounds", 1]
    elif not game.is_built_in and command == "compare" and shoe > 1:
        words += ["--tables", table, "--shoes", shoe]
    elif (config.programs or not game.is_built_in) and command == "play" and shoe > 1:
        # A program's failure shows only at its next question, which may be shoes later. And a
        # user's game may remember earlier shoes, as when the first bet goes round the table.
        most_rounds = shoe * config.most_rounds_a_shoe
        words += ["--table", table, "--shoe", 1, "--rounds", most_rounds]
    else:
        words += ["--table", table, "--shoe", shoe]
    specs = [_word_for(config.lineups[rival][seat]) for rival, seat in config.scored]
    while command == "play" and specs and specs[-1] == game.kind.default_player:
        specs.pop()
    for spec in specs:
        words += ["--agent", spec]
    if command == "compare":
        words += _other_seats(config)
    return command_line(config, words)


def _other_seats(config: TableConfig) -> list[object]:
    others = [bot for seat, bot in config.lineups[0].items() if seat not in (DEALER, config.seat)]
    words: list[object] = ["--seat", config.seat] if config.seat != 1 else []
    if any(bot.spec != config.game.kind.default_player for bot in others):
        words += [word for bot in others for word in ("--against", _word_for(bot))]
    return words


def command_line(config: TableConfig, start: Sequence[object]) -> str:
    """These words, and then the options that set up such a table."""
    game, words = config.game, list(start)
    dealer = _word_for(config.dealer) if config.dealer else None
    has_file = any(counter_path(it.spec) for it in config.factories)  # which may have other rules
    for option, value, default in (
        ("--players", game.players, game.kind.default_players),
        ("--dealer", dealer, game.kind.default_dealer),
        ("--rules", game.rules, None if has_file and game.has_bets else Rules()),
        ("--penetration", game.penetration, DEFAULT_PENETRATION),
        ("--limits", game.limits, Limits()),
        ("--timeout", config.timeout, DEFAULT_TIMEOUT),
        ("--backend", config.backend, BACKENDS[0]),
    ):
        if value != default:
            words += [option, as_typed(value) if isinstance(value, float) else value]
    named: list[AgentFactory | GameConfig] = [
        *config.factories,
        *([] if game.is_built_in else [game]),
    ]
    nameless = ", ".join(it.name for it in named if it.spec is None)
    hint = f"  # with a FILE.py:NAME for {nameless}" if nameless else ""
    return " ".join(_quoted(str(word)) for word in words) + hint


def _word_for(bot: AgentFactory) -> str:
    """One with no SPEC goes by its name, and `command_line` says what to put there."""
    return bot.spec or bot.name


def _quoted(word: str) -> str:
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)
