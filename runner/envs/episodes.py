"""Plays a game one question at a time, with no event loop. An episode is a round."""

from collections import Counter
from dataclasses import dataclass, replace

from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import dealer_for
from pitboss.table.games import new_croupier
from pitboss.table.games.croupier import Round
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import (
    DEALER,
    CardShown,
    Ending,
    Message,
    RoundAbandoned,
    RoundEnded,
    ShoeStarted,
)
from pitboss.table.questions import BetRequest, InsuranceRequest, Question, Turn, default_answer
from pitboss.table.spots import Action

ONLY_STAND = frozenset({Action.STAND})


@dataclass(frozen=True)
class Asks:
    """Which of casino's other questions the learners get. Otherwise they bet 1 and never insure."""

    bets: bool
    insurance: bool


class Episodes:
    """`question` is what a learner must answer next, and None once the round has an `ending`."""

    def __init__(self, config: GameConfig, dealer: AgentSpec | None, asks: Asks) -> None:
        self.croupier = new_croupier(replace(config, has_learners=True), self._note)
        self.question: Question | None = None
        self.ending: Ending | None = None
        self.seen: Counter[int] = Counter()
        self.unseen = 0
        self._asks = asks
        house = dealer_for(dealer, config)
        self._dealer = CheckedStrategy(house, DEALER) if house else None
        self._round: Round
        self._seed = self._shoe = 0

    def reseed(self, seed: int) -> None:
        """Go to the first shoe of this seed's table 1."""
        self._seed, self._shoe, self.question = seed, 0, None

    def start_round(self) -> None:
        while self.question:  # the last round was left unfinished, and its cards still count
            self.answer(default_answer(self.question))
        while not self.question:  # a round may be abandoned before anyone is asked
            if not self._shoe or self.croupier.shoe_is_over:
                self._shoe += 1
                self.croupier.start_shoe(self.croupier.config.new_shoe(self._seed, 1, self._shoe))
            self._round, self.ending = self.croupier.start_round(), None
            self._go_on()
            if isinstance(self.ending, RoundEnded):
                # `reset` cannot pay a reward, so a round that ends on the deal takes one idle step.
                hand, others = self.ending.seats[0].hands[0], self.croupier.hands_beside(1)
                idle = tuple(self.croupier.config.kind.actions or ())[:1] or ONLY_STAND
                self.question, self.ending = Turn(hand, idle, self.croupier.upcard, others), None

    def answer(self, answer: object) -> None:
        if question := self._round.question:
            self._round.answer(question.accept(answer))
        self._go_on()

    def reward(self, seat: int) -> float:
        ending = self.ending
        return float(ending.seats[seat - 1].net) if isinstance(ending, RoundEnded) else 0.0

    @property
    def settled(self) -> bool:
        return isinstance(self.ending, RoundEnded)

    @property
    def abandoned(self) -> bool:
        return isinstance(self.ending, RoundAbandoned)

    def _go_on(self) -> None:
        """Play as far as a learner's next question."""
        while (question := self._round.question) and not self._is_for_a_learner(question):
            if isinstance(question, Turn) and self._dealer:
                self._round.answer(self._dealer(question.spot))
            else:
                self._round.answer(default_answer(question))
        self.question, self.ending = question, None if question else self._round.ending

    def _is_for_a_learner(self, question: Question) -> bool:
        if isinstance(question, Turn):
            return question.seat != DEALER
        if isinstance(question, InsuranceRequest):
            return self._asks.insurance
        return isinstance(question, BetRequest) and self._asks.bets

    def _note(self, message: Message) -> None:
        if isinstance(message, CardShown):
            self.seen[message.card.value] += 1
            self.unseen -= 1
        elif isinstance(message, ShoeStarted):
            self.seen.clear()
            self.unseen = message.size
