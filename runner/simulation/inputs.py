"""The edge: turns the options that commands share, typed or passed, into checked values."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pitboss.agents.basic import basic_strategy
from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.bots.counter_notes import counter_notes, saved_rules
from pitboss.runner.bots.factory import AgentSpec, FilePath, spec_of, text_of
from pitboss.runner.bots.playbooks import (
    known_book,
    limits_note,
)
from pitboss.runner.bots.specs import CHASERS, PYTHON_FORMS, dealer_for, player_for
from pitboss.runner.bots.userfiles import load_game, refuse_mixed_helpers
from pitboss.runner.checks import (
    count_of,
    is_installed,
    one_of,
    real_number,
    refuse,
    share_of,
    whole_number,
    whole_range,
)
from pitboss.runner.simulation.table_config import BACKENDS, Lineup, TableConfig
from pitboss.table.cards import parse_cards
from pitboss.table.context import DEFAULT_TIMEOUT
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.games.game import DEFAULT_PENETRATION, Game, GameConfig
from pitboss.table.messages import DEALER
from pitboss.table.money import MAX_BET, Limits
from pitboss.table.rules import Rules
from pitboss.table.shoe import MAX_SEED

MAX_ROUNDS = 10**12
MAX_TABLES = 1_000_000
MAX_SHOES = 10**12

GameSpec = FilePath | type[Game]


@dataclass(frozen=True)
class TableOptions:
    """What sets up a table, as it was typed or passed. None stands for the default."""

    game: GameSpec
    players: int | str | None = None
    rules: str | Rules | None = None
    penetration: float | str | None = None
    limits: str | tuple[int, int] | None = None
    agents: Sequence[AgentSpec | None] | AgentSpec | None = ()
    dealer: AgentSpec | None = None
    seed: int | str | None = None
    timeout: float | str | None = None
    backend: str | None = None
    cards: str | None = None
    system: AgentSpec | None = None  # the counter to grade by, which takes no seat


@dataclass(frozen=True)
class Rivalry:
    """The seat in question, and who fills the others in order. The last of them fills the rest."""

    seat: int | str | None = None
    against: Sequence[AgentSpec] | AgentSpec | None = ()

    @property
    def seats_needed(self) -> int:
        return len(agent_list(self.against)) + 1

    def around(self, rival: AgentSpec | None, seat: int, players: int) -> list[AgentSpec | None]:
        others: list[AgentSpec | None] = [*agent_list(self.against)] or [None]
        others = (others + others[-1:] * players)[: players - 1]
        return [*others[: seat - 1], rival, *others[seat - 1 :]]


def read_game(given: TableOptions, others: Sequence[AgentSpec] = ()) -> GameConfig:
    """Unless `players` says otherwise, the table grows to seat all the `agents`.

    With no `rules`, casino takes those of any counter files among the agents and the `others`.
    """
    kind, spec = find_game(given.game)
    game, players, agents = kind.name, given.players, len(agent_list(given.agents))
    rules, penetration, limits = given.rules, given.penetration, given.limits
    least, most = kind.player_counts[0], kind.player_counts[-1]
    if players is None:
        players = max(kind.default_players, min(agents, most))
    seats = whole_number(players, "--players", least, most, f" in {game}")
    if agents > seats:
        raise InputError(f"{agents} agents were given, but this {game} seats {seats}.")
    chases = _or(given.dealer, kind.default_dealer) in CHASERS
    config = GameConfig(kind, seats, spec=spec, dealer_chases=chases)
    if not config.has_bets:
        refuse(f"to {game}", rules=rules, penetration=penetration, limits=limits)
    elif rules is None:
        rules = saved_rules([*agent_list(given.agents), *others, given.system])
    house = Rules(rules)
    cut = _read_penetration(_or(penetration, DEFAULT_PENETRATION), house.decks)
    bets = Limits(*whole_range(_or(limits, Limits()), "--limits", 0, MAX_BET))
    return replace(config, rules=house, penetration=cut, limits=bets)


def _read_penetration(value: object, decks: int) -> float:
    dealt, slash, shoe = str(value).partition("/")
    if not (slash and isinstance(value, str)):
        return share_of(value, "--penetration", f"0.75, 75% or {0.75 * decks:g}/{decks}")
    if real_number(shoe, "The decks after the / of --penetration", 1000) != decks:
        raise InputError(
            f"--penetration {value} means decks dealt out of {shoe.strip()}, but the rules have "
            f"{decks}D. Change one of them, or write a share such as 75%."
        )
    return real_number(dealt, "The decks dealt in --penetration", decks) / decks


def read_table(given: TableOptions, rivals: Rivalry | None = None) -> TableConfig:
    """With `rivals`, each of the agents takes one seat in turn, at a table of its own."""
    specs = agent_list(given.agents)
    everyone = [*specs, *agent_list(rivals and rivals.against)]
    seating = replace(given, agents=[None] * rivals.seats_needed) if rivals else given
    game = read_game(seating, everyone)
    seed = _or(given.seed, random.SystemRandom().randrange(10**9))
    seed = whole_number(seed, "--seed", 0, MAX_SEED)
    timeout = real_number(_or(given.timeout, DEFAULT_TIMEOUT), "--timeout", 10**9)
    backend = one_of(given.backend or BACKENDS[0], "--backend", BACKENDS)
    if not is_installed(backend):
        raise InputError(f"--backend {backend} needs that library: pip install {backend}")
    stack = None if given.cards is None else parse_cards(given.cards, game.decks)
    seat = whole_number(_or(rivals and rivals.seat, 1), "--seat", 1, game.players, " at this table")
    groups = [rivals.around(spec, seat, game.players) for spec in specs] if rivals else [specs]
    lineups = tuple(_lineup(game, group, given.dealer) for group in groups)
    remarks = frozenset(note for spec in everyone for note in counter_notes(spec, game.rules))
    table = TableConfig(game, lineups, seed, timeout, backend, stack, seat=seat, remarks=remarks)
    refuse_mixed_helpers(table.factories)
    return table


def read_place(table: object, shoe: object, seed: object) -> tuple[int, int]:
    """The table and the shoe to go back to."""
    if seed is None:
        refuse("without the --seed of the run to go back to", table=table, shoe=shoe)
    return count_of(table, "--table", MAX_TABLES) or 1, count_of(shoe, "--shoe", MAX_SHOES) or 1


def refuse_instances(config: TableConfig) -> None:
    for factory in config.factories:
        if factory.is_instance:
            raise InputError(
                f"{factory.name} is an instance, but each table needs a fresh agent. "
                "Give its class, or a functools.partial of it."
            )


def agent_list(agents: Any) -> list[AgentSpec]:
    """The agents that were given. A lone one need not be in a list."""
    if isinstance(agents, list | tuple):
        return list(agents)
    return [] if agents is None else [agents]


def _or(value: object, default: object) -> object:
    return default if value is None else value


def _lineup(
    game: GameConfig, specs: Sequence[AgentSpec | None], dealer: AgentSpec | None
) -> Lineup:
    padded = [*specs, *[None] * (game.players - len(specs))]
    house = dealer_for(dealer, game)
    lineup = {seat: player_for(spec, game, house) for seat, spec in enumerate(padded, start=1)}
    if house:
        lineup[DEALER] = house
    if any(issubclass(factory.kind, CardCounter) for factory in lineup.values()):
        basic_strategy(game.rules)  # derived now, and not in mid-game
    return lineup


def find_game(game: object) -> tuple[type[Game], str | None]:
    """Its class, and how the command line would name it if it can."""
    text = text_of(game)
    if text in GAMES:
        return GAMES[text], text
    matches = filter(None, (re.fullmatch(form, text or "", re.DOTALL) for form in PYTHON_FORMS))
    kind = next((load_game(*match.groups()) for match in matches), game)
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        allowed = f"one of {', '.join(GAMES)}, or your own: a FILE.py, or a class"
        raise InputError(f"The game must be {allowed} that extends pitboss.Game, not {game!r}.")
    if kind in GAMES.values():
        return kind, kind.name
    from pitboss.table.games.checking import check_facts

    check_facts(kind, GAMES)
    return kind, text or spec_of(kind)


def limits_notes(config: TableConfig) -> set[str]:
    game = config.game
    notes = (limits_note(it.name, known_book(it, game), game.limits) for it in config.factories)
    return set(filter(None, notes))
