"""The global generators of `random` and NumPy, which a run seeds so that its bots repeat."""

import pickle
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_NUMPY = "numpy.random"


class _Loan:
    """The caller's states are saved at the first seeding, so a run with no need leaves them be."""

    def __init__(self) -> None:
        self.numpy_seed: int | None = None
        self._states: tuple[Any, Any] | None = None

    def seed(self, digest: str) -> None:
        numpy = sys.modules.get(_NUMPY)
        self._states = self._states or (random.getstate(), numpy and numpy.get_state(legacy=False))
        self.numpy_seed = int(digest[:8], 16)
        random.seed(digest)
        if numpy:
            numpy.seed(self.numpy_seed)

    def repay(self) -> None:
        if self._states is None:
            return
        random.setstate(self._states[0])
        if numpy := sys.modules.get(_NUMPY):
            numpy.set_state(self._states[1]) if self._states[1] else numpy.seed()


_LOAN: ContextVar[_Loan | None] = ContextVar("loan", default=None)


@contextmanager
def borrowed_chance() -> Iterator[None]:
    """Only within this block does `seed_chance` do anything."""
    loan = _Loan()
    token = _LOAN.set(loan)
    try:
        yield
    finally:
        _LOAN.reset(token)
        loan.repay()


def digest_of(*parts: object) -> str:
    """A seed of its own for each use, from which a bot cannot work out the seed of the cards."""
    return sha256("/".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]


def seed_chance(digest: str) -> None:
    if loan := _LOAN.get():
        loan.seed(digest)


class _SeedsNumpyOnImport:
    """A bot may be the first to import NumPy, which is too slow to import for every bot."""

    def find_spec(self, name: str, path: Any = None, _target: object = None) -> ModuleSpec | None:
        loan = _LOAN.get() if name == _NUMPY else None
        if loan is None or loan.numpy_seed is None:
            return None
        spec: Any = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_seed(module: Any) -> None:
            execute(module)
            module.seed(loan.numpy_seed)

        spec.loader.exec_module = execute_and_seed
        found: ModuleSpec = spec
        return found


sys.meta_path.insert(0, _SeedsNumpyOnImport())


def chance_states(scope: Mapping[str, object]) -> dict[str, object]:
    """The states of Python's generator, of NumPy's, and of any generators among these globals."""
    states: dict[str, object] = {"random": random.getstate()}
    kinds: set[type] = {random.Random}
    if numpy := getattr(sys.modules.get("numpy"), "random", None):
        states[_NUMPY] = pickle.dumps(numpy.get_state(legacy=False))
        kinds |= {numpy.Generator, numpy.RandomState}
    own = {name: item for name, item in list(scope.items()) if type(item) in kinds}
    return states | {name: pickle.dumps(item) for name, item in own.items()}
