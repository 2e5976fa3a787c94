"""Packs a job, with the user's bots, for another process or another machine.

A bot that a SPEC names is imported again by the worker, since its file may do anything as it is
imported. Live objects go by value, and so do the calling script's modules, which it may have
changed. A worker installs those modules and imports the bots. Where that is not sure to give what
this process has, it then takes over the modules' state. Only then does it unpickle the job.
"""

import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path, PurePath
from types import ModuleType

from pitboss.agents.basic import adopt_charts, basic_strategy, derived_charts
from pitboss.agents.charts.chart import Chart
from pitboss.runner.bots.factory import AgentFactory, Origin
from pitboss.runner.bots.loading import Load, load
from pitboss.runner.bots.needs import Needs
from pitboss.runner.engines.agent_table.engine import AgentEngine
from pitboss.runner.engines.job import Batch, Job, NewEngine
from pitboss.runner.parallel.files import Files, change_folder, moved
from pitboss.runner.parallel.pickling import Call, Pickler, copying
from pitboss.runner.parallel.state import State
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules


class NeedsThisProcess(InputError):
    """The bots hold or do something that a worker cannot."""


@dataclass(frozen=True)
class Import:
    """How to repeat a `Load`."""

    place: PurePath | str
    name: str
    folder: PurePath
    start: PurePath
    environment: dict[str, str | None]  # the variables that its code names, as they were before it

    @classmethod
    def of(cls, loaded: Load) -> "Import":
        place = loaded.place if isinstance(loaded.place, str) else PurePath(loaded.place)
        keys = loaded.needs.texts & {*loaded.environment, *os.environ}
        named = {key: loaded.environment.get(key) for key in keys}
        return cls(place, loaded.name, PurePath(loaded.folder), PurePath(loaded.start), named)

    def repeat(self, root: Path | None) -> Load:
        change_folder(self.start, root)
        place = self.place if isinstance(self.place, str) else moved(self.place, root)
        with _environment(self.environment):
            return load(place, moved(self.folder, root), str(self.place), self.name)


@dataclass(frozen=True)
class PickledJob:
    pickles: bytes  # the script's modules, the job, and the modules that came with the job
    charts: dict[Rules, Chart]
    files: Files | None  # None if the job imports nothing of the user's, and so can run anywhere
    imports: list[Import]
    states: list[State]  # for each import, and last for the modules that belong to none
    arguments: list[str]

    @classmethod
    def pack(cls, job: Job, engine: NewEngine, same_disk: bool) -> "PickledJob":
        if (rules := job.config.game.house_rules) and engine is AgentEngine:
            basic_strategy(rules)  # any bot may fall back on it
        try:
            try:
                return _Packer(job, engine, same_disk).pack()
            except Exception:
                return _Packer(job, engine, same_disk).pack(script_by_value=False)
        except Exception as error:
            raise NeedsThisProcess(
                f"The agents cannot be sent to other processes: {error}. "
                "Create such a thing when the bot first runs, as in an Agent's __init__"
                + (", or use --workers 1." if same_disk else ".")
            ) from error

    def open(self, batch: Batch, root: Path | None = None) -> tuple[Job, NewEngine]:
        """With `files`, which are under `root`, this takes over the interpreter."""
        adopt_charts(self.charts)
        unpickler = _Unpickler(io.BytesIO(self.pickles))
        if self.files:
            self.files.enter(root)
            sys.argv[:] = self.arguments
        self._install(unpickler.load(), root)
        loads = [step.repeat(root) for step in self.imports]
        unpickler.loads = loads
        for state, modules in zip(self.states, [*(it.modules for it in loads), {}], strict=True):
            state.restore(modules, is_moved=root is not None)
        job, engine = unpickler.load()
        self._install(unpickler.load(), root)
        if self.files:
            change_folder(self.files.start, root)
        return job.only(batch), engine

    def _install(self, modules: dict[str, ModuleType], root: Path | None) -> None:
        for name, module in modules.items() if self.files else ():
            if name != "__main__" and sys.modules.get(name) is not module:
                sys.modules[name] = module
                if root and hasattr(module, "__path__"):
                    module.__path__ = [str(moved(PurePath(f), root)) for f in module.__path__]


