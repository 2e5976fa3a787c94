"""A strategy that is a table of hands against upcards."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

from pitboss.table.cards import ACE, VALUES, value_name
from pitboss.table.errors import Foul
from pitboss.table.hands import add_value
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.spots import Action, Spot, Strategy, without

Kind = Literal["hard", "soft", "pair"]
# Actions in order of preference. A pair's play may run out, and then its total's takes over.
Preference = tuple[Action, ...]

LETTERS = dict(zip(Action, "HSDPR", strict=True))


def two_card_total(first: int, second: int) -> tuple[int, bool]:
    return add_value(*add_value(0, False, first), second)


_UNPAIRED = {cards: two_card_total(*cards) for cards in combinations(VALUES, 2)}


class HandRow(NamedTuple):
    """`number` is the total, or for a pair the value of each card."""

    kind: Kind
    number: int

    def __str__(self) -> str:
        return f"{self.kind} {value_name(self.number) if self.kind == 'pair' else self.number}"

    @property
    def total(self) -> tuple[int, bool]:
        """The total, and whether it is soft."""
        if self.kind == "pair":
            return two_card_total(self.number, self.number)
        return self.number, self.kind == "soft"

    def two_card_hands(self) -> list[tuple[int, int]]:
        """The hands that make this row. A total leaves out its pair, unless it has no other."""
        if self.kind == "pair":
            return [(self.number, self.number)]
        wanted = self.total
        hands = [cards for cards, total in _UNPAIRED.items() if total == wanted]
        return hands or [(self.number // 2, self.number // 2)]

    def opening_spot(self, upcard: int, rules: Rules) -> Spot:
        total, soft = self.total
        pair = self.number if self.kind == "pair" else None
        return Spot(total, soft, pair, upcard, legal_actions(rules, total, soft, pair, upcard))


ROWS = (
    *(HandRow("hard", total) for total in range(5, 21)),
    *(HandRow("soft", total) for total in range(13, 21)),
    *(HandRow("pair", value) for value in range(2, ACE + 1)),
)
Cell = tuple[HandRow, int]


def total_row(spot: Spot) -> HandRow:
    return HandRow("soft" if spot.soft else "hard", spot.total)


def row_of(spot: Spot) -> HandRow:
    """A pair that may not be split is played as its total."""
    return (
        HandRow("pair", spot.pair) if spot.pair and Action.SPLIT in spot.legal else total_row(spot)
    )


@cache
def _rows_of(total: int, soft: bool, pair: int | None, legal: frozenset[Action]) -> list[HandRow]:
    spot = Spot(total, soft, pair, legal=legal)
    return [row_of(spot), total_row(spot)]


class Chart:
    """`notes` says what reading the chart had to assume."""

    def __init__(
        self, cells: Mapping[Cell, Preference], name: str, notes: Sequence[str] = ()
    ) -> None:
        self.cells = cells
        self.notes = notes
        self.__name__ = name

    def __call__(self, spot: Spot) -> Action:
        if spot.upcard is None:
            raise Foul("is a chart, and needs a dealer's upcard.")
        for row in _rows_of(spot.total, spot.soft, spot.pair, frozenset(spot.legal)):
            # Only 2,2 and A,A have a total with no row, and they hit.
            for action in self.cells.get((row, spot.upcard), (Action.HIT,)):
                if action in spot.legal:
                    return action
        return Action.STAND


def code_for(strategy: Strategy, spot: Spot) -> str:
    """The strategy's play as a chart writes it, such as "Dh" for double, or else hit."""
    first = strategy(spot)
    if first not in (Action.DOUBLE, Action.SURRENDER):
        return LETTERS[first]
    ruled_out = [Action.DOUBLE, Action.SURRENDER]
    fallback = strategy(without(spot, *ruled_out))
    if first is Action.DOUBLE and fallback is Action.SPLIT:
        fallback = strategy(without(spot, *ruled_out, Action.SPLIT))
    return LETTERS[first] + LETTERS[fallback].lower()
