"""Adds up one seat's decisions and their costs."""

import math
from bisect import insort

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.grading.appraiser import Appraisal, Appraiser
from pitboss.runner.grading.replay import replay_of
from pitboss.runner.grading.reports import Grade, Habit, Mistake, worst_first
from pitboss.runner.grading.system import CountingSystem
from pitboss.runner.judges.judge import Judge
from pitboss.runner.output.results import Estimate, counted, derived
from pitboss.runner.simulation.estimates import Z
from pitboss.table.cards import Card
from pitboss.table.messages import (
    DEALER,
    BetPlaced,
    CardShown,
    Message,
    RoundAbandoned,
    RoundEnded,
    RoundStarted,
    ShoeStarted,
)
from pitboss.table.questions import Turn

# A bot may have a fault that the run has not met yet. This is about what a bad slip costs.
_UNSEEN_SLIP = 0.5


class CostTally:
    """Costs are added to the round in play. Rounds of one shoe need not be independent."""

    def __init__(self) -> None:
        self.total = 0.0
        self.rounds = 0
        self._by_round, self._by_shoe = _Groups(), _Groups()
        self._worst = 0.0

    def add(self, cost: float) -> None:
        self.total += cost
        self._by_round.cost += cost
        self._by_shoe.cost += cost
        self._worst = max(self._worst, self._by_round.cost)

    def end_round(self) -> None:
        self.rounds += 1
        self._by_round.rounds += 1
        self._by_shoe.rounds += 1
        self._by_round.close()

    def start_shoe(self) -> None:
        self._by_shoe.close()

    def estimate(self) -> Estimate:
        """Fay and Feuer's gamma interval (1997): its upper end allows for one more slip."""
        if not self.rounds:
            return Estimate()
        mean, slip = self.total / self.rounds, max(self._worst, _UNSEEN_SLIP)
        variance = max(self._by_round.residuals(mean), self._by_shoe.residuals(mean))
        low = _gamma_quantile(self.total, variance, -Z)
        high = _gamma_quantile(self.total + slip, variance + slip**2, Z)
        return Estimate(mean, low / self.rounds, high / self.rounds)


