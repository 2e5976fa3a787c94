"""From a tournament's entries to its entrants. No code of theirs runs in this process."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.machinery import PathFinder
from pathlib import Path

from pitboss.authorship import may_hold_bots
from pitboss.runner.bots.checksum import Checksums, checksums_of
from pitboss.runner.bots.factory import AgentFactory, AgentSpec
from pitboss.runner.bots.programs import EXEC, HOSTED
from pitboss.runner.bots.programs.command import (
    PICKLED,
    Command,
    bot_in,
    can_be_run,
    exec_spec,
    is_folder,
)
from pitboss.runner.bots.sources import BotPickler, Sources
from pitboss.runner.bots.specs import BUILT_INS, is_python, player_for, python_parts, reader_of
from pitboss.runner.bots.userfiles import file_named
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

MAX_ENTRANTS = 200
# A chart may be such a file, but far more often it is a README.
_PROSE = (".txt", ".md", ".markdown")


@dataclass(frozen=True)
class Entrant:
    """`spec` is how `play` would seat it. A Python object travels to its host as `pickled`.

    `checksums` are of the caller's modules that it uses, which its host imports afresh.
    """

    name: str
    pickled: bytes = b""
    spec: str | None = None
    checksums: Checksums = field(default_factory=dict, compare=False)

    @property
    def entry(self) -> str:
        """How to enter it again under the same name, which decides its place in the draw."""
        spec = self.spec or self.name
        is_a_file = not self.name.startswith(HOSTED) and not is_folder(spec.removeprefix(HOSTED))
        return spec.removeprefix(HOSTED) if is_a_file else spec

    @property
    def has_a_process(self) -> bool:
        return bool(self.pickled) or (self.spec or "").startswith((EXEC, HOSTED))

    def factory(self, game: GameConfig, dealer: AgentFactory | None, scratch: Path) -> AgentFactory:
        """`scratch` is the path of a file or a folder that it may make."""
        if self.spec and self.spec.startswith(EXEC):
            command = among_rivals(Command.of(self.spec.removeprefix(EXEC)), scratch)
            return AgentFactory(self.name, self.spec, command=command)
        if not self.pickled:
            return replace(player_for(self.spec, game, dealer), name=self.name)
        scratch.write_bytes(self.pickled)
        return AgentFactory(self.name, self.spec, command=Command.host(f"{PICKLED}{scratch}", game))


def read_entries(entries: Sequence[AgentSpec], game: GameConfig) -> list[Entrant]:
    """The entrants, in an order that owes nothing to that of the entries."""
    entrants: list[Entrant] = []
    for entry in entries:
        if not isinstance(entry, str | os.PathLike):
            entrants.append(_from_object(entry, game))
            continue
        text = os.fspath(entry)
        holds_entrants = text not in BUILT_INS and is_folder(text)
        for spec in _specs_in(text, game) if holds_entrants else [text]:
            entrants.append(_from_spec(spec, game))
            if len(entrants) > MAX_ENTRANTS:
                break
    if len(entrants) > MAX_ENTRANTS:
        raise InputError(f"A tournament takes at most {MAX_ENTRANTS} entrants.")
    return _numbered(sorted(entrants, key=lambda e: (e.name, e.pickled)))


def _specs_in(folder: str, game: GameConfig) -> Iterator[str]:
    folder = os.path.expanduser(folder)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    if "bot.py" in names:
        leave_note(
            f"{folder} is read as a folder of entrants, of which bot.py is one. To enter it as one "
            f"entrant with its own files, write {HOSTED}{folder}."
        )
    for name in names:
        if name.startswith(("_", ".")):
            continue
        path = os.path.join(folder, name)
        if reason := _why_passed_over(path, game):
            leave_note(f"Passed over {path}: {reason}.")
        else:
            yield HOSTED + path if is_folder(path) else path


def _why_passed_over(path: str, game: GameConfig) -> str | None:
    if is_folder(path):
        return None if bot_in(path) else "it holds no bot.py, and no one program named bot or bot.*"
    if not os.path.isfile(path):
        return "it is not a file"
    if path.lower().endswith(_PROSE):
        try:
            player_for(path, game)
        except InputError:
            return f"it does not read as a chart for {game.name}"
    if _is_known_file(path) or can_be_run(path):
        return None
    return "it is no kind of bot file, and may not be run"


def _is_known_file(path: str) -> bool:
    suffix = os.path.splitext(path)[1]
    return ":" not in suffix and reader_of(f"file{suffix}") is not None


def _from_spec(spec: str, game: GameConfig) -> Entrant:
    """What the organiser mistyped is an error. What an entrant got wrong is for the contest."""
    if spec == "human":
        raise InputError("human can only sit at a table of `play`.")
    is_built_in = spec.partition(":")[0] in BUILT_INS
    if not is_built_in and not _is_known_file(spec) and can_be_run(spec):
        spec = exec_spec(spec if os.path.dirname(spec) else os.path.join(os.curdir, spec))
    if is_built_in or spec.startswith((EXEC, HOSTED)) or not reader_of(spec):
        player_for(spec, game)
        is_own_folder = spec.startswith(HOSTED) and is_folder(spec.removeprefix(HOSTED))
        return Entrant(spec.removeprefix(HOSTED) if is_own_folder else spec, spec=spec)
    for file in (spec, spec.rpartition(":")[0]):
        if _is_known_file(file) and not os.path.exists(os.path.expanduser(file)):
            raise InputError(f"There is no file {file}.")
        if _is_known_file(file):
            break
    return Entrant(spec, spec=HOSTED + spec, checksums=_checksums(_sources_of(spec)))


def _from_object(bot: AgentSpec, game: GameConfig) -> Entrant:
    factory = player_for(bot, game)
    if factory.is_instance:
        raise InputError(f"{factory.name} is an instance, but each table needs a fresh agent.")
    sources = Sources()
    try:
        pickled = BotPickler(sources).dumps(bot)
    except Exception as error:
        raise InputError(
            f"{factory.name} cannot be sent to a process of its own: {error}. Enter its file."
        ) from error
    return Entrant(
        factory.name, pickled, factory.spec and HOSTED + factory.spec, _checksums(sources)
    )


def _sources_of(spec: str) -> Sources:
    """Those of a Python bot that a SPEC names. They are read, and not imported."""
    sources = Sources()
    if is_python(spec) and (parts := python_parts(spec)):
        if file := file_named(parts[0]):
            sources.add_imports_of(file, file.parent)
        else:
            sources.add_module(parts[0], Path.cwd())
    return sources


def _checksums(sources: Sources) -> Checksums:
    return checksums_of({name: vars(it) for name, it in sources.callers_modules().items()})


def _numbered(entrants: list[Entrant]) -> list[Entrant]:
    """A bot may enter more than once, but standings need names that differ."""
    seen: Counter[str] = Counter()
    numbered = []
    for entrant in entrants:
        seen[entrant.name] += 1
        copy = seen[entrant.name]
        numbered.append(replace(entrant, name=f"{entrant.name} #{copy}") if copy > 1 else entrant)
    return numbered


def among_rivals(command: Command, scratch: Path) -> Command:
    """Python looks first in a script's folder. If that would hide a module, it is told to look in
    `scratch` instead, which gets a link to each of the folder's other files.
    """
    scripts = [word for word in command.words if os.path.isfile(word)]
    files = _files_beside(scripts[-1]) if scripts else []
    harmless = [file for file in files if not _hides_a_module(file)]
    if harmless == files:
        return command
    scratch.mkdir()
    for file in harmless:
        with suppress(OSError):  # Windows may allow no links
            (scratch / file.name).symlink_to(file)
    path = os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")]))
    return replace(command, variables=(("PYTHONSAFEPATH", "1"), ("PYTHONPATH", path)))


def _files_beside(script: str) -> list[Path]:
    with suppress(OSError):
        return list(Path(script).resolve().parent.iterdir())
    return []


def _hides_a_module(file: Path) -> bool:
    if file.suffix != ".py" and not os.path.isfile(file / "__init__.py"):
        return False
    libraries = [it for it in sys.path if isinstance(it, str) and not may_hold_bots(it)]
    return PathFinder.find_spec(file.stem, libraries) is not None
