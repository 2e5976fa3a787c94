"""Reads a SPEC, such as "stand-on:17" or "bots.py:Greedy", for a given seat of a given game."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pitboss.agents.basic import basic_strategy
from pitboss.agents.charts import CHART_FORMATS, CHART_SUFFIXES
from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import CardCounter, check_tables
from pitboss.agents.counting.systems import SYSTEMS
from pitboss.agents.human import Human
from pitboss.agents.strategies import (
    DECLINE,
    INSURE,
    House,
    RandomAgent,
    Scripted,
    StandOn,
    chase,
    chase_ties,
)
from pitboss.runner.bots.chance import digest_of
from pitboss.runner.bots.factory import AgentFactory, AgentSpec, likeliest_bots, text_of
from pitboss.runner.bots.programs import EXEC, HOSTED
from pitboss.runner.bots.userfiles import Origin, find_in
from pitboss.runner.checks import refuse, whole_number
from pitboss.table.cards import split_words
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import BLACKJACK
from pitboss.table.scoring import MAX_DRAWS, MAX_VALUE
from pitboss.table.spots import action_words


@dataclass(frozen=True)
class Role:
    game: GameConfig
    is_dealer: bool = False
    dealer: AgentFactory | None = None  # whom a player meets, if not the usual one
    seed: object = 0  # of whatever a bot's file draws as it is imported


class Seats(NamedTuple):
    """The seats that a bot fits, if it does not fit all."""

    words: str
    fits: Callable[[Role], bool]


_CASINO_PLAYER = Seats(
    "player (--agent) in casino", lambda it: it.game.has_bets and not it.is_dealer
)
_PLAYER = Seats("player (--agent)", lambda it: not it.is_dealer)
_CHASER = Seats(
    "dealer (--dealer) in duel, or in your own game",
    lambda it: it.is_dealer and not it.game.has_bets,
)
_HOUSE = Seats(
    "dealer (--dealer) in casino, or in your own game",
    lambda it: it.is_dealer and (it.game.has_bets or not it.game.is_built_in),
)


class BuiltIn(NamedTuple):
    """`make` gets the text after the colon, if any."""

    usage: str
    make: Callable[[str | None, Role], object]
    seat: Seats | None = None


def player_for(
    spec: AgentSpec | None, game: GameConfig, dealer: AgentFactory | None = None, seed: object = 0
) -> AgentFactory:
    """The player that the SPEC or object names. None stands for the game's default."""
    role = Role(game, False, dealer, seed)
    return _default("default_player", role) if spec is None else _factory(spec, role)


def dealer_for(spec: AgentSpec | None, game: GameConfig, seed: object = 0) -> AgentFactory | None:
    if not game.has_dealer:
        refuse(f"to {game.name}, which has no dealer's hand", dealer=spec)
        return None
    role = Role(game, True, seed=seed)
    return _default("default_dealer", role) if spec is None else _factory(spec, role)


def _default(fact: str, role: Role) -> AgentFactory:
    game = role.game
    try:
        return _factory(getattr(game.kind, fact), role)
    except InputError as error:
        from pitboss.table.games.facts import game_error, line_of_fact

        deed = f"has a `{fact}` that cannot play. {error}"
        raise game_error(game.kind, deed, line_of_fact(game.kind, fact)) from None


def _factory(spec: AgentSpec, role: Role) -> AgentFactory:
    text = text_of(spec)
    bot = spec if text is None else _read_spec(text, role)
    if isinstance(bot, AgentFactory):
        return bot
    found = bot.find() if isinstance(bot, Origin) else bot
    if isinstance(found, Count):
        from pitboss.runner.bots.counters import counter_for

        _check_seat(text or "A Count", _CASINO_PLAYER, role)
        return counter_for(found, text, role.game.rules)
    factory = AgentFactory.of(bot, text, has_rivals=not role.game.has_dealer)
    if factory.sees_rivals and role.game.has_dealer:
        raise InputError(
            f"{factory.name} takes a spot and its rivals, but {role.game.name} is played against a "
            "dealer, with no rivals. Give it one parameter, the Spot."
        )
    if issubclass(factory.kind, CardCounter):
        _check_seat(factory.name, _CASINO_PLAYER, role)
        check_tables(factory.kind, factory.name)
    return factory


def _read_spec(spec: str, role: Role) -> object:
    for pattern, read in _KINDS:
        if match := re.fullmatch(pattern, spec, re.DOTALL):
            return read(role, *match.groups())
    if os.path.splitext(spec)[1] or os.path.isfile(spec):
        others = "A counter is a FILE.toml. A bot is a FILE.py."
        raise InputError(f"{spec!r} is not an agent. {CHART_FORMATS} {others}")
    raise InputError(f"{spec!r} is not an agent. Allowed: {USAGE}.")


def _check_seat(name: str, seat: Seats, role: Role) -> None:
    if not seat.fits(role):
        raise InputError(f"{name} can only be a {seat.words}.")


def _chart(role: Role, path: str) -> object:
    from pitboss.agents.charts.reader import read_chart

    if role.is_dealer or not role.game.has_dealer:
        raise InputError(f"The chart {path} is for a player who faces a dealer, as in duel.")
    if not role.game.scoring.is_usual:
        raise InputError(
            f"The chart {path} is for blackjack's totals, which {role.game.name} lacks."
        )
    return read_chart(path, role.game.house_rules)


def _built_in(role: Role, name: str, argument: str | None = None) -> object:
    _, make, seat = BUILT_INS[name]
    if seat:
        _check_seat(name, seat, role)
    return make(argument, role)


