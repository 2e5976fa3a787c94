"""A quick way to make the frozen dataclasses that each round needs by the dozen."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def quick(kind: Callable[P, T]) -> Callable[P, T]:
    """A function that makes what the class makes, given every field, with no `__post_init__`.

    A frozen `__init__` sets each field through a slow call. This fills in an object of a subclass
    that is not frozen, and then changes its class. Like `__init__`, it is written as text.
    """
    assert isinstance(kind, type)
    thawed = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    draft = type("Draft", (kind,), thawed)
    names = vars(kind)["__init__"].__code__.co_varnames[1:]
    lines = [
        f"def make({', '.join(names)}):",
        "made = new(draft)",
        *(f"made.{name} = {name}" for name in names),
        "made.__class__ = kind",
        "return made",
    ]
    scope: dict[str, Any] = {"new": object.__new__, "draft": draft, "kind": kind}
    exec("\n    ".join(lines), scope)
    make: Callable[P, T] = scope["make"]
    return make
