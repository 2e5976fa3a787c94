"""The built-in counts, as their authors published them."""

from typing import NamedTuple


class System(NamedTuple):
    """`tags` run from 2 to ace. The count starts at `start`, plus `start_a_deck` for each deck."""

    tags: tuple[float, ...]
    start: int = 0
    start_a_deck: int = 0
    ace_side_count: int = 0


SYSTEMS = {
    "hilo": System((1, 1, 1, 1, 1, 0, 0, 0, -1, -1)),
    "ko": System((1, 1, 1, 1, 1, 1, 0, 0, -1, -1), start=4, start_a_deck=-4),
    # Players count the red sevens alone, which on average is a half for every seven.
    "red7": System((1, 1, 1, 1, 1, 0.5, 0, 0, -1, -1), start_a_deck=-2),
    "zen": System((1, 1, 2, 2, 2, 1, 0, 0, -2, -1)),
    "omega2": System((1, 1, 2, 2, 2, 1, 0, -1, -2, 0), ace_side_count=2),
    "hiopt1": System((0, 1, 1, 1, 1, 0, 0, 0, -1, 0), ace_side_count=1),
    "hiopt2": System((1, 1, 2, 2, 1, 1, 0, 0, -2, 0), ace_side_count=2),
    "halves": System((0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1, -1)),
}
