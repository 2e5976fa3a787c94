"""Turns the options that commands share, typed or passed, into checked values.

None stands for an option's default. A number may be given as its text.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from typing import Any, TypeVar

from pitboss.agents.basic import basic_strategy
from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.human import Human
from pitboss.runner.bots.chance import borrowed_chance, digest_of
from pitboss.runner.bots.factory import AgentFactory, AgentSpec, spec_of, text_of
from pitboss.runner.bots.loading import own_imports
from pitboss.runner.bots.specs import CHASERS, counter_path, dealer_for, player_for, python_parts
from pitboss.runner.bots.userfiles import find_in
from pitboss.runner.caller import called
from pitboss.runner.checks import (
    FilePath,
    count_of,
    install_command,
    is_installed,
    one_of,
    real_number,
    refuse,
    share_of,
    whole_number,
    whole_range,
)
from pitboss.runner.simulation.table_config import BACKENDS, Lineup, TableConfig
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

T = TypeVar("T")
GameSpec = FilePath | type[Game]
Agents = Sequence[AgentSpec] | Mapping[str, AgentSpec]
Names = Sequence[str | None]  # for the players from seat 1 on, with None to keep a bot's own


@contextmanager
def one_run() -> Iterator[None]:
    """Decorates a public function. Each call has its own notes, imports and global chance."""
    with called(), own_imports(), borrowed_chance():
        yield


def read_seed(seed: object) -> int:
    return whole_number(_or(seed, random.SystemRandom().randrange(10**9)), "--seed", 0, MAX_SEED)


def read_game(
    game: GameSpec,
    *,
    players: object = None,
    rules: str | Rules | None = None,
    penetration: object = None,
    limits: object = None,
    dealer: AgentSpec | None = None,
    seats_needed: int = 0,
    counters: Sequence[object] = (),
    seed: int = 0,
) -> GameConfig:
    """Unless `players` says otherwise, the table grows to have the `seats_needed`.

    With no `rules`, casino takes those of any counter files among the SPECs in `counters`.
    """
    config = _find_game(game, seed)
    kind, name = config.kind, config.name
    least, most = kind.player_counts[0], kind.player_counts[-1]
    players = _or(players, max(kind.default_players, min(seats_needed, most)))
    seats = whole_number(players, "--players", least, most, f" in {name}")
    if seats_needed > seats:
        raise InputError(f"{seats_needed} agents were given, but this {name} seats {seats}.")
    if not config.has_bets:
        refuse(f"to {name}", rules=rules, penetration=penetration, limits=limits)
    house = Rules(rules_of(counters) if config.has_bets and rules is None else rules)
    return replace(
        config,
        players=seats,
        rules=house,
        penetration=_read_penetration(_or(penetration, DEFAULT_PENETRATION), house.decks),
        limits=Limits(*whole_range(_or(limits, Limits()), "--limits", 0, MAX_BET)),
        dealer_chases=_or(dealer, kind.default_dealer) in CHASERS,
    )


def rules_of(specs: Sequence[object]) -> Rules | None:
    """The rules that the counter files among these SPECs were made for, if any of them says."""
    if not (paths := list(filter(None, map(counter_path, specs)))):
        return None
    from pitboss.runner.bots.counters import saved_rules  # which only a counter needs to load

    return saved_rules(paths)


def _find_game(game: object, seed: int) -> GameConfig:
    """A built-in game by its name, or the user's own as a bot would be given."""
    text, origin = text_of(game), None
    kind: Any = GAMES.get(text or "", game)
    if text and (parts := python_parts(text)):
        origin = find_in(*parts, "game", _games_in, digest_of(seed, "game"))
        kind = origin.find()
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        allowed = f"one of {', '.join(GAMES)}, or your own: a FILE.py, or a class"
        raise InputError(f"The game must be {allowed} that extends pitboss.Game, not {game!r}.")
    if kind in GAMES.values():
        return GameConfig(kind, kind.default_players, spec=kind.name)
    from pitboss.table.games.facts import check_facts

    check_facts(kind, GAMES)
    return GameConfig(kind, kind.default_players, spec=text or spec_of(kind), origin=origin)


def _games_in(defined: dict[str, object]) -> list[str]:
    return [name for name, it in defined.items() if isinstance(it, type) and issubclass(it, Game)]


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


