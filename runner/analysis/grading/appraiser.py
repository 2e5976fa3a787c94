"""Follows one seat through a table's messages, and values each decision that it makes."""

from contextlib import suppress
from dataclasses import dataclass

from pitboss.runner.analysis.grading.values import DECLINE, INSURE, Choice, Valuer, Values
from pitboss.table.cards import VALUES
from pitboss.table.messages import Answer, CardShown, InsuranceRequest, Message, ShoeStarted, Turn
from pitboss.table.odds.hands import Counts
from pitboss.table.odds.paths import TooFewCards

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Appraisal:
    """`values` is empty if too few cards are left. `basic` is what casino's `basic` would do."""

    choice: Choice
    values: Values
    basic: str | None
    excuses_basic: bool

    @property
    def best(self) -> str:
        """In a tie, `basic`'s answer."""
        if self.basic and not self.cost(self.basic):
            return self.basic
        return max(self.values, key=self.values.__getitem__)

    @property
    def situation(self) -> str:
        return str(self.choice.spot) if isinstance(self.choice, Turn) else "insurance"

    def cost(self, played: str) -> float:
        cost = max(self.values.values()) - self.values[played] if self.values else 0.0
        return cost if cost > _ROUNDING else 0.0

    def is_mistake(self, played: str) -> bool:
        return self.cost(played) > 0 and not (self.excuses_basic and played == self.basic)


class Appraiser:
    """With `counting`, values rest on all the cards seen since the shuffle."""

    def __init__(self, valuer: Valuer, seat: int, counting: bool) -> None:
        self.unseen: Counts | None = None  # or unknown, once the discards are back in play
        self._valuer = valuer
        self._seat = seat
        self._counting = counting
        self._asked: Choice | None = None

    def follow(self, message: Message) -> tuple[Appraisal, str] | None:
        """If this is the seat's answer to a choice, its appraisal and the word for the answer."""
        if isinstance(message, ShoeStarted):
            self.unseen = None if message.origin == "discards" else self._valuer.full_shoe.copy()
        elif isinstance(message, CardShown) and self.unseen is not None:
            self.unseen[message.card.value - VALUES[0]] -= 1
        elif isinstance(message, Choice) and message.seat == self._seat:
            self._asked = message
        elif isinstance(message, Answer) and self._asked:
            asked, self._asked = self._asked, None
            insured = INSURE if message.value else DECLINE
            return self.appraise(asked), str(message.value) if type(asked) is Turn else insured
        return None

    def appraise(self, choice: Choice) -> Appraisal:
        values: Values = {}
        with suppress(TooFewCards):
            if not self._counting:
                values = self._valuer.values(choice)
            elif self.unseen is not None:
                values = self._valuer.values(choice, self.unseen)
        return Appraisal(choice, values, self._basics_answer(choice), not self._counting)

    def _basics_answer(self, choice: Choice) -> str | None:
        if (basic := self._valuer.basic) is None:
            return None
        return DECLINE if isinstance(choice, InsuranceRequest) else basic(choice.spot).value
