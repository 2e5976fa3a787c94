"""From a tournament's entries to its entrants. No code of an entrant's runs in this process."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pitboss.runner.bots.checksum import Checksums, checksums_of
from pitboss.runner.bots.factory import AgentFactory, AgentSpec, text_of
from pitboss.runner.bots.programs import EXEC, HOSTED
from pitboss.runner.bots.programs.command import PICKLED, Command, exec_spec, is_folder
from pitboss.runner.bots.programs.folders import NoBot, bot_in, is_program, is_python_file, is_test
from pitboss.runner.bots.programs.neighbours import among_rivals
from pitboss.runner.bots.sources import BotPickler, Sources
from pitboss.runner.bots.specs import BUILT_INS, is_python, player_for, python_parts, reader_of
from pitboss.runner.bots.userfiles import file_named
from pitboss.runner.contest.public import (
    Public,
    is_built_in_spec,
    public_folder,
    public_object,
    public_spec,
)
from pitboss.runner.contest.reports import PassedOver
from pitboss.runner.contest.submissions import Submission, is_known_file, submissions_in
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games.game import GameConfig

MAX_ENTRANTS = 200

Named = tuple[str | None, AgentSpec]  # an entry, with any name that the caller gave it


@dataclass(frozen=True)
class Entrant:
    """One who enters, or one of the rivals of `--against`, who are seated in the same way.

    `spec` is how `play` would seat it, and `entry` is how the command line would enter it again.
    A Python object travels to its host as `pickled`. `checksums` are of the caller's modules that
    it uses, which its host imports afresh.
    """

    name: str
    public: Public
    spec: str | None
    entry: str
    pickled: bytes = b""
    checksums: Checksums = field(default_factory=dict, compare=False)
    file: Path | None = None  # of a bot that has a folder of its own

    @property
    def has_a_process(self) -> bool:
        return bool(self.pickled) or (self.spec or "").startswith((EXEC, HOSTED))

    def factory(self, game: GameConfig, dealer: AgentFactory | None, scratch: Path) -> AgentFactory:
        """`scratch` is the path of a file or a folder that it may make."""
        if self.file:
            return AgentFactory(
                self.name, self.spec, command=Command.in_its_folder(self.file, game)
            )
        if self.spec and self.spec.startswith(EXEC):
            command = among_rivals(Command.of(self.spec.removeprefix(EXEC)), scratch)
            return AgentFactory(self.name, self.spec, command=command)
        if not self.pickled:
            return replace(player_for(self.spec, game, dealer), name=self.name)
        scratch.write_bytes(self.pickled)
        return AgentFactory(self.name, self.spec, command=Command.host(f"{PICKLED}{scratch}", game))

    def loaded_here(self, game: GameConfig) -> AgentFactory:
        """A copy that never plays. It is only for a rival, whose code is the organiser's own."""
        return player_for(pickle.loads(self.pickled) if self.pickled else self.entry, game)

    def called(self, name: str, public_name: str) -> "Entrant":
        return replace(self, name=name, public=replace(self.public, name=public_name))


class Field:
    """The entrants, in an order that owes nothing to that of the entries, and who gave none.

    `entries` are the words that enter them all again, and `public_names` is by everyone's own.
    `handouts` are the organiser's files, of which the entrants may have copies.
    """

    def __init__(
        self, entries: Sequence[Named], game: GameConfig, handouts: Sequence[Path]
    ) -> None:
        self._game, self._handouts = game, handouts
        self.entries: list[str] = []
        found: list[tuple[Entrant, str | None]] = []
        left_out: list[Submission] = []
        for name, entry in entries:
            for it in self._read(entry, name):
                if isinstance(it, Submission):
                    left_out.append(it)
                else:
                    found.append((it, name))
                if len(found) > MAX_ENTRANTS:
                    raise InputError(f"A tournament takes at most {MAX_ENTRANTS} entrants.")
        # A given name must not change the draw, since the command line could not repeat that.
        found.sort(key=lambda pair: (pair[0].name, pair[0].pickled, pair[1] or ""))
        self._name_everyone([_with_name(*pair) for pair in found], left_out)
        self._leave_notes()

    def _name_everyone(self, entrants: list[Entrant], left_out: list[Submission]) -> None:
        pairs = [(it.name, it.public.name) for it in entrants]
        pairs += [(it.path, it.public_name) for it in left_out]
        names = _numbered(name for name, _ in pairs)
        self.public_names = dict(zip(names, _numbered(public for _, public in pairs), strict=True))
        self.entrants = [
            it.called(name, self.public_names[name])
            for it, name in zip(entrants, names, strict=False)
        ]
        self.passed_over = [
            PassedOver(name, str(it.obstacle))
            for name, it in zip(names[len(entrants) :], left_out, strict=True)
        ]
        self.namesakes = [  # whom a report tells apart by a number alone
            name
            for name, (own, public) in zip(names, pairs, strict=True)
            if any(public == theirs and own != other for other, theirs in pairs)
        ]

    def _leave_notes(self) -> None:
        for it in self.passed_over:
            leave_note(f"Passed over {it.agent}: {it.reason}")
        others = [it for it in self.entrants if it.file and it.public.file != "bot.py"]
        if files := ", ".join(f"{it.public.file} for {it.name}" for it in others):
            leave_note(f"These files play in place of a bot.py: {files}.")

    def _read(self, entry: AgentSpec, name: str | None) -> Iterator[Entrant | Submission]:
        """Gives a `Submission` for each that cannot enter. A folder with a name is one entrant."""
        text = text_of(entry)
        if text is None:
            entrant = _from_object(entry, self._game)
            self.entries.append(entrant.entry)
            yield entrant
            return
        self.entries.append(text)
        path = text.removeprefix(HOSTED)
        if is_test(Path(text)) and os.path.isfile(text):  # as when a shell expands *.py
            leave_note(f"Passed over {text}: it is named as a test is. To enter it, add :NAME.")
        elif text in BUILT_INS or not is_folder(path):
            yield _from_spec(text, self._game)
        elif name is not None:
            self.entries[-1] = HOSTED + path
            found = self._entrant_of(Submission(path, _public_name(name)))
            yield found._replace(path=name) if isinstance(found, Submission) else found
        elif path != text:
            yield _from_folder(path, self._handouts)
        else:
            yield from map(self._entrant_of, submissions_in(text, self._game))

    def _entrant_of(self, work: Submission) -> Entrant | Submission:
        if work.obstacle:
            return work
        try:
            if is_folder(work.path):
                entrant = _from_folder(work.path, self._handouts)
            else:
                entrant = _from_spec(work.path, self._game)
        except NoBot as error:
            return work._replace(obstacle=error.reason)
        return entrant.called(entrant.name, work.public_name)


