"""A checked description of a table: the game, who sits where, and where the cards come from."""

from __future__ import annotations

import os
import random
import shlex
from dataclasses import dataclass

from pitboss.agents.basic import basic_strategy
from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.specs import DEFAULT_DEALERS, DEFAULT_PLAYERS, Role, factory_for
from pitboss.runner.bots.userfiles import refuse_mixed_helpers
from pitboss.runner.checks import AgentSpec, Options, is_installed, one_of
from pitboss.table.cards import Card, parse_cards
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.games.casino import DEFAULT_PENETRATION, Casino
from pitboss.table.games.game import Game
from pitboss.table.messages import DEALER
from pitboss.table.rules import Rules
from pitboss.table.shoe import Shoe
from pitboss.table.shuffle import MAX_SEED

DEFAULT_TIMEOUT = 10.0
BACKENDS = ("asyncio", "trio")

Lineup = dict[int, AgentFactory]


@dataclass(frozen=True)
class GameConfig:
    """A game with its options. The rules and the penetration matter to casino alone."""

    name: str
    players: int
    rules: Rules
    penetration: float

    @classmethod
    def read(cls, options: Options, agents: int = 0) -> GameConfig:
        game = GAMES[one_of(options.game, "The game", GAMES)]
        if game is not Casino:
            options.refuse("rules", "penetration", "bankroll", because=f"to {game.name}")
        if not game.has_dealer:
            options.refuse("dealer", because=f"to {game.name}, which has no dealer's hand")
        counts = game.player_counts
        default = max(game.default_players, min(agents, counts[-1]))
        players = options.whole("players", default, counts[-1], counts[0], f" in {game.name}")
        if agents > players:
            raise InputError(f"{agents} agents were given, but this {game.name} seats {players}.")
        penetration = options.real("penetration", DEFAULT_PENETRATION, most=1)
        return cls(game.name, players, Rules(options.rules), penetration)

    @property
    def is_casino(self) -> bool:
        return self.name == Casino.name

    def new_game(self) -> Game:
        if self.is_casino:
            return Casino(self.players, self.rules, self.penetration)
        return GAMES[self.name](self.players)

    def player(self, spec: AgentSpec | None) -> AgentFactory:
        return factory_for(spec, Role(self.name, self.rules))

    def dealer(self, spec: AgentSpec | None) -> AgentFactory:
        return factory_for(spec, Role(self.name, self.rules, is_dealer=True))


@dataclass(frozen=True)
class TableConfig:
    """`lineups` has one entry, or in compare one for each rival."""

    game: GameConfig
    lineups: tuple[Lineup, ...]
    seed: int
    timeout: float
    backend: str
    cards: tuple[Card, ...] | None

    @classmethod
    def read(cls, options: Options, rivals: bool = False) -> TableConfig:
        specs = agent_list(options)
        game = GameConfig.read(options, 0 if rivals else len(specs))
        seed = options.whole("seed", random.SystemRandom().randrange(10**9), MAX_SEED, least=0)
        timeout = options.real("timeout", DEFAULT_TIMEOUT, most=10**9)
        backend = one_of(options.backend or BACKENDS[0], "--backend", BACKENDS)
        if not is_installed(backend):
            raise InputError(f"--backend {backend} needs that library: pip install {backend}")
        cards = None
        if options.cards is not None:
            options.refuse("table", "shoe", "penetration", because="to a stacked shoe (--cards)")
            cards = parse_cards(options.cards, game.new_game().decks)
        if not options.given("seed"):
            options.refuse("table", "shoe", because="without the --seed of the run to go back to")
        groups = [[spec] for spec in specs] if rivals else [specs]
        lineups = tuple(_lineup(game, group, options.dealer) for group in groups)
        config = cls(game, lineups, seed, timeout, backend, cards)
        refuse_mixed_helpers(factory.spec for factory in config.factories if factory.spec)
        return config

    @property
    def factories(self) -> list[AgentFactory]:
        return [factory for lineup in self.lineups for factory in lineup.values()]

    @property
    def scored(self) -> list[tuple[int, int]]:
        """The (lineup, seat) of each row of a report: every player, or each rival's seat 1."""
        if len(self.lineups) > 1:
            return [(rival, 1) for rival in range(len(self.lineups))]
        return [(0, seat) for seat in range(1, self.game.players + 1)]

    def new_shoe(self, decks: int, table: int, number: int) -> Shoe:
        if self.cards:
            return Shoe.stack(self.cards)
        return Shoe.shuffle(decks, self.seed, table, number)

    def replay(self, table: int, shoe: int) -> str:
        """The command that plays this shoe again."""
        game, lineup = self.game, self.lineups[0]
        command = "compare" if len(self.lineups) > 1 else "play"
        words = ["pitboss", command, game.name, "--seed", self.seed]
        if self.cards:
            words += ["--cards", " ".join(card.code for card in self.cards)]
        else:
            words += ["--table", table, "--shoe", shoe]
        players = [self.lineups[rival][seat] for rival, seat in self.scored]
        specs = [player.spec or player.name for player in players]
        while command == "play" and specs and specs[-1] == DEFAULT_PLAYERS[game.name]:
            specs.pop()
        for spec in specs:
            words += ["--agent", spec]
        dealer = (lineup[DEALER].spec or lineup[DEALER].name) if DEALER in lineup else None
        for option, value, default in (
            ("--players", game.players, GAMES[game.name].default_players),
            ("--dealer", dealer, DEFAULT_DEALERS.get(game.name)),
            ("--rules", game.rules, Rules()),
            ("--penetration", game.penetration, DEFAULT_PENETRATION),
            ("--timeout", self.timeout, DEFAULT_TIMEOUT),
            ("--backend", self.backend, BACKENDS[0]),
        ):
            if value != default:
                words += [option, value]
        nameless = ", ".join(factory.name for factory in self.factories if factory.spec is None)
        hint = f"  # with a FILE.py:NAME for {nameless}" if nameless else ""
        return " ".join(_quoted(str(word)) for word in words) + hint


def agent_list(options: Options) -> list[AgentSpec]:
    """The agents that were given. A lone one need not be in a list."""
    agents: object = options.agents
    if isinstance(agents, list | tuple):
        return list(agents)
    return [] if agents is None else [agents]  # type: ignore[list-item]


def _lineup(game: GameConfig, specs: list[AgentSpec], dealer: AgentSpec | None) -> Lineup:
    padded = [*specs, *[None] * (game.players - len(specs))]
    lineup = {seat: game.player(spec) for seat, spec in enumerate(padded, start=1)}
    if GAMES[game.name].has_dealer:
        lineup[DEALER] = game.dealer(dealer)
    if any(issubclass(factory.kind, CardCounter) for factory in lineup.values()):
        basic_strategy(game.rules)  # derived now, and not on a counter's clock
    return lineup


def _quoted(word: str) -> str:
    if os.name == "nt":
        return f'"{word}"' if " " in word else word
    return shlex.quote(word)
