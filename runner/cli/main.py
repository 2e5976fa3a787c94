"""Runs a command, and turns the way that it ends into a message and an exit status."""

import gc
import importlib
import os
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from pitboss.build import VERSION
from pitboss.runner.bots import loading
from pitboss.runner.machine import library_settings
from pitboss.runner.output.screen import Screen
from pitboss.runner.watchdog.leaving import leave, sigterm_as_ctrl_c
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError
from pitboss.table.games import GAMES

COMMANDS = (
    "play",
    "simulate",
    "compare",
    "grade",
    "tournament",
    "odds",
    "chart",
    "indices",
    "bets",
)
_HELP = ["-h", "--help"]
# It is laid out by hand, to fit a terminal of 24 lines and 80 columns with the next prompt.
_FIRST_SCREEN = f"""\
Usage: pitboss [COMMAND [GAME]] [OPTIONS]

A blackjack table for bots. Get close to 21 without passing it.
  showdown  2 to 6 players take turns to hit or stick, with one deck. An ace
            is 11. It ends at 21, with one player left, or when all stick.
  duel      One player hits or stays against a dealer who draws while behind,
            through six decks. An ace is 11 or 1, and a tie is a push.

Examples:
  pitboss --players 5                      watch a game of showdown
  pitboss play duel --agent human          play duel yourself
  pitboss simulate duel --agent my_bot.py  measure a bot over many rounds

Options:
  --players N   showdown's players (default 3)
  --agent SPEC  the next seat's bot: stand-on:N, random, human, best, FILE.py,
                exec:COMMAND for a program, or hosted:SPEC for one kept apart
  --seed N      fixes the cards (default: drawn at random, and shown)
  --version     shows the version

Each command has its own --help:
  {", ".join(COMMANDS)}
For casino, games of your own and more options, see: pitboss play --help
"""


def _load(name: str) -> click.Command:
    file = name if name in ("play", "tournament") else "commands"
    command: click.Command = vars(importlib.import_module(f"{__package__}.{file}"))[name]()
    return command


class _Commands(click.Group):
    """Imports only the command that is used. With none, it is `play`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS or ctx.resilient_parsing:
            return _load(cmd_name) if cmd_name in COMMANDS else None
        hint = f" Try: pitboss play {cmd_name}" if cmd_name in GAMES else ""
        raise InputError(f"{cmd_name!r} is not a command. Allowed: {', '.join(COMMANDS)}.{hint}")

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        params = () if ctx.meta.get("is_named") else _load("play").params
        plays = [param for param in params if isinstance(param, click.Option)]
        return [*plays, *super().get_params(ctx)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[0].startswith("-") if args else not ctx.resilient_parsing:
            args = [word for word in args if word in (*_HELP, "--version")] or ["play", *args]
        ctx.meta["is_named"] = bool(args) and args[0] in COMMANDS
        try:
            return super().parse_args(ctx, args)
        except OSError as error:  # from printing the help, before Click has its say
            ctx.exit(ctx.obj.report(error))

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(_FIRST_SCREEN)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            ctx.obj.flush()
        except (RunError, KeyboardInterrupt, OSError) as error:  # before Click has its say
            return ctx.obj.report(error)


@click.group(cls=_Commands, context_settings={"help_option_names": _HELP})
@click.version_option(VERSION, message="pitboss %(version)s")
def _pitboss(**_: object) -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    screen = Screen()
    try:
        return _pitboss.main(arguments, "pitboss", obj=screen, standalone_mode=False) or 0
    except click.UsageError as error:
        return screen.report(_reworded(error))
    except click.Abort:
        return screen.report(KeyboardInterrupt())
    except (InputError, OSError) as error:
        return screen.report(error)


def _reworded(error: click.UsageError) -> InputError:
    """In one line, like every other input error."""
    ctx = error.ctx
    if isinstance(error, click.NoSuchOption) and ctx:
        flag = error.option_name
        if homes := [name for name in COMMANDS if any(flag in p.opts for p in _load(name).params)]:
            where = f"does not apply to {ctx.command.name}. It belongs to: {', '.join(homes)}"
            return InputError(f"{flag} {where}.")
    text = " ".join(error.format_message().split())
    return InputError(f"{text} See {ctx.command_path if ctx else 'pitboss'} --help.")


def _with_wildcards_expanded(arguments: Sequence[str]) -> list[str]:
    """Windows's shells leave that to the program. There, only * and ? are wildcards."""
    import glob

    words = []
    for word in arguments:
        pattern = os.path.expanduser(word).replace("[", "[[]")
        files = sorted(glob.glob(pattern)) if "*" in word or "?" in word else []
        words += files or [word]
    return words


def run_and_exit(arguments: Sequence[str]) -> NoReturn:
    os.environ.update(library_settings())
    with sigterm_as_ctrl_c():
        status = run(_with_wildcards_expanded(arguments) if os.name == "nt" else arguments)
    if not status and not loading.was_ever_used:  # a bot's objects may have files to close
        gc.freeze()  # or Python frees the libraries piece by piece: a quarter of a short run
    leave(status)
