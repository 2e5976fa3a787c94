"""Pickles a bot that is given as an object. It mends what cloudpickle cannot send."""

import functools
import io
import marshal
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

import cloudpickle

_CACHED = type(functools.cache(int))


class BotPickler(cloudpickle.Pickler):  # type: ignore[misc]
    @classmethod
    def dumps(cls, item: object) -> bytes:
        stream = io.BytesIO()
        cls(stream).dump(item)
        return stream.getvalue()

    def reducer_override(self, item: Any) -> Any:
        if type(item) is _CACHED and not _is_importable(item):  # it would go by its name
            return _cached, (item.__wrapped__, item.cache_parameters())
        if type(item) is functools.cached_property:  # under Python 3.11 it holds a lock
            return functools.cached_property, (item.func,), {"attrname": item.attrname}
        if type(item) is CodeType:  # cloudpickle would drop the file's name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        return super().reducer_override(item)


def _is_importable(function: Any) -> bool:
    found = sys.modules.get(function.__module__) if function.__module__ != "__main__" else None
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
