"""The value that describes a count, with the keys of a counter file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from pitboss.agents.counting.plays import Deviation


@dataclass(frozen=True, repr=False)
class Count:
    """A card counter for casino, such as `Count("zen", decks="half", bets={0: 1, 4: 8})`.

    Give it wherever an agent is taken. The fields are a counter file's keys, and None leaves one
    out. docs/counting.md explains each.
    """

    system: str = "hilo"
    tags: Mapping[int | str, float] | Mapping[int, float] | Mapping[str, float] | None = None
    count: str | None = None
    start: float | None = None
    decks: str | None = None
    rounding: str | None = None
    ace_side_count: float | None = None
    insure: int | bool | None = None
    bets: Mapping[int, int] | None = None
    plays: Sequence[str | Deviation] | None = None
    # A count that `indices` or `bets` found has its number of decks here, and its start for those.
    found_for: tuple[int, float] | None = field(default=None, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        from pitboss.agents.counting.keys import checked  # which only a counter needs to load

        for name, value in checked(self._given()).items():
            object.__setattr__(self, name, value)

    def _given(self) -> dict[str, object]:
        values = {key.name: getattr(self, key.name) for key in fields(self) if key.compare}
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        return f"Count({', '.join(f'{key}={value!r}' for key, value in self._given().items())})"
