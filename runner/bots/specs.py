"""Reads a SPEC, such as "stand-on:17" or "bots.py:Greedy", for a given seat of a given game."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pitboss.agents.counting.counter import CardCounter, RampedCounter, check_tables
from pitboss.agents.human import Human
from pitboss.agents.scripted import ACTION_WORDS, INSURE, RandomAgent, Scripted
from pitboss.agents.strategies import House, StandOn, chase, chase_ties
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.userfiles import load_bot
from pitboss.runner.checks import AgentSpec, whole_number
from pitboss.table.cards import split_words
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.money import MAX_BET
from pitboss.table.rules import Rules

DEFAULT_PLAYERS = {"showdown": "stand-on:17", "duel": "stand-on:16", "casino": "basic"}
DEFAULT_DEALERS = {"duel": "chase", "casino": "house"}
CHART_SUFFIXES = (".csv", ".tsv", ".txt")

# The one seat that each of these fits, as (game, whether it is the dealer's).
_ONLY_FOR = {
    "basic": ("casino", False),
    "house": ("casino", True),
    "chase": ("duel", True),
    "chase-ties": ("duel", True),
}


@dataclass(frozen=True)
class Role:
    game: str
    rules: Rules
    is_dealer: bool = False


def factory_for(spec: AgentSpec | None, role: Role) -> AgentFactory:
    """The factory that the SPEC or object names. None stands for the game's default."""
    if spec is None:
        spec = (DEFAULT_DEALERS if role.is_dealer else DEFAULT_PLAYERS)[role.game]
    if isinstance(spec, str | os.PathLike):
        text = os.fspath(spec)
        factory = AgentFactory.of(_read_spec(text, role), text)
    else:
        factory = AgentFactory.of(spec)
    if issubclass(factory.kind, CardCounter):
        _check_seat(factory.name, ("casino", False), role)
        check_tables(factory.kind, factory.name)
    return factory


def _read_spec(spec: str, role: Role) -> object:
    if spec.lower().endswith(CHART_SUFFIXES):
        return _chart(spec, role)
    name, colon, argument = spec.partition(":")
    if name in _WITH_ARGUMENT:
        return _WITH_ARGUMENT[name](argument if colon else None)
    if name in _PLAIN and not colon:
        if name in _ONLY_FOR:
            _check_seat(name, _ONLY_FOR[name], role)
        return _PLAIN[name](role.rules)
    place, _, bot = spec.rpartition(":")
    if place and bot and not bot.endswith(".py"):
        return load_bot(place, bot)
    if spec.rstrip(":").endswith(".py"):
        raise InputError(f"Say which bot in the file: {spec.rstrip(':')}:NAME.")
    raise InputError(
        f"{spec!r} is not an agent. Allowed: stand-on:N, script:hit,stand, hilo, "
        f"{', '.join(_PLAIN)}, a chart FILE.csv, FILE.py:NAME or MODULE:NAME."
    )


def _check_seat(name: str, fits: tuple[str, bool], role: Role) -> None:
    if fits != (role.game, role.is_dealer):
        game, is_dealer = fits
        seat = "dealer (--dealer)" if is_dealer else "player (--agent)"
        raise InputError(f"{name} can only be a {seat} in {game}.")


def _chart(path: str, role: Role) -> object:
    from pitboss.agents.charts.reader import read_chart

    if role.is_dealer or role.game == "showdown":
        raise InputError(f"The chart {path} is for a player who faces a dealer, in duel or casino.")
    return read_chart(path, role.rules)


def _stand_on(total: str | None) -> object:
    return StandOn(whole_number(total or "", "The N of stand-on:N", 0, BLACKJACK + 1))


def _script(answers: str | None) -> object:
    words = split_words((answers or "").lower())
    allowed = [*ACTION_WORDS, INSURE]
    for word in words:
        if word not in allowed:
            raise InputError(f"{word!r} cannot be in a script. Allowed: {', '.join(allowed)}.")
    return partial(Scripted, words)


def _hilo(ramp: str | None) -> object:
    if ramp is None:
        return CardCounter
    bets = [whole_number(bet, "Each bet of hilo's ramp", 0, MAX_BET) for bet in ramp.split(",")]
    check_tables(RampedCounter(bets), "hilo")
    return partial(RampedCounter, bets)


def _basic(rules: Rules) -> object:
    from pitboss.agents.basic import basic_strategy

    return basic_strategy(rules)


_WITH_ARGUMENT = {"stand-on": _stand_on, "script": _script, "hilo": _hilo}
_PLAIN: dict[str, Callable[[Rules], object]] = {
    "random": lambda _: RandomAgent,
    "human": lambda _: Human,
    "basic": _basic,
    "chase": lambda _: chase,
    "chase-ties": lambda _: chase_ties,
    "house": lambda rules: House(rules.hit_soft_17),
}
