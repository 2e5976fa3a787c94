"""A card counter that is defined by tables, and the Hi-Lo tables that it has by default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import getattr_static
from numbers import Real
from types import MappingProxyType
from typing import Any

from pitboss.agents.agent import Agent
from pitboss.agents.basic import basic_strategy
from pitboss.table.cards import ACE, DECK, VALUES, split_words
from pitboss.table.coordination.notes import leave_note
from pitboss.table.errors import InputError
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import (
    Answer,
    BetRequest,
    CardShown,
    InsuranceRequest,
    Message,
    ShoeStarted,
    Turn,
    is_bet,
)
from pitboss.table.money import MAX_BET
from pitboss.table.rules import Rules, read_tokens
from pitboss.table.spots import Action, Spot, without

MAX_TAG = MAX_INDEX = 100


def _is_index(value: object) -> bool:
    return isinstance(value, int) and abs(value) <= MAX_INDEX


@dataclass(frozen=True)
class Deviation:
    """Take `action` on this total against this upcard at a true count of `index` or more.

    Below the index a stand becomes a hit, and any other gives way to basic strategy. `unless`
    names rule tokens, any of which switches the deviation off. An ace as the upcard is 11.
    """

    action: Action | str
    total: int
    upcard: int
    index: int
    soft: bool = False
    unless: str = ""

    def __post_init__(self) -> None:
        actions = [action for action in Action if action is not Action.HIT]
        known = self.action in actions and self.total in range(4, BLACKJACK)
        if not (known and self.upcard in VALUES and _is_index(self.index)):
            raise InputError(
                f"{self} needs an action of {', '.join(actions)}, a total from 4 to 20, an upcard "
                f"from 2 to 11, and a whole index from -{MAX_INDEX} to {MAX_INDEX}."
            )
        read_tokens(self.unless)

    def fits(self, spot: Spot, rules: Rules) -> bool:
        return (
            self.total == spot.total
            and self.upcard == spot.upcard
            and self.soft == spot.soft
            and rules.tokens.isdisjoint(split_words(self.unless.upper()))
        )


HI_LO = {2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 0, 8: 0, 9: 0, 10: -1, ACE: -1}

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


@dataclass(frozen=True, slots=True)
class CountedBet(Answer):
    """A bet with the count that it was made at, for the log and the report."""

    true_count: int


class CardCounter(Agent):
    """Counts Hi-Lo in casino. Subclass it and set any of these to count another way.

    tags: what each card value (2 to 11) adds to the running count, in wholes or halves.
    ramp: the bets at true counts of 1 or less, 2, 3 and so on. The last holds for all above.
    insure_at: the true count from which to insure, or None for never.
    deviations: the plays that override basic strategy.
    """

    tags: Mapping[int, float] = MappingProxyType(HI_LO)
    ramp: Sequence[int] = (1, 2, 4, 8, 12)
    insure_at: int | None = 3
    deviations: Sequence[Deviation] = INDEX_PLAYS

    running_count: float = 0
    unseen: int = 0
    rules: Rules = Rules()

    @property
    def true_count(self) -> int:
        """The running count for each deck still unseen, rounded down."""
        return int(self.running_count * len(DECK) // max(self.unseen, 1))

    async def observe(self, message: Message) -> None:
        if isinstance(message, CardShown):
            self.running_count += float(self.tags.get(message.card.value, 0))
            self.unseen -= 1
        elif isinstance(message, ShoeStarted):
            if "unseen" not in vars(self):  # the first shoe, and `__init__` may have set tables
                check_tables(self, type(self).__name__)
                if note := misfit(self):
                    leave_note(note)
            self.running_count = 0
            self.unseen = message.size
            self.rules = message.rules or self.rules

    async def bet(self, request: BetRequest) -> int:
        return request.hold(ramp_bet(self.ramp, self.true_count))

    async def insure(self, request: InsuranceRequest) -> bool:
        return self.insure_at is not None and self.true_count >= self.insure_at

    async def decide(self, turn: Turn) -> Action | Any:  # Any lets a subclass return `str`
        return index_play(turn.spot, self.true_count, self.deviations, self.rules)

    def _message_for_bet(self, request: BetRequest, bet: object) -> Answer:
        count = int(self.true_count // 1)  # a subclass may keep fractions
        return CountedBet(request.seat, request.number, bet, count)


class RampedCounter(CardCounter):
    def __init__(self, ramp: Sequence[int]) -> None:
        self.ramp = ramp


def ramp_bet(ramp: Sequence[int], true_count: int) -> int:
    return ramp[int(min(max(true_count, 1), len(ramp))) - 1]


def index_play(
    spot: Spot, true_count: int, deviations: Sequence[Deviation], rules: Rules
) -> Action:
    """Basic strategy, overridden both ways by the deviations. Of two alike, the later holds."""
    basic = basic_strategy(rules)
    reached = {
        play.action: true_count >= play.index
        for play in deviations
        if play.action in spot.legal and play.fits(spot, rules)
    }
    if not reached:
        return basic(spot)
    playing_on = without(spot, Action.SURRENDER)
    splits = reached.get(Action.SPLIT, basic(playing_on) is Action.SPLIT)
    surrenders = basic(spot) is Action.SURRENDER
    if surrenders if splits else reached.get(Action.SURRENDER, surrenders):
        return Action.SURRENDER
    if splits:
        return Action.SPLIT
    if reached.get(Action.DOUBLE):
        return Action.DOUBLE
    if Action.STAND in reached:
        hits = not reached[Action.STAND] and Action.HIT in spot.legal
        return Action.HIT if hits else Action.STAND
    rest = without(playing_on, Action.DOUBLE) if Action.DOUBLE in reached else playing_on
    unsplit = basic(rest)
    return basic(without(rest, Action.SPLIT)) if unsplit is Action.SPLIT else unsplit


def check_tables(counter: type[CardCounter] | CardCounter, name: str) -> None:
    """Refuse tables that make no sense. One that is a property can only be checked in play."""
    for table, is_valid, allowed in (
        ("tags", _are_tags, f"map card values 2 to 11 to wholes or halves within ±{MAX_TAG}"),
        ("ramp", _is_ramp, f"list 1 to {MAX_INDEX} whole bets from 0 to {MAX_BET:,}"),
        ("insure_at", lambda at: at is None or _is_index(at), "be a whole true count, or None"),
        ("deviations", _are_deviations, "list pitboss.Deviation objects"),
    ):
        value = getattr_static(counter, table)
        if not hasattr(value, "__get__") and not is_valid(value):
            raise InputError(f"{name}.{table} must {allowed}, not {value!r}.")


def misfit(counter: CardCounter) -> str | None:
    """A note, if this looks like a running count that is about to be played as a true count."""
    if getattr_static(counter, "true_count") is not getattr_static(CardCounter, "true_count"):
        return None
    if getattr_static(counter, "running_count") != 0:
        cause = "a running_count of its own"
    elif sum(counter.tags.get(card.value, 0) for card in DECK):
        cause = "unbalanced tags"
    else:
        return None
    return (
        f"{type(counter).__name__} has {cause}, but a CardCounter counts from 0 after each shuffle "
        "and divides by the decks left. For a running count, use ko, red7 or a counter file with "
        'count = "running".'
    )


def _are_tags(tags: Any) -> bool:
    return isinstance(tags, Mapping) and all(
        value in VALUES and isinstance(tag, Real) and abs(float(tag)) <= MAX_TAG and tag % 0.5 == 0
        for value, tag in tags.items()
    )


def _is_ramp(ramp: Any) -> bool:
    return isinstance(ramp, Sequence) and 0 < len(ramp) <= MAX_INDEX and all(map(is_bet, ramp))


def _are_deviations(plays: Any) -> bool:
    return isinstance(plays, Sequence) and all(isinstance(play, Deviation) for play in plays)
