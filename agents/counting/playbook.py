"""All that a counter does under one set of rules, and the agent that plays by it."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

from pitboss.agents.counting.count import Count
from pitboss.agents.counting.counter import (
    HI_LO,
    CardCounter,
    CountedBet,
    ReportedCounts,
    RunningCountBet,
    ramp_bet,
)
from pitboss.agents.counting.plays import (
    COUNTS,
    MAX_INDEX,
    Deviation,
    IndexPlays,
    in_force,
    row_for,
)
from pitboss.agents.counting.scale import A_DECK, DECK_STEPS, ROUNDINGS, Scale
from pitboss.table.cards import ACE, SUITS, VALUES
from pitboss.table.messages import CardShown, Message, ShoeStarted
from pitboss.table.money import Limits
from pitboss.table.questions import Answer, BetRequest, Turn
from pitboss.table.rules import Rules, legal_actions
from pitboss.table.spots import Action

HI_LO_SCALE = Scale(tuple(2 * HI_LO[value] for value in VALUES))
Bets = tuple[tuple[int, int], ...]  # each count from which a bet holds, and that bet, in order


@dataclass(frozen=True)
class Playbook:
    scale: Scale
    bets: Bets
    insure: int | None
    plays: tuple[Deviation, ...]
    rules: Rules

    @classmethod
    def of(cls, counter: CardCounter, rules: Rules) -> Playbook:
        """For a counter that only sets its tables."""
        if isinstance(counter, BookCounter):
            return counter.book
        scale = Scale(tuple(int(2 * counter.tags.get(value, 0)) for value in VALUES))
        counts = range(1, len(counter.ramp) + 1)
        bets = tuple((count, int(ramp_bet(counter.ramp, count))) for count in counts)
        return cls(scale, bets, counter.insure_at, in_force(counter.deviations, rules), rules)

    def as_count(self) -> Count:
        """With nothing left out, so that it plays alike whatever the defaults are."""
        scale = self.scale
        return Count(
            tags={value: tag / 2 for value, tag in zip(VALUES, scale.tags, strict=True)},
            count="running" if scale.is_running else "true",
            start=scale.start / 2,
            decks={step: name for name, step in DECK_STEPS.items()}.get(scale.step),
            rounding=ROUNDINGS[scale.rounding],
            ace_side_count=scale.ace_side / 2,
            insure=False if self.insure is None else self.insure,
            bets=dict(self.bets),
            plays=self.plays,
            found_for=(self.rules.decks, scale.start / 2),
        )

    @cached_property
    def strategy(self) -> IndexPlays:
        return IndexPlays(self.plays, self.rules)

    @property
    def index_plays(self) -> int:
        """How many of its plays the rules allow. Insurance is not among them."""

        def is_legal(play: Deviation) -> bool:
            row = row_for(play)
            pair = row.number if row.kind == "pair" else None
            return play.action in legal_actions(self.rules, *row.total, pair, play.upcard)

        return sum(map(is_legal, self.plays))

    def within(self, limits: Limits) -> Playbook:
        held = tuple((count, max(limits.least, min(bet, limits.most))) for count, bet in self.bets)
        return replace(self, bets=held)

    def bet_at(self, count: int) -> int:
        return self.bets[max(bisect_right(self.bets, count, key=itemgetter(0)) - 1, 0)][1]

    def every_bet(self) -> list[int]:
        """The bet at each of COUNTS."""
        return [self.bet_at(count) for count in COUNTS]

    @property
    def reported_counts(self) -> ReportedCounts:
        """Those that come up often, and any that have a bet."""
        scale, decks = self.scale, self.rules.decks
        if scale.is_running:  # two standard deviations, halfway through the shoe
            reach = scale.deviation * math.sqrt(decks * A_DECK)
            usual = [scale.usual(decks, left) for left in (decks, 0)]
        else:
            reach = ReportedCounts().high * scale.deviation / HI_LO_SCALE.deviation
            usual = [scale.usual(decks, left) for left in (decks, decks / 4)]
        ends = [round(min(usual) - reach), round(max(usual) + reach), *dict(self.bets)]
        low, high = (max(-MAX_INDEX, min(end, MAX_INDEX)) for end in (min(ends), max(ends)))
        return ReportedCounts(min(low, high - 1), high, scale.is_running)


class BookCounter(CardCounter):
    def __init__(self, book: Playbook) -> None:
        self.book = book
        self.insure_at = book.insure
        self._halves = self._aces = 0

    @property
    def true_count(self) -> int:
        """The count that it plays by, which may be a running one."""
        return int(self.book.scale.count(self._halves, self.unseen))

    async def observe(self, message: Message) -> None:
        if isinstance(message, CardShown):
            self._halves += self.book.scale.tags[message.card.value - VALUES[0]]
            self._aces -= message.card.value == ACE
            self.unseen -= 1
        elif isinstance(message, ShoeStarted):
            self._halves, self.unseen = self.book.scale.start, message.size
            self._aces = message.size // A_DECK * len(SUITS)  # no bet is made on the discards

    async def bet(self, request: BetRequest) -> int:
        return request.hold(self.book.bet_at(self._betting_count()))

    async def decide(self, turn: Turn) -> Action | Any:
        return self.book.strategy(turn.spot, self.true_count)

    def _betting_count(self) -> int:
        return int(self.book.scale.count(self._halves, self.unseen, self._aces))

    def counted_bet(self, request: BetRequest, bet: object) -> Answer:
        kind = RunningCountBet if self.book.scale.is_running else CountedBet
        return kind(request.seat, request.number, bet, self._betting_count())
