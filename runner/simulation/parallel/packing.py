"""Packs a job for another process, and sees there that its bots are the same.

A bot or a game that a SPEC names is imported again, and any other goes by cloudpickle. No module's
data is copied. If its checksum differs in the other process, the job is for this one.
"""

import io
import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from pitboss.agents.basic import adopt_charts, basic_strategy, derived_charts
from pitboss.agents.charts.chart import Chart
from pitboss.runner.bots.checksum import Checksums, Scopes, checksums_of, first_change, scopes_named
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.bots.loading import Load
from pitboss.runner.bots.sources import BotPickler, Sources
from pitboss.runner.bots.userfiles import Origin
from pitboss.runner.caller import describe_with_traceback
from pitboss.runner.simulation.agent_engine import AgentEngine
from pitboss.runner.simulation.job import Batch, Job, NewEngine
from pitboss.runner.simulation.parallel.files import Files, moved
from pitboss.table.failures import AgentError, describe_failure
from pitboss.table.rules import Rules


class NeedsThisProcess(Exception):
    """Why no other process can play the job, worded to follow "because"."""


@dataclass(frozen=True)
class _Recipe:
    """How to make a `Load` again."""

    source: PurePath | str
    folder: PurePath
    chance: str

    def load(self, root: Path | None) -> Load:
        source = self.source if isinstance(self.source, str) else moved(self.source, root)
        return Load(source, moved(self.folder, root), self.chance)


@dataclass(frozen=True)
class PackedJob:
    pickled: bytes
    recipes: list[_Recipe]
    callers_modules: list[str]  # which all the seats share, there as here
    checksums: Checksums
    charts: dict[Rules, Chart]
    arguments: list[str]  # `sys.argv`, for a worker on this machine
    files: Files | None  # for a cluster

    @classmethod
    def of(cls, job: Job, engine: NewEngine, send: Sequence[Path] | None = None) -> "PackedJob":
        """`send` is None for a worker on this machine."""
        config = job.config
        if (rules := config.game.house_rules) and engine is AgentEngine:
            basic_strategy(rules)  # any bot may fall back on it
        origins = [config.game.origin, *(factory.origin for factory in config.factories)]
        loads, sources = [origin.load for origin in origins if origin], Sources()
        for load in loads:
            sources.add_load(load)
        try:
            pickled = _Pickler(sources, loads, config.game).dumps((job, engine))
        except Exception as error:
            raise NeedsThisProcess(
                f"a bot cannot be sent to another ({error}). Make such a thing in an Agent's "
                "__init__, or name the bot by its file"
            ) from error
        shared = {name: vars(module) for name, module in sources.callers_modules().items()}
        needs_files = send is not None and (send or config.has_users_code)
        return cls(
            pickled,
            [_Recipe(_portable(it.source), PurePath(it.folder), it.chance) for it in loads],
            list(shared),
            checksums_of({**shared, **_scopes_of(loads)}),
            derived_charts(),
            sys.argv if send is None else ["pitboss"],
            Files.gather([*sources.files, *(send or ())]) if needs_files else None,
        )

    def open(self, batch: Batch, root: Path | None = None) -> tuple[Job, NewEngine]:
        """`root` holds the copies of the user's files, on a cluster."""
        adopt_charts(self.charts)
        try:
            shared = scopes_named(self.callers_modules)
            loads = [recipe.load(root) for recipe in self.recipes]
            job, engine = _Unpickler(self.pickled, loads).load()
            change = first_change(self.checksums, {**shared, **_scopes_of(loads)}, str(root or ""))
        except (Exception, SystemExit) as error:
            if root and isinstance(error, FileNotFoundError | ImportError):
                deed = describe_with_traceback(error)
                raise AgentError(f"Loading the bots {deed}", kind="exception") from None
            deed = describe_failure(error).removesuffix(".")
            raise NeedsThisProcess(f"loading the bots in another {deed}") from error
        if change:
            raise NeedsThisProcess(
                f"{change} is not the same in another process: it differs with each import, or "
                "has been changed since"
            )
        return job.only(batch), engine


def _portable(source: Path | str) -> PurePath | str:
    return source if isinstance(source, str) else PurePath(source)


def _scopes_of(loads: Sequence[Load]) -> Scopes:
    """A file's module is named after its path, which differs on a cluster, so it goes by number."""
    scopes = {}
    for number, load in enumerate(loads):
        if isinstance(load.source, Path):
            scopes[str(number)] = vars(load.module)
        scopes |= {f"{number} {name}": vars(module) for name, module in load.helpers.items()}
    return scopes


class _Pickler(BotPickler):
    """Writes whatever came from a load as the load's number and a name in it."""

    def __init__(self, sources: Sources, loads: list[Load], game: Any) -> None:
        super().__init__(sources)
        self._loads, self._game = loads, game

    def persistent_id(self, item: object) -> object:
        game = self._game
        if type(item) is AgentFactory and item.origin:
            return *self._place_of(item.origin), "bot", item.name, item.spec, not game.has_dealer
        if game.origin and (item is game.origin or item is game.kind):
            return *self._place_of(game.origin), "origin" if item is game.origin else "game"
        return None

    def _place_of(self, origin: Origin) -> tuple[int, str]:
        return self._loads.index(origin.load), origin.name


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, loads: list[Load]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._loads = loads

    def persistent_load(self, reference: Any) -> object:
        number, name, what, *details = reference
        origin = Origin(self._loads[number], name)
        if what == "bot":
            bots_name, spec, has_rivals = details
            return replace(AgentFactory.of(origin, spec, has_rivals), name=bots_name)
        return origin if what == "origin" else origin.find()
