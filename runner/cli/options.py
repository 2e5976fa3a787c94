"""The commands and their options. Values are checked later, where the Python functions check."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

import pitboss
from pitboss.runner.checks import Options
from pitboss.table.errors import InputError

_COMMANDS = {
    "play": "watch one table",
    "simulate": "run many tables and report statistics",
    "compare": "play rivals on the same cards and tell which is better",
    "odds": "exact probabilities, with no sampling",
    "chart": "show a strategy as a chart",
}
_FORMATS = {"play": "jsonl", "simulate": "json", "compare": "json", "odds": "json", "chart": "csv"}
_LIVE = ("play", "simulate", "compare")
_MANY = ("simulate", "compare")

# Each option's value, its commands and its help.
_OPTIONS: dict[str, tuple[str, Sequence[str], str]] = {
    "players": ("N", _LIVE, "showdown: 2 to 6 (default 3); duel: 1; casino: 1 to 7 (default 1)"),
    "agent": ("SPEC", (*_LIVE, "odds"), "repeat to fill seats in order; in compare, the rivals"),
    "dealer": ("SPEC", (*_LIVE, "odds"), "the dealer's agent, in duel and casino"),
    "rules": ("TEXT", tuple(_COMMANDS), 'casino\'s rules, such as "6D H17 DAS LS"'),
    "penetration": ("X", _LIVE, "the share of casino's shoe dealt before a shuffle (default 0.75)"),
    "seed": ("N", _LIVE, "fixes the cards (default: drawn at random, and shown)"),
    "timeout": ("SECONDS", _LIVE, "an agent's time for one answer (default 10; 0 for none)"),
    "cards": ("LIST", ("play",), 'a stacked shoe, such as "AS 10h K 7"'),
    "table": ("T", ("play", "compare"), "with --seed, go straight to this table of a run"),
    "shoe": ("K", ("play", "compare"), "with --seed, go straight to this shoe of it"),
    "log": ("messages|results", ("play", "simulate"), "show every message, or the results alone"),
    "rounds": ("N", _LIVE, "rounds to play (default: one shoe in play, and otherwise 50,000)"),
    "shoes": ("K", _MANY, "in place of --rounds, the shoes that each table plays"),
    "tables": ("N", _MANY, "tables to play (default 100, or fewer in a short run)"),
    "concurrency": ("N", _MANY, "the most tables alive at once, over all workers"),
    "workers": ("N", _MANY, "processes or threads (default: what suits the run and the machine)"),
    "engine": ("agents|compiled", _MANY, "compiled gives the same results far faster"),
    "backend": ("asyncio|trio", _LIVE, "the event loop that agents run on (default asyncio)"),
    "scheduler": ("ADDRESS", _MANY, "run on this Dask cluster"),
    "bankroll": ("UNITS", _MANY, "in casino, also report the risk of losing this much"),
    "hand": ("CARDS", ("odds",), 'in casino, value each action for this hand, such as "10 6"'),
    "upcard": ("CARD", ("odds",), "the dealer's card against --hand"),
    "seen": ("CARDS", ("odds",), "with --hand, other cards that are out of the shoe"),
    "plot": ("FILE", (*_MANY, "chart"), "also write a picture: PNG, SVG or PDF"),
}
_EPILOG = """\
agents: stand-on:N, script:hit,stand, random, human, basic, hilo, hilo:1,2,4,
        a chart FILE.csv, or your own FILE.py:NAME or MODULE:NAME
dealers: chase and chase-ties in duel, house in casino, or an agent as above
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would be ambiguous after the next new option.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(arguments: Sequence[str]) -> tuple[str, Options]:
    if not arguments or arguments[0].startswith("-"):
        command, prog = "play", "pitboss"
    else:
        command, *arguments = arguments
        prog = f"pitboss {command}"
    if command not in _COMMANDS:
        hint = f" Try: pitboss play {command}" if command in ("showdown", "duel", "casino") else ""
        raise InputError(f"{command!r} is not a command. Allowed: {', '.join(_COMMANDS)}.{hint}")
    parser = _parser(command, prog)
    found, strays = parser.parse_known_args(_with_values_attached(arguments))
    for stray in strays:
        name = stray.partition("=")[0]
        if name[2:] in _OPTIONS:
            homes = ", ".join(_OPTIONS[name[2:]][1])
            raise InputError(f"{name} does not apply to {command}. It belongs to: {homes}.")
        parser.error(f"{stray!r} is not an option of {command}")
    given = {name: value for name, value in vars(found).items() if value is not None}
    return command, Options(**given)


def _parser(command: str, prog: str) -> _Parser:
    about = f"{_COMMANDS[command].capitalize()}."
    parser = _Parser(prog=prog, description=about, epilog=_EPILOG)
    if prog == "pitboss":
        listing = "\n".join(f"  {name:10}{purpose}" for name, purpose in _COMMANDS.items())
        parser.usage = "pitboss [COMMAND] [GAME] [OPTIONS]"
        parser.description = (
            f"A blackjack table for bots.\n\ncommands (see pitboss COMMAND --help):\n{listing}\n\n"
            "games: showdown, duel, casino\n\nWith no command it plays showdown."
        )
        parser.add_argument("--version", action="version", version=f"pitboss {pitboss.__version__}")
    elif command == "chart":
        parser.add_argument("agents", metavar="AGENT", nargs=1, help="the strategy, as a SPEC")
        parser.set_defaults(game="casino")
    else:
        games = "duel or casino" if command == "odds" else "showdown, duel or casino"
        optional: dict[str, Any] = {"nargs": "?"} if command == "play" else {}
        parser.add_argument("game", metavar="GAME", help=games, **optional)
    for name, (value, commands, purpose) in _OPTIONS.items():
        if command in commands:
            parser.add_argument(f"--{name}", metavar=value, help=purpose, **_settings(name))
    parser.add_argument("--format", choices=("text", _FORMATS[command]), help="default: text")
    return parser


def _settings(name: str) -> dict[str, Any]:
    if name == "agent":
        return {"action": "append", "dest": "agents"}
    return {"choices": ("messages", "results")} if name == "log" else {}


def _with_values_attached(arguments: Sequence[str]) -> list[str]:
    """Join each option to its value, so that "-1e6" is a value and "--seed 1 duel" is in order."""
    joined: list[str] = []
    for word in arguments:
        wants_value = joined and joined[-1].startswith("--") and joined[-1][2:] in _OPTIONS
        if wants_value and not word.startswith("--"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
