"""Gets a game's machine code from numba's cache on disk, or else compiles it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event

from pitboss.build import source_digest
from pitboss.runner.simulation.compiled.kernels.memory import JIT_OPTIONS

_loaded: dict[Callable[..., Any], Callable[..., int]] = {}
_one_at_a_time = threading.Lock()


def load(
    entry: Callable[..., Any], arguments: tuple[Any, ...], on_compiling: Callable[[], None]
) -> Callable[..., int]:
    """The entry point, ready for arguments like these."""
    with _one_at_a_time:
        if entry not in _loaded:
            # The cache notices a change in the entry's own file alone, so the build is in its name.
            entry.__qualname__ = f"{entry.__name__}_{source_digest()}"
            with event.install_listener("numba:compile", _OnFirstStart(on_compiling)):
                _loaded[entry] = _compile(entry, tuple(map(numba.typeof, arguments)))
    return _loaded[entry]


def _compile(entry: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    """A cache can fail in any way that a file or a pickle can, and none of them is our failure."""
    with suppress(Exception):
        cached: Any = numba.njit(cache=True, **JIT_OPTIONS)(entry)
        with suppress(Exception):
            cached.compile(signature)
        if not cached.signatures:  # it was not just the saving that failed
            cached.recompile()  # which empties the damaged cache
            cached.compile(signature)
        return cached
    return numba.njit(signature, **JIT_OPTIONS)(entry)


class _OnFirstStart(event.Listener):
    def __init__(self, action: Callable[[], None]) -> None:
        self._actions = [action]

    def on_start(self, _event: object) -> None:
        while self._actions:
            self._actions.pop()()

    def on_end(self, _event: object) -> None:
        """Only the start matters."""