def python_parts(spec: str) -> tuple[str, str | None] | None:
    """The file or module, and any name in it, if the text has one of those forms."""
    for form in _PYTHON_FORMS:
        if match := re.fullmatch(form, spec, re.DOTALL):
            return match[1], match.groupdict().get("name")
    return None


def _users_bot(role: Role, source: str, name: str | None = None) -> object:
    return find_in(source, name, "bot", likeliest_bots, digest_of(role.seed, "import"))


def _program(role: Role, kind: str, text: str) -> object:
    from pitboss.runner.bots.programs.command import Command, is_folder

    spec = kind + text
    if kind == EXEC:
        return AgentFactory(spec, spec, command=Command.of(text))
    # A host has no terminal, and is not told of the dealer or the judge that the best play needs.
    is_unfit = reader_of(text) in (None, _program) or text in ("human", "best", "nash")
    if is_unfit and not is_folder(text):
        raise InputError(f"{HOSTED} needs a Python bot, a file or a folder, as in {HOSTED}bot.py.")
    return AgentFactory(spec, spec, command=Command.host(text, role.game, role.is_dealer))


def reader_of(spec: str) -> object:
    return next((read for form, read in _KINDS if re.fullmatch(form, spec, re.DOTALL)), None)


def counter_path(spec: object) -> str | None:
    """The counter file that the SPEC plays, if it plays one."""
    text = (text_of(spec) or "").removeprefix(HOSTED)
    return text if reader_of(text) is _counter_file else None


def is_python(spec: str) -> bool:
    return reader_of(spec) is _users_bot


def _stand_on(total: str | None, role: Role) -> object:
    scoring = role.game.scoring
    most = MAX_VALUE * MAX_DRAWS if scoring.target == math.inf else int(scoring.target) + 1
    least = 0 if scoring.is_usual else -MAX_VALUE * MAX_DRAWS
    return StandOn(
        whole_number(total or "", "The N of stand-on:N", least, max(most, BLACKJACK + 1))
    )


def _script(answers: str | None, role: Role) -> object:
    if not role.game.is_built_in:  # whose options are known only in play, and may have spaces
        words = [word.strip() for word in (answers or "").split(",")]
        return partial(Scripted, list(filter(None, words)))
    words = split_words((answers or "").lower())
    allowed = [*action_words(role.game.kind.stand_word), INSURE, DECLINE]
    for word in words:
        if word not in allowed:
            raise InputError(f"{word!r} cannot be in a script. Allowed: {', '.join(allowed)}.")
    return partial(Scripted, words)


def _counter(system: str, bets: str | None, _role: Role) -> object:
    from pitboss.runner.bots.counters import with_bets

    return Count(system) if bets is None else with_bets(system, bets)


def _from_the_judge(name: str, _argument: None, role: Role) -> object:
    from pitboss.runner.bots.checked import judging

    dealer = role.dealer or dealer_for(None, role.game)
    with judging(role.game, None if role.game.has_bets else dealer, name) as judge:
        return getattr(judge, name)()


def _counter_file(role: Role, path: str) -> object:
    from pitboss.runner.bots.counters import count_in

    return count_in(path, role.game.rules)


# Help and error messages list them in this order, so the everyday ones come first.
BUILT_INS = {
    "stand-on": BuiltIn("stand-on:N", _stand_on),
    "random": BuiltIn("random", lambda *_: RandomAgent),
    "human": BuiltIn("human", lambda _, role: partial(Human, role.game.kind.stand_word)),
    "best": BuiltIn("best", partial(_from_the_judge, "best"), _PLAYER),
    "nash": BuiltIn("nash", partial(_from_the_judge, "nash"), _PLAYER),
    "script": BuiltIn("script:hit,stand", _script),
    "basic": BuiltIn("basic", lambda _, role: basic_strategy(role.game.rules), _CASINO_PLAYER),
    "chase": BuiltIn("chase", lambda *_: chase, _CHASER),
    "chase-ties": BuiltIn("chase-ties", lambda *_: chase_ties, _CHASER),
    "house": BuiltIn("house", lambda _, role: House(role.game.rules.hit_soft_17), _HOUSE),
    **{name: BuiltIn(f"{name}[:BETS]", partial(_counter, name)) for name in SYSTEMS},
}
CHASERS = [name for name, built_in in BUILT_INS.items() if built_in.seat is _CHASER]
USAGE = ", ".join(
    [
        *(built_in.usage for name, built_in in BUILT_INS.items() if name not in SYSTEMS),
        "FILE.py, FILE.py:NAME, MODULE:NAME, a chart FILE.csv, exec:COMMAND for a program",
        "hosted:SPEC for a bot in a process of its own, or a card counter: FILE.toml",
        *(BUILT_INS[name].usage for name in SYSTEMS),
    ]
)
_WITH_ARGUMENT = [name for name, built_in in BUILT_INS.items() if ":" in built_in.usage]

# A name has no slash in it, as there is after a Windows drive.
_PYTHON_FORMS = (r"(?i)(.*\.py):?", r"(.+):(?P<name>[^:/\\]+)")
# The kinds of SPEC. The first pattern that fits hands its groups to the reader beside it.
_KINDS: tuple[tuple[str, Callable[..., object]], ...] = (
    (f"({EXEC}|{HOSTED})(.*)", _program),
    (f"(?i)(.*(?:{'|'.join(map(re.escape, CHART_SUFFIXES))}))", _chart),
    (r"(?i)(.*\.toml)", _counter_file),
    (f"({'|'.join(BUILT_INS)})", _built_in),
    (f"({'|'.join(_WITH_ARGUMENT)}):(.*)", _built_in),
    *((form, _users_bot) for form in _PYTHON_FORMS),
)
