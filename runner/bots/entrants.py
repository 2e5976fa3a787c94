"""From a tournament's entries to its entrants. No code of theirs runs in this process."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pitboss.agents.agent import Agent
from pitboss.runner.bots.factory import AgentFactory, AgentSpec
from pitboss.runner.bots.programs.agent import ProgramAgent
from pitboss.runner.bots.programs.command import PICKLED, Command, exec_spec
from pitboss.runner.bots.programs.pool import Pool
from pitboss.runner.bots.programs.seat import EXEC, HOSTED
from pitboss.runner.bots.specs import BUILT_INS, player_for, reader_of
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

MAX_ENTRANTS = 200
# A chart may be such a file, but far more often it is a README.
_PROSE = (".txt", ".md", ".markdown")


@dataclass(frozen=True)
class Entrant:
    """`spec` is how `play` would seat it. A Python object travels to its host as `pickled`."""

    name: str
    pickled: bytes = b""
    spec: str | None = None

    @property
    def entry(self) -> str:
        """How to enter it again under the same name, which decides its place in the draw."""
        spec = self.spec or self.name
        return spec if self.name.startswith(HOSTED) else spec.removeprefix(HOSTED)

    def factory(
        self, game: GameConfig, dealer: AgentFactory | None, pool: Pool, scratch: Path
    ) -> AgentFactory:
        """Its program, if it has one, lives as long as the pool."""
        if self.pickled:
            file = scratch / f"{id(self)}.pickle"
            if not file.exists():
                file.write_bytes(self.pickled)
            build = partial(ProgramAgent, Command.host(f"{PICKLED}{file}", game))
            factory = AgentFactory(self.name, self.spec, build, ProgramAgent)
        else:
            factory = replace(player_for(self.spec, game, dealer), name=self.name)
        if factory.kind is not ProgramAgent:
            return factory
        program: Callable[..., Agent] = factory.build
        return replace(factory, build=partial(program, pool=pool))


def read_entries(entries: Sequence[AgentSpec], game: GameConfig) -> tuple[list[Entrant], list[str]]:
    """The entrants, in an order that owes nothing to that of the entries, and some notes."""
    entrants: list[Entrant] = []
    notes: set[str] = set()
    for entry in entries:
        if not isinstance(entry, str | os.PathLike):
            entrants.append(_from_object(entry, game))
            continue
        text = os.fspath(entry)
        is_folder = (text not in BUILT_INS or text in ("best", "nash")) and os.path.isdir(
            os.path.expanduser(text)
        )
        for spec in _specs_in(text, game, notes) if is_folder else [text]:
            entrants.append(_from_spec(spec, game))
            if len(entrants) > MAX_ENTRANTS:
                break
    if len(entrants) > MAX_ENTRANTS:
        raise InputError(f"A tournament takes at most {MAX_ENTRANTS} entrants.")
    return _numbered(sorted(entrants, key=lambda e: (e.name, e.pickled))), sorted(notes)


def _specs_in(folder: str, game: GameConfig, notes: set[str]) -> Iterator[str]:
    folder = os.path.expanduser(folder)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    for name in names:
        if name.startswith(("_", ".")):
            continue
        path = os.path.join(folder, name)
        if reason := _why_passed_over(path, game):
            notes.add(f"Passed over {path}: {reason}.")
        else:
            yield path


def _why_passed_over(path: str, game: GameConfig) -> str | None:
    if not os.path.isfile(path):
        return "it is a folder" if os.path.isdir(path) else "it is not a file"
    if path.lower().endswith(_PROSE):
        try:
            player_for(path, game)
        except InputError:
            return f"it does not read as a chart for {game.name}"
    if _is_known_file(path) or _can_be_run(path):
        return None
    return "it is no kind of bot file, and may not be run"


def _is_known_file(path: str) -> bool:
    suffix = os.path.splitext(path)[1]
    return ":" not in suffix and reader_of(f"file{suffix}") is not None


def _can_be_run(path: str) -> bool:
    if os.name == "nt":
        return os.path.isfile(path) and path.lower().endswith((".exe", ".bat", ".cmd", ".com"))
    return os.path.isfile(path) and os.access(path, os.X_OK)


def _from_spec(spec: str, game: GameConfig) -> Entrant:
    """What the organiser mistyped is an error. What an entrant got wrong is for the contest."""
    if spec == "human":
        raise InputError("human can only sit at a table of `play`.")
    is_built_in = spec.partition(":")[0] in BUILT_INS
    if not is_built_in and not _is_known_file(spec) and _can_be_run(spec):
        spec = exec_spec(spec if os.path.dirname(spec) else os.path.join(os.curdir, spec))
    if is_built_in or spec.startswith((EXEC, HOSTED)) or not reader_of(spec):
        player_for(spec, game)
        return Entrant(spec, spec=spec)
    for file in (spec, spec.rpartition(":")[0]):
        if _is_known_file(file) and not os.path.exists(os.path.expanduser(file)):
            raise InputError(f"There is no file {file}.")
        if _is_known_file(file):
            break
    return Entrant(spec, spec=HOSTED + spec)


def _from_object(bot: AgentSpec, game: GameConfig) -> Entrant:
    import cloudpickle

    factory = player_for(bot, game)
    if factory.is_instance:
        raise InputError(f"{factory.name} is an instance, but each table needs a fresh agent.")
    try:
        pickled = cloudpickle.dumps(bot)
    except Exception as error:
        raise InputError(
            f"{factory.name} cannot be sent to a process of its own: {error}. Enter its file."
        ) from error
    return Entrant(factory.name, pickled, factory.spec and HOSTED + factory.spec)


def _numbered(entrants: list[Entrant]) -> list[Entrant]:
    """A bot may enter more than once, but standings need names that differ."""
    seen: Counter[str] = Counter()
    numbered = []
    for entrant in entrants:
        seen[entrant.name] += 1
        copy = seen[entrant.name]
        numbered.append(replace(entrant, name=f"{entrant.name} #{copy}") if copy > 1 else entrant)
    return numbered
