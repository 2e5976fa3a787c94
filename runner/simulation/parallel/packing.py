"""Packs a job for another process, and sees there that its bots are the same.

A bot that a SPEC names is imported again, and any other goes by cloudpickle. No module's state is
copied. If the bots' variables then differ from this process's, the job is for this process.
"""

import io
import pickle
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path, PurePath
from typing import Any

from pitboss.agents.basic import adopt_charts, basic_strategy, derived_charts
from pitboss.agents.charts.chart import Chart
from pitboss.bot_files import file_named_by
from pitboss.runner.bots.factory import AgentFactory, Origin
from pitboss.runner.bots.loading import load
from pitboss.runner.bots.pickling import BotPickler
from pitboss.runner.bots.sharing import fingerprint_of
from pitboss.runner.bots.variables import Digests, difference
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.job import Batch, Job, NewEngine
from pitboss.runner.simulation.parallel.files import Files, moved
from pitboss.table.failures import describe_failure
from pitboss.table.rules import Rules


class NeedsThisProcess(Exception):
    """Why no other process can play the job, worded to follow "because"."""


@dataclass(frozen=True)
class PackedJob:
    pickled: bytes
    charts: dict[Rules, Chart]
    arguments: list[str]
    digests: Digests
    late: list[str]  # the modules that bots import in mid-game, and this process has already
    files: Files | None  # for a machine that may not have them

    @classmethod
    def of(cls, job: Job, engine: NewEngine, with_files: bool = False) -> "PackedJob":
        if (rules := job.config.game.house_rules) and engine is AgentEngine:
            basic_strategy(rules)  # any bot may fall back on it
        bots = job.config.users_code
        try:
            pickled = _Pickler.dumps((job, engine))
        except Exception as error:
            raise NeedsThisProcess(
                f"a bot cannot be sent to another ({error}). Make such a thing in an Agent's "
                "__init__, or name the bot by its file"
            ) from error
        found = fingerprint_of(bots)
        files = Files.gather(bots, found) if with_files and bots else None
        late = sorted(found.late)
        return cls(pickled, derived_charts(), sys.argv, dict(found.digests), late, files)

    def open(self, batch: Batch, root: Path | None = None) -> tuple[Job, NewEngine]:
        """`root` holds the copies of the user's files, if they are needed."""
        adopt_charts(self.charts)
        try:
            job, engine = _Unpickler(self.pickled, root).load()
            for name in self.late:
                with suppress(ImportError):  # which matters only if its variables then differ
                    import_module(name)
        except Exception as error:
            cause = describe_failure(error.__cause__ or error).removesuffix(".")
            raise NeedsThisProcess(f"loading the bots in another {cause}") from error
        if reason := difference(self.digests, fingerprint_of(job.config.users_code, root).digests):
            raise NeedsThisProcess(reason)
        return job.only(batch), engine


class _Pickler(BotPickler):
    def persistent_id(self, item: object) -> object:
        if not (type(item) is AgentFactory and item.origin):
            return None
        loaded = item.origin.load
        place = loaded.place if isinstance(loaded.place, str) else PurePath(loaded.place)
        return place, PurePath(loaded.folder), item.origin.name, item.spec


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, root: Path | None) -> None:
        super().__init__(io.BytesIO(pickled))
        self._root = root

    def find_class(self, module: str, name: str) -> Any:
        """A user's file is loaded as a SPEC's is, and may be a copy."""
        if not (file := file_named_by(module)):
            return super().find_class(module, name)
        file = moved(file, self._root)
        return attrgetter(name)(load(file, file.parent, str(file)).module)

    def persistent_load(self, reference: Any) -> AgentFactory:
        place, folder, name, spec = reference
        place = place if isinstance(place, str) else moved(place, self._root)
        return AgentFactory.of(Origin(load(place, moved(folder, self._root), spec), name), spec)