class _Unpickler(pickle.Unpickler):
    loads: list[Load]

    def find_class(self, module: str, name: str) -> object:
        found = super().find_class(module, name)
        return partial(found, self.loads) if found is _factory else found


class _Packer:
    def __init__(self, job: Job, engine: NewEngine, same_disk: bool) -> None:
        self._job, self._engine, self._same_disk = job, engine, same_disk
        loads = {factory.origin.load for factory in job.config.factories if factory.origin}
        self._loads = sorted(loads, key=attrgetter("number"))
        self._own = {name for it in loads for name in it.own}
        self._own |= {it.name for it in loads if isinstance(it.place, Path)}
        self._late = Needs()  # what the functions that go by value will import

    def pack(self, script_by_value: bool = True) -> PickledJob:
        """If the script's modules cannot be pickled, the worker imports them too."""
        there = set(self._own)
        if not script_by_value:
            with copying(but=["__main__"]) as modules:
                there |= {name for name, module in modules.items() if module.__spec__}
        pickler = self._pickle(there)
        while not pickler.needs.modules <= self._late.modules:
            for name in pickler.needs.modules:
                self._late.add_module(name)
            pickler = self._pickle(there)
        for name in pickler.homes - self._own:
            self._late.add_module(name)
        rest = {} if script_by_value else _modules(self._late.modules - self._own)
        there |= pickler.modules.keys()
        groups = [*(self._changed(loaded, there) for loaded in self._loads), rest]
        homes = {Path.cwd(), *(it.folder for it in self._loads)}
        folders = [os.fsencode(home) for home in homes if home.name]
        return PickledJob(
            pickler.stream.getvalue(),
            derived_charts(),
            self._files(pickler.needs),
            [Import.of(loaded) for loaded in self._loads],
            [State.of(group, there, folders) for group in groups],
            sys.argv,
        )

    def _pickle(self, there: set[str]) -> Pickler:
        wanted = self._late.modules.union(*(loaded.needs.modules for loaded in self._loads))
        with copying(but=there) as copied:
            pickler = Pickler(there, copied)
            for factory in self._job.config.factories:
                if origin := factory.origin:
                    place = (self._loads.index(origin.load), origin.name)
                    pickler.stand_ins[id(factory)] = Call(_factory, *place, factory.spec)
            pickler.dump(_modules(wanted - there))
            pickler.dump((self._job, self._engine))
            pickler.dump(dict(pickler.modules))
        return pickler

    def _changed(self, loaded: Load, there: set[str]) -> dict[str, ModuleType]:
        """The modules that may not be as a new import would leave them."""
        if loaded.is_repeatable:
            return {}
        modules = _modules(loaded.needs.modules) | loaded.modules
        return {name: modules[name] for name in sorted(modules.keys() & there)}

    def _files(self, live: Needs) -> Files | None:
        if not self._loads and not self._late.modules:
            return None
        data = self._late.named_files(Path.cwd()) | live.named_files(Path.cwd())
        for loaded in self._loads:
            data |= {*loaded.data, *loaded.needs.named_files(loaded.start)}
        return Files.gather([self._late, *(it.needs for it in self._loads)], data, self._same_disk)


def _modules(names: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules[name] for name in sorted(names) if name in sys.modules}


def _factory(loads: list[Load], index: int, name: str, spec: str) -> AgentFactory:
    return AgentFactory.of(Origin(loads[index], name), spec)


@contextmanager
def _environment(variables: dict[str, str | None]) -> Iterator[None]:
    """Afterwards the worker has its own again, but for those that the block has set."""
    own = {key: os.environ.pop(key) for key in variables if key in os.environ}
    os.environ.update({key: text for key, text in variables.items() if text is not None})
    yield
    os.environ.update({key: own[key] for key in own if os.environ.get(key) == variables[key]})