def read_table(
    game: GameConfig,
    seed: int,
    lineups: Sequence[Sequence[AgentSpec | None]],
    *,
    dealer: AgentSpec | None = None,
    timeout: object = None,
    backend: str | None = None,
    names: Sequence[Names] = (),
) -> TableConfig:
    """Each of the `lineups` has the players from seat 1 on. Only `compare` has more than one."""
    seconds = real_number(_or(timeout, DEFAULT_TIMEOUT), "--timeout", 10**9)
    backend = one_of(backend or BACKENDS[0], "--backend", BACKENDS)
    if not is_installed(backend):
        raise InputError(f"--backend {backend} needs that library: {install_command(backend)}")
    seated = tuple(
        _lineup(game, seed, specs, own_names or (), dealer)
        for specs, own_names in zip_longest(lineups, names)
    )
    return TableConfig(game, seated, seed, seconds, backend)


def _lineup(
    game: GameConfig,
    seed: int,
    specs: Sequence[AgentSpec | None],
    names: Names,
    dealer: AgentSpec | None,
) -> Lineup:
    padded = [*specs, *[None] * (game.players - len(specs))]
    house = dealer_for(dealer, game, (seed, DEALER))
    lineup = {
        seat: player_for(spec, game, house, (seed, seat)) for seat, spec in enumerate(padded, 1)
    }
    for seat, name in enumerate(names, 1):
        lineup[seat] = with_name(lineup[seat], name)
    if house:
        lineup[DEALER] = house
    for factory in lineup.values():
        if issubclass(factory.kind, CardCounter):
            basic_strategy(game.rules)  # derived now, and not in mid-game
        if game.has_bets and not factory.strategy:
            from pitboss.runner.bots.playbooks import known_book, note_limits

            if book := known_book(factory, game):
                note_limits(factory.name, book, game.limits)
    return lineup


def read_seat(seat: object, game: GameConfig) -> int:
    return whole_number(_or(seat, 1), "--seat", 1, game.players, " at this table")


def lineup_around(
    agent: T | None, seat: int, against: Sequence[T | None], players: int
) -> list[T | None]:
    """`against` fills the other seats in order, and the last of them fills the rest."""
    others: list[T | None] = [*against] or [None]
    others = (others + others[-1:] * players)[: players - 1]
    return [*others[: seat - 1], agent, *others[seat - 1 :]]


def read_table_and_shoe(table: object, shoe: object, seed: object) -> tuple[int, int]:
    """The numbers of the table and the shoe to go back to."""
    if seed is None:
        refuse("without the --seed of the run to go back to", table=table, shoe=shoe)
    # A run that --within makes grow may have more tables than --tables allows.
    return count_of(table, "--table", MAX_SHOES) or 1, count_of(shoe, "--shoe", MAX_SHOES) or 1


def refuse_for_many_tables(config: TableConfig) -> None:
    """A person or an instance can sit at one table only."""
    for factory in config.factories:
        if factory.kind is Human:
            raise InputError("human can only sit at a table of `play`.")
        if factory.is_instance:
            raise InputError(
                f"{factory.name} is an instance, but each table needs a fresh agent. "
                "Give its class, or a functools.partial of it."
            )


def named_agents(agents: Any) -> list[tuple[str | None, AgentSpec]]:
    """Each agent with its name, which is its key in a dict and otherwise None."""
    if not isinstance(agents, Mapping):
        return [(None, agent) for agent in agent_list(agents)]
    for name in agents:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"The keys of a dict of bots are their names, as text, not {name!r}.")
    return [(str(name), agent) for name, agent in agents.items()]


def specs_and_names(agents: Any) -> tuple[list[AgentSpec], Names]:
    named = named_agents(agents)
    return [spec for _, spec in named], [name for name, _ in named]


def with_name(factory: AgentFactory, name: str | None) -> AgentFactory:
    return factory if name is None else replace(factory, name=name)


def agent_list(agents: Any) -> list[AgentSpec]:
    """The agents that were given. A lone one need not be in a list."""
    if isinstance(agents, list | tuple):
        return list(agents)
    return [] if agents is None else [agents]


def _or(value: object, default: object) -> object:
    return default if value is None else value
