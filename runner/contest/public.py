"""What a published report may say of a SPEC or a bot.

A folder's name may be private, and an argument may be an API key, so both are withheld.
"""

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.programs import EXEC, HOSTED
from pitboss.runner.bots.programs.command import Command, exec_spec, is_folder
from pitboss.runner.bots.programs.folders import bot_in, is_python_file
from pitboss.runner.bots.specs import BUILT_INS
from pitboss.runner.simulation.table_config import TableConfig


@dataclass(frozen=True)
class Public:
    """`spec` seats the bot for someone who is in the folder of its `file`, if it has a file.

    It is None if that would take something that is withheld.
    """

    name: str
    spec: str | None = None
    file: str | None = None


def is_built_in_spec(spec: str) -> bool:
    return spec.partition(":")[0] in BUILT_INS


def public_spec(spec: str) -> Public:
    if is_built_in_spec(spec):
        return Public(spec, spec)
    if spec.startswith(EXEC):
        return _public_program(Command.of(spec.removeprefix(EXEC)).words)
    if not spec.startswith(HOSTED):
        name = os.path.basename(spec)
        return Public(name, name, name.rpartition(":")[0] or name)
    hosted = spec.removeprefix(HOSTED)
    if not is_folder(hosted) or is_built_in_spec(hosted):
        inner = public_spec(hosted)
        return Public(f"{HOSTED}{inner.name}", f"{HOSTED}{inner.spec}", inner.file)
    return public_folder(hosted, bot_in(hosted))


def public_folder(folder: str, bot: Path) -> Public:
    own = HOSTED + bot.name if is_python_file(bot) else exec_spec(_here(bot.name))
    root = Path(os.path.abspath(os.path.expanduser(folder)))
    return Public(root.name, own, bot.relative_to(root).as_posix())


def public_object(bot: object, spec: str | None) -> Public:
    """`spec` names the object in its file, if it stands at the top of one."""
    named = public_spec(spec) if spec else Public("")
    return Public(_name_of(bot), named.spec, named.file)


def _public_bot(bot: AgentFactory) -> AgentFactory:
    """A bot of the house, such as the dealer, under its public name and SPEC."""
    if bot.spec and (bot.spec == bot.name or is_built_in_spec(bot.spec)):  # it was given as text
        public = public_spec(bot.spec)
    else:
        public = public_object(bot.strategy or bot.build, bot.spec)
    return replace(bot, name=public.name, spec=public.spec)


def public_config(config: TableConfig) -> TableConfig:
    game = config.game
    game = replace(game, spec=game.spec and public_spec(game.spec).spec)
    lineup = {seat: _public_bot(bot) for seat, bot in config.lineups[0].items()}
    return replace(config, game=game, lineups=(lineup,))


def withholds_nothing(spec: str) -> bool:
    """Whether the SPEC or the ENTRY may be published just as it was typed."""
    if not spec.startswith(EXEC):
        return is_built_in_spec(spec) or not _names_a_folder_above(spec.removeprefix(HOSTED))
    words = Command.of(spec.removeprefix(EXEC)).words
    return bool(_public_program(words).spec) and not any(map(_names_a_folder_above, words))


def _names_a_folder_above(path: str) -> bool:
    return bool(os.path.dirname(os.path.normpath(path)))


def _public_program(words: tuple[str, ...]) -> Public:
    """Only a file, or an interpreter and a file, make a command with no arguments."""
    files = list(filter(os.path.isfile, words))
    if not files:
        name = os.path.basename(words[0].partition("=")[0])  # as of KEY=secret ./bot
        return Public(name, exec_spec(name) if words == (name,) else None)
    name = os.path.basename(files[-1])
    if len(words) == 1:
        return Public(name, exec_spec(_here(name)), name)
    is_interpreted = words[1:] == (files[-1],) and "=" not in words[0]
    return Public(
        name, exec_spec(os.path.basename(words[0]), name) if is_interpreted else None, name
    )


def _here(name: str) -> str:
    return os.path.join(os.curdir, name)


def _name_of(bot: object) -> str:
    """A `partial` keeps its numbers, which are often all that tells two entrants apart."""
    if not isinstance(bot, partial):
        return str(getattr(bot, "__name__", type(bot).__name__))
    keywords = (f"{name}={_number(value)}" for name, value in bot.keywords.items())
    return f"{_name_of(bot.func)}({', '.join([*map(_number, bot.args), *keywords])})"


def _number(value: object) -> str:
    return repr(value) if type(value) in (int, float, bool) else "..."
