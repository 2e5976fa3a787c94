"""Packs a job, with the user's bots, for another process or another machine."""

import functools
import io
import marshal
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from pitboss.agents.basic import adopt_charts, basic_strategy, derived_charts
from pitboss.agents.charts.chart import Chart
from pitboss.runner.bots.userfiles import load_file, loaded_files
from pitboss.runner.engines.agent_table.engine import AgentEngine
from pitboss.runner.engines.job import Batch, Job, NewEngine
from pitboss.table.errors import InputError
from pitboss.table.rules import Rules


class NeedsThisProcess(InputError):
    """The bots hold or do something that a worker cannot."""


@dataclass(frozen=True)
class PickledJob:
    job: bytes
    files: list[Path]  # bot files that the receiver must load first
    charts: dict[Rules, Chart]

    @classmethod
    def pack(cls, job: Job, engine: NewEngine, same_disk: bool) -> "PickledJob":
        """Bots go by value, as they are now. If they cannot, a local worker imports them."""
        if (rules := job.config.game.house_rules) and engine is AgentEngine:
            basic_strategy(rules)  # any bot may fall back on it
        charts = derived_charts()
        try:
            with _users_modules_by_value():
                return cls(_dumps((job, engine)), [], charts)
        except Exception as error:
            if same_disk:
                with suppress(Exception):
                    by_name = _dumps((job, engine))
                    return cls(by_name, _files_named_in(by_name), charts)
            raise NeedsThisProcess(
                f"The agents cannot be sent to other processes: {error}. "
                "Create such a thing when the bot first runs, as in an Agent's __init__"
                + (", or use --workers 1." if same_disk else ".")
            ) from error

    def open(self, batch: Batch) -> tuple[Job, NewEngine]:
        adopt_charts(self.charts)
        for path in self.files:
            load_file(path)
        job, engine = pickle.loads(self.job)
        return job.only(batch), engine


def _files_named_in(pickled: bytes) -> list[Path]:
    return [
        path for path, (_, module) in loaded_files.items() if module.__name__.encode() in pickled
    ]


def _dumps(item: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(item)
    return stream.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, item: Any) -> Any:
        # A function under `functools.cache` always pickles as a name, which a worker may not have.
        if isinstance(item, functools._lru_cache_wrapper) and _is_users(item.__module__):
            return _cached, (item.__wrapped__, item.cache_parameters())
        if isinstance(item, functools.cached_property):  # under Python 3.11 it holds a lock
            return functools.cached_property, (item.func,), {"attrname": item.attrname}
        if isinstance(item, CodeType):  # cloudpickle would drop the file's name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        return super().reducer_override(item)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [
        m for name, m in list(sys.modules.items()) if name not in already and _is_users(name)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(name: str) -> bool:
    """Whether the module is the user's own source, as opposed to something installed."""
    module = sys.modules.get(name)
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = str(vars(module).get("__file__"))
    installed = name.partition(".")[0] == "pitboss" or file.startswith(_library_folders())
    return file.endswith(".py") and not installed and "site-packages" not in file


@functools.cache
def _library_folders() -> tuple[str, ...]:
    return (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
