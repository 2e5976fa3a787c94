"""Index plays: where a count leaves basic strategy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pitboss.agents.basic import basic_strategy
from pitboss.agents.charts.chart import HandRow
from pitboss.table.cards import ACE, VALUES, split_words, value_name
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.rules import Rules, read_tokens
from pitboss.table.spots import Action, Spot, without

MAX_INDEX = 100
# No counter's table tells apart counts beyond this, either way.
WIDEST_COUNT = MAX_INDEX + 1
COUNTS = range(-WIDEST_COUNT, WIDEST_COUNT + 1)

_PAIRS = {HandRow("pair", value).total: HandRow("pair", value) for value in VALUES}


def is_index(value: object) -> bool:
    return isinstance(value, int) and abs(value) <= MAX_INDEX


@dataclass(frozen=True)
class Deviation:
    """Take `action` on this total against this upcard at a count of `index` or more.

    With `below` it is taken under the index instead. On the other side a stand becomes a hit, and
    any other gives way to basic strategy. With `pair` it is only for the pair that has this total.
    `unless` names rule tokens, any of which switches it off. An ace as the upcard is 11.
    """

    action: Action | str
    total: int
    upcard: int
    index: int
    soft: bool = False
    unless: str = ""
    pair: bool = False
    below: bool = False

    def __post_init__(self) -> None:
        actions = [action for action in Action if action is not Action.HIT]
        known = self.action in actions and self.total in range(4, BLACKJACK)
        if not (known and self.upcard in VALUES and is_index(self.index)):
            raise InputError(
                f"{self} needs an action of {', '.join(actions)}, a total from 4 to 20, an upcard "
                f"from 2 to 11, and a whole index from -{MAX_INDEX} to {MAX_INDEX}."
            )
        if self.pair and (self.total, self.soft) not in _PAIRS:
            raise InputError(f"{self} is for a pair, but no pair has that total.")
        read_tokens(self.unless)

    def fits(self, spot: Spot, rules: Rules) -> bool:
        return (
            self.total == spot.total
            and self.upcard == spot.upcard
            and self.soft == spot.soft
            and (spot.pair is not None or not self.pair)
            and _applies(self, rules)
        )


# Don Schlesinger's Illustrious 18 (one of which is insurance) and Fab 4, for multi-deck S17.
INDEX_PLAYS = (
    Deviation(Action.STAND, 16, 10, 0),
    Deviation(Action.STAND, 15, 10, +4),
    Deviation(Action.STAND, 16, 9, +5),
    Deviation(Action.STAND, 12, 2, +3),
    Deviation(Action.STAND, 12, 3, +2),
    Deviation(Action.STAND, 12, 4, 0),
    Deviation(Action.STAND, 12, 5, -2),
    Deviation(Action.STAND, 12, 6, -1),
    Deviation(Action.STAND, 13, 2, -1),
    Deviation(Action.STAND, 13, 3, -2),
    Deviation(Action.DOUBLE, 11, ACE, +1, unless="H17 ENHC"),
    Deviation(Action.DOUBLE, 10, 10, +4, unless="ENHC"),
    Deviation(Action.DOUBLE, 10, ACE, +4, unless="ENHC"),
    Deviation(Action.DOUBLE, 9, 2, +1),
    Deviation(Action.DOUBLE, 9, 7, +3),
    Deviation(Action.SPLIT, 20, 5, +5),
    Deviation(Action.SPLIT, 20, 6, +4),
    Deviation(Action.SURRENDER, 14, 10, +3, unless="ES10 ES"),
    Deviation(Action.SURRENDER, 15, 10, 0, unless="ES10 ES"),
    Deviation(Action.SURRENDER, 15, 9, +2),
    Deviation(Action.SURRENDER, 15, ACE, +1, unless="H17 ES10 ES"),
)


def _applies(play: Deviation, rules: Rules) -> bool:
    return not play.unless or rules.tokens.isdisjoint(split_words(play.unless.upper()))


def in_force(plays: Iterable[Deviation], rules: Rules) -> tuple[Deviation, ...]:
    """Without those that the rules switch off, that a later one replaces, or that split no pair."""
    latest = {(row_for(p), p.upcard, p.action): p for p in plays if _applies(p, rules)}
    return tuple(
        replace(play, unless="")
        for (row, _, action), play in latest.items()
        if row.kind == "pair" or action != Action.SPLIT
    )


def play_for(row: HandRow, upcard: int, action: Action, index: int, below: bool) -> Deviation:
    total, soft = row.total
    return Deviation(action, total, upcard, index, soft, pair=row.kind == "pair", below=below)


def row_for(play: Deviation) -> HandRow:
    total = HandRow("soft" if play.soft else "hard", play.total)
    is_pair = play.pair or play.action == Action.SPLIT
    return _PAIRS.get(total.total, total) if is_pair else total


def spelled(play: Deviation) -> str:
    """As a counter file has it."""
    side = "below " if play.below else ""
    return f"{row_for(play)} v {value_name(play.upcard)}: {play.action} {side}{play.index}"


class IndexPlays:
    """Basic strategy with these plays, which are sorted once so that asking is quick."""

    def __init__(self, plays: Iterable[Deviation], rules: Rules) -> None:
        self._rules = rules
        self._by_total: dict[tuple[int, int | None], list[Deviation]] = defaultdict(list)
        for play in plays:
            self._by_total[play.total, play.upcard].append(play)

    def __call__(self, spot: Spot, count: int) -> Action:
        plays = self._by_total.get((spot.total, spot.upcard), ())
        return index_play(spot, count, plays, self._rules)

    def turning_points(self, spot: Spot) -> list[int]:
        """The lowest count, and each from which the answer may be another."""
        plays = self._by_total.get((spot.total, spot.upcard), ())
        return [COUNTS[0], *sorted({play.index for play in plays})]

    def at_every_count(self, spot: Spot) -> list[Action]:
        """The answer at each of COUNTS."""
        starts, answers = self.turning_points(spot), []
        for start, stop in zip(starts, [*starts[1:], COUNTS.stop], strict=True):
            answers += [self(spot, start)] * (stop - start)
        return answers


def index_play(spot: Spot, count: int, deviations: Sequence[Deviation], rules: Rules) -> Action:
    """Basic strategy, overridden both ways by the deviations.

    Of two alike the later holds, but a pair's own play holds before its total's.
    """
    basic = basic_strategy(rules)
    plays = [play for play in deviations if play.action in spot.legal and play.fits(spot, rules)]
    if not plays:
        return basic(spot)
    for_pair = {play.action: (count >= play.index) != play.below for play in plays if play.pair}
    holds = {play.action: (count >= play.index) != play.below for play in plays} | for_pair
    playing_on = without(spot, Action.SURRENDER)
    is_overruled = for_pair.get(Action.DOUBLE) or for_pair.get(Action.STAND)
    splits = holds.get(Action.SPLIT, basic(playing_on) is Action.SPLIT and not is_overruled)
    if (for_pair if splits else holds).get(Action.SURRENDER, basic(spot) is Action.SURRENDER):
        return Action.SURRENDER
    if splits:
        return Action.SPLIT
    if holds.get(Action.DOUBLE):
        return Action.DOUBLE
    if Action.STAND in holds:
        hits = not holds[Action.STAND] and Action.HIT in spot.legal
        return Action.HIT if hits else Action.STAND
    rest = without(playing_on, Action.DOUBLE) if Action.DOUBLE in holds else playing_on
    unsplit = basic(rest)
    return basic(without(rest, Action.SPLIT)) if unsplit is Action.SPLIT else unsplit