def files_of(specs: Iterable[str | None]) -> list[Path]:
    """Those of the SPECs that name a Python file."""
    parts = (python_parts(spec.removeprefix(HOSTED)) for spec in specs if spec)
    return [file for part in parts if part and (file := file_named(part[0]))]


def read_rival(name: str | None, rival: AgentSpec, game: GameConfig) -> Entrant:
    """A rival is the organiser's choice, so one that cannot load is an error at once."""
    text = text_of(rival)
    entrant = _from_object(rival, game) if text is None else _from_spec(text, game)
    if text is not None:
        _refuse_an_instance(player_for(entrant.entry, game))
    return _with_name(entrant, name)


def _with_name(entrant: Entrant, name: str | None) -> Entrant:
    return entrant if name is None else entrant.called(name, _public_name(name))


def _public_name(given: str) -> str:
    return os.path.basename(given) if os.path.isabs(given) else given


def _from_folder(folder: str, handouts: Sequence[Path]) -> Entrant:
    file = bot_in(folder, handouts)
    spec = HOSTED + str(file) if is_python_file(file) else exec_spec(str(file))
    with suppress(NoBot):  # `play` knows of no handouts, and may not find the same file
        spec = HOSTED + folder if bot_in(folder) == file else spec
    return Entrant(folder, public_folder(folder, file), spec, HOSTED + folder, file=file)


def _from_spec(spec: str, game: GameConfig) -> Entrant:
    """What the organiser mistyped is an error. What an entrant got wrong is for the contest."""
    if spec == "human":
        raise InputError("human can only sit at a table of `play`.")
    is_built_in = is_built_in_spec(spec)
    if not is_built_in and not is_known_file(spec) and is_program(Path(spec)):
        spec = exec_spec(spec if os.path.dirname(spec) else os.path.join(os.curdir, spec))
    if is_built_in or spec.startswith((EXEC, HOSTED)) or not reader_of(spec):
        player_for(spec, game)
        return Entrant(spec, public_spec(spec), spec, spec)
    for file in (spec, spec.rpartition(":")[0]):
        if is_known_file(file) and not os.path.exists(os.path.expanduser(file)):
            raise InputError(f"There is no file {file}.")
        if is_known_file(file):
            break
    public = replace(public_spec(HOSTED + spec), name=public_spec(spec).name)
    return Entrant(spec, public, HOSTED + spec, spec, checksums=_checksums(_sources_of(spec)))


def _from_object(bot: AgentSpec, game: GameConfig) -> Entrant:
    factory = player_for(bot, game)
    _refuse_an_instance(factory)
    sources = Sources()
    try:
        pickled = BotPickler(sources).dumps(bot)
    except Exception as error:
        raise InputError(
            f"{factory.name} cannot be sent to a process of its own: {error}. Enter its file."
        ) from error
    spec, entry = factory.spec and HOSTED + factory.spec, factory.spec or factory.name
    return Entrant(
        factory.name, public_object(bot, spec), spec, entry, pickled, _checksums(sources)
    )


def _refuse_an_instance(factory: AgentFactory) -> None:
    if factory.is_instance:
        raise InputError(f"{factory.name} is an instance, but each table needs a fresh agent.")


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


def _numbered(names: Iterable[str]) -> list[str]:
    """A bot may enter more than once, but standings need names that differ."""
    copies: Counter[str] = Counter()
    numbered: list[str] = []
    for name in names:
        unique = name
        while unique in numbered:
            copies[name] += 1
            unique = f"{name} #{copies[name] + 1}"
        numbered.append(unique)
    return numbered
