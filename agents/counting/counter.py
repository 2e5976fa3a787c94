"""A card counter that is defined by tables, and the Hi-Lo tables that it has by default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import getattr_static
from numbers import Real
from types import MappingProxyType
from typing import Any, NamedTuple

from pitboss.agents.agent import Agent
from pitboss.agents.counting.plays import INDEX_PLAYS, MAX_INDEX, Deviation, index_play, is_index
from pitboss.table.cards import ACE, DECK, VALUES
from pitboss.table.errors import InputError
from pitboss.table.messages import CardShown, Message, ShoeStarted
from pitboss.table.money import MAX_BET
from pitboss.table.questions import Answer, BetRequest, InsuranceRequest, Turn, is_bet
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

MAX_TAG = 100
HI_LO = {2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 0, 8: 0, 9: 0, 10: -1, ACE: -1}


class ReportedCounts(NamedTuple):
    """The counts that have a row in a report. Those beyond an end are reported with it."""

    low: int = -10
    high: int = 10
    is_running: bool = False

    def hold(self, count: int) -> int:
        return max(self.low, min(count, self.high))

    @property
    def title(self) -> str:
        return "Running count" if self.is_running else "True count"

    def label(self, count: int) -> str:
        beyond = {self.low: " or less", self.high: " or more"}.get(count, "")
        return f"{count:+}{beyond}" if count else f"0{beyond}"


@dataclass(frozen=True, slots=True)
class CountedBet(Answer):
    """A bet with the count that it was made at, for the log and the report."""

    true_count: int


class RunningCountBet(CountedBet):
    """The count is a running one, though the JSON has one name for both."""

    __slots__ = ()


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
    _is_checked = False

    @property
    def true_count(self) -> int:
        """The running count for each deck still unseen, rounded down."""
        return int(self.running_count * len(DECK) // max(self.unseen, 1))

    async def observe(self, message: Message) -> None:
        if isinstance(message, CardShown):
            self.running_count += float(self.tags.get(message.card.value, 0))
            self.unseen -= 1
        elif isinstance(message, ShoeStarted):
            self.unseen = message.size
            self.rules = message.rules or self.rules
            if not self._is_checked:  # not before now, since `__init__` may have set tables
                check_tables(self, type(self).__name__)
                self._is_checked = True
            self.running_count = 0

    async def bet(self, request: BetRequest) -> int:
        return request.hold(ramp_bet(self.ramp, self.true_count))

    async def insure(self, request: InsuranceRequest) -> bool:
        return self.insure_at is not None and self.true_count >= self.insure_at

    async def decide(self, turn: Turn) -> Action | Any:  # Any lets a subclass return `str`
        return index_play(turn.spot, self.true_count, self.deviations, self.rules)

    def counted_bet(self, request: BetRequest, bet: object) -> Answer:
        """For the table, which logs and reports each bet by the count that it was made at."""
        count = int(self.true_count // 1)  # a subclass may keep fractions
        return CountedBet(request.seat, request.number, bet, count)


def ramp_bet(ramp: Sequence[int], true_count: int) -> int:
    return ramp[int(min(max(true_count, 1), len(ramp))) - 1]


def check_tables(counter: type[CardCounter] | CardCounter, name: str) -> None:
    """Refuse tables that make no sense. One that is a property can only be checked in play."""
    for table, is_valid, allowed in (
        ("tags", _are_tags, f"map card values 2 to 11 to wholes or halves within ±{MAX_TAG}"),
        ("ramp", _is_ramp, f"list 1 to {MAX_INDEX} whole bets from 0 to {MAX_BET:,}"),
        ("insure_at", lambda at: at is None or is_index(at), "be a whole true count, or None"),
        ("deviations", _are_deviations, "list pitboss.Deviation objects"),
    ):
        value = getattr_static(counter, table)
        if not hasattr(value, "__get__") and not is_valid(value):
            raise InputError(f"{name}.{table} must {allowed}, not {value!r}.")
    if cause := _sign_of_a_running_count(counter):
        raise InputError(
            f"{name} has {cause}, but a CardCounter counts from 0 after each shuffle and divides "
            "by the decks left. For a running count, use ko, red7, a counter file or "
            'pitboss.Count(tags=..., start=..., count="running").'
        )


def _sign_of_a_running_count(counter: type[CardCounter] | CardCounter) -> str | None:
    """A counter that works out its own `true_count` may keep any count that it likes."""
    if getattr_static(counter, "true_count") is not getattr_static(CardCounter, "true_count"):
        return None
    if getattr_static(counter, "running_count") != 0:
        return "a running_count of its own"
    tags: object = counter.tags  # which on a class may still be a property
    if isinstance(tags, Mapping) and sum(tags.get(card.value, 0) for card in DECK):
        return "unbalanced tags"
    return None


def _are_tags(tags: Any) -> bool:
    return isinstance(tags, Mapping) and all(
        value in VALUES and isinstance(tag, Real) and abs(float(tag)) <= MAX_TAG and tag % 0.5 == 0
        for value, tag in tags.items()
    )


def _is_ramp(ramp: Any) -> bool:
    return isinstance(ramp, Sequence) and 0 < len(ramp) <= MAX_INDEX and all(map(is_bet, ramp))


def _are_deviations(plays: Any) -> bool:
    return isinstance(plays, Sequence) and all(isinstance(play, Deviation) for play in plays)