class _Groups:
    """Sums over groups of rounds. `cost` and `rounds` belong to the group that is still open."""

    def __init__(self) -> None:
        self.cost, self.rounds = 0.0, 0
        self._squares = self._products = self._sizes = 0.0

    def close(self) -> None:
        self._squares += self.cost**2
        self._products += self.cost * self.rounds
        self._sizes += self.rounds**2
        self.cost, self.rounds = 0.0, 0

    def residuals(self, mean: float) -> float:
        closed = self._squares - 2 * mean * self._products + mean**2 * self._sizes
        return max(closed, 0.0) + (self.cost - mean * self.rounds) ** 2


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube. With no spread to go by, the mean is taken as one slip."""
    spread = variance / (9 * mean**2) if variance > 1e-12 * mean**2 and mean else 1 / 9
    return mean * max(0.0, 1 - spread + z * math.sqrt(spread)) ** 3


MOST_LISTED = 100


class Gradebook:
    """Its memory does not grow with the decisions, unless it `keeps_all` the mistakes."""

    def __init__(
        self,
        judge: Judge,
        dealer: AgentFactory | None,
        seat: int,
        counting: bool,
        system: CountingSystem | None = None,
        keeps_all: bool = False,
    ) -> None:
        self.appraiser = Appraiser(judge, seat, counting, system)
        self.system, self._wrong_bets = system, 0
        self.decisions = 0
        self.costs = CostTally()
        self.judge, self._dealer, self.seat, self.counting = judge, dealer, seat, counting
        self._ungraded = 0
        self._keeps_all = keeps_all
        self._mistakes: list[Mistake] = []  # the costliest first
        self._habits: dict[tuple[str, str, str], Habit] = {}
        self._shoe = self._round = 0
        self._this_round: list[Message] = []
        self._this_shoe: list[Message] = []
        self._slips: list[tuple[Appraisal, str]] = []  # entered once the round can be replayed

    def follow(self, message: Message) -> tuple[Appraisal, str] | None:
        """Take in the table's next message. Returns what `Appraiser.follow` does."""
        if isinstance(message, ShoeStarted) and message.origin != "discards":
            self._shoe, self._this_shoe = message.shoe, []
            self.costs.start_shoe()
        elif isinstance(message, RoundStarted):
            self._round, self._this_round = message.round, []
        self._this_round.append(message)
        self._this_shoe.append(message)
        if decision := self.appraiser.follow(message):
            self._count(*decision)
        elif isinstance(message, RoundEnded | RoundAbandoned):
            self._enter_slips()
            if isinstance(message, RoundEnded):
                self.costs.end_round()
        elif self.system and isinstance(message, BetPlaced) and message.seat == self.seat:
            self._wrong_bets += message.bet != self.system.bet()
        return decision

    def grade(
        self,
        agent: str | None,
        seed: int | None,
        complete: bool,
        fresh: bool,
        error: str | None = None,
    ) -> Grade:
        """`fresh` says that every round was the first of a shoe, so that `best_ev` applies."""
        self._enter_slips()
        game, has_costs = self.judge.game, self.judge.has_costs
        # Against a dealer, only a decision among a shoe's very last cards can be ungraded.
        is_whole = has_costs and (game.has_dealer or not self._ungraded)
        cost = self.costs.estimate() if is_whole else None
        best = self.judge.best_ev(self.seat) if fresh else None
        notes = []
        if self._ungraded and has_costs:
            outcome = "They count as no cost." if cost else "So a round's cost is not known."
            notes.append(f"{self.judge.unvalued} {counted(self._ungraded, 'decision')}. {outcome}")
        return Grade(
            game=game.name,
            agent=agent,
            seed=seed,
            seat=self.seat,
            dealer=self._dealer.name if self._dealer else None,
            rules=game.house_rules,
            counting=self.counting,
            complete=complete,
            error=error,
            rounds=self.costs.rounds,
            decisions=self.decisions,
            ungraded=self._ungraded,
            mistakes=sum(habit.times for habit in self._habits.values()),
            total_cost=self.costs.total if has_costs else None,
            cost=cost,
            best_ev=best,
            basic_ev=self.judge.basic_ev() if fresh else None,
            expected_ev=_less(best, cost) if cost and best is not None else None,
            costliest=self._mistakes[:MOST_LISTED],
            all_mistakes=list(self._mistakes),
            habits=worst_first(self._habits.values()),
            notes=notes,
            basis="on the cards seen" if self.counting else self.judge.basis,
            system=self.system.name if self.system else None,
            wrong_bets=self._wrong_bets if self.system else None,
        )

    def _count(self, appraisal: Appraisal, played: str) -> None:
        self.decisions += 1
        self._ungraded += not appraisal.values and played != appraisal.blunder
        self.costs.add(appraisal.cost(played))
        if appraisal.is_mistake(played):
            self._slips.append((appraisal, played))

    def _enter_slips(self) -> None:
        slips, self._slips = self._slips, []
        for appraisal, played in slips:
            mistake = self._mistake(appraisal, played)
            insort(self._mistakes, mistake, key=lambda listed: -(listed.cost or 0))
            if not self._keeps_all:
                del self._mistakes[MOST_LISTED:]
            situation = self.judge.habit(appraisal.choice, played)
            key = (situation, played, mistake.best)
            habit = Habit(situation, 1, mistake.cost, mistake)
            self._habits[key] = self._habits[key].joined(habit) if key in self._habits else habit

    def _mistake(self, appraisal: Appraisal, played: str) -> Mistake:
        messages, upcard = self._this_round, _upcard(self._this_round)
        replay = None
        if isinstance(messages[-1], RoundEnded):
            # A counter's mistake shows only after the cards that came before it.
            needed = self._this_shoe if self.counting else messages
            replay = replay_of(needed, self.judge.game, self._dealer)
        return Mistake(
            shoe=self._shoe,
            round=self._round,
            hand=[card.code for card in appraisal.choice.hand.cards],
            upcard=upcard.code if upcard else None,
            played=played,
            best=appraisal.best,
            cost=appraisal.cost_of_slip(played) if self.judge.has_costs else None,
            replay=replay,
            rivals=appraisal.choice.rivals if isinstance(appraisal.choice, Turn) else None,
        )


def _upcard(messages: list[Message]) -> Card | None:
    return next((m.card for m in messages if isinstance(m, CardShown) and m.seat == DEALER), None)


def _less(value: float, cost: Estimate) -> Estimate:
    return derived(cost, lambda end: value - end, falling=True)
