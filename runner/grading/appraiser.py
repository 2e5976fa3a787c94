"""Follows one seat through a table's messages, and values each decision that it makes."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace

from pitboss.agents.strategies import DECLINE, INSURE
from pitboss.runner.bots.checked import CheckedStrategy, judging
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.grading.system import CountingSystem
from pitboss.runner.judges.judge import Choice, Judge, Values
from pitboss.table.cards import VALUES
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import CardShown, Message, RoundStarted, ShoeStarted
from pitboss.table.odds.hands import Counts
from pitboss.table.questions import Answer, InsuranceRequest, Turn
from pitboss.table.spots import HIT, STAND

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Appraisal:
    """`values` is empty if they are not known. `basic` is what casino's `basic` would do.

    `by_system` is the answer of the counter that the seat is held to, if there is one.
    `blunder` is an answer that is surely wrong, where there are no values.
    """

    choice: Choice
    values: Values
    basic: str | None
    excuses_basic: bool
    by_system: str | None = None
    blunder: str | None = None
    suits_cards_seen: bool = False  # whether the answer given is the best on those
    values_on_cards_seen: Values | None = None  # known only where `values` show a mistake

    @property
    def best(self) -> str:
        """The system's answer, or else the most valuable: in a tie, `basic`'s or to stand."""
        if self.by_system:
            return self.by_system
        if self.blunder:
            return STAND.value if self.blunder == HIT else HIT.value
        if (usual := self.basic or STAND.value) in self.values and not self.cost(usual):
            return usual
        return max(self.values, key=self.values.__getitem__)

    def cost(self, played: str) -> float:
        cost = max(self.values.values()) - self.values[played] if self.values else 0.0
        return cost if cost > _ROUNDING else 0.0

    def cost_of_slip(self, played: str) -> float:
        """Against `best`. To leave a system may happen to gain, which counts as no cost."""
        return (
            max(self.cost(played) - self.cost(self.best), 0.0) if self.is_mistake(played) else 0.0
        )

    def is_mistake(self, played: str) -> bool:
        if self.by_system:
            return played != self.by_system
        is_excused = self.suits_cards_seen or (self.excuses_basic and played == self.basic)
        return played == self.blunder or (self.cost(played) > 0 and not is_excused)


class Appraiser:
    """With `counting`, values rest on all the cards seen since the shuffle."""

    def __init__(
        self, judge: Judge, seat: int, counting: bool, system: CountingSystem | None = None
    ) -> None:
        self.unseen: Counts | None = None  # or unknown, once the discards are back in play
        self._judge, self._basic = judge, judge.basic()
        self._seat = seat
        self._counting, self._system = counting, system
        self._asked: Choice | None = None
        self._round = 0

    def follow(self, message: Message) -> tuple[Appraisal, str] | None:
        """If this is the seat's answer to a choice, its appraisal and the word for the answer."""
        if self._system:
            self._system.follow(message)
        if isinstance(message, ShoeStarted):
            self.unseen = None if message.origin == "discards" else self._judge.full_shoe.copy()
        elif isinstance(message, RoundStarted):
            self._round = message.round
        elif isinstance(message, CardShown) and self.unseen is not None:
            self.unseen[message.card.value - VALUES[0]] -= 1
        elif isinstance(message, Choice) and message.seat == self._seat:
            self._asked = message
        elif isinstance(message, Answer) and self._asked:
            asked, self._asked = self._asked, None
            insured = INSURE if message.value else DECLINE
            played = str(message.value) if type(asked) is Turn else insured
            return self._in_view_of_cards_seen(self.appraise(asked), played), played
        return None

    def appraise(self, choice: Choice) -> Appraisal:
        is_lost = self._counting and self.unseen is None
        values = (
            {} if is_lost else self._judge.values(choice, self.unseen if self._counting else None)
        )
        by_system = self._system.answer(choice) if self._system else None
        basic, blunder = self._basics_answer(choice), self._judge.blunder(choice)
        return Appraisal(choice, values, basic, not self._counting, by_system, blunder)

    def _in_view_of_cards_seen(self, appraisal: Appraisal, played: str) -> Appraisal:
        """Values from a fresh shoe must not blame a seat for having counted the cards."""
        judge, unseen = self._judge, self.unseen
        if self._counting or not judge.can_count or unseen is None:
            return appraisal
        own_and_upcard = len(appraisal.choice.hand.cards) + 1
        has_seen_more = judge.full_shoe.sum() - unseen.sum() > own_and_upcard
        if not (has_seen_more and appraisal.is_mistake(played)):
            return appraisal
        on_them = replace(appraisal, values=judge.values(appraisal.choice, unseen))
        appraisal = replace(appraisal, values_on_cards_seen=on_them.values)
        if not on_them.values or on_them.cost(played):
            return appraisal
        # A first round keeps its fresh cost, on which `expected_ev` rests.
        return replace(on_them if self._round > 1 else appraisal, suits_cards_seen=True)

    def _basics_answer(self, choice: Choice) -> str | None:
        if (basic := self._basic) is None:
            return None
        return DECLINE if isinstance(choice, InsuranceRequest) else basic(choice.spot).value


def judge_for_grades(game: GameConfig, dealer: AgentFactory | None, counting: bool) -> Judge:
    if dealer and dealer.strategy is None:
        raise InputError(
            f"Nothing can be valued exactly against the dealer {dealer.name}, which may keep "
            "state. Give a strategy: a function of a Spot, or one such as stand-on:17."
        )
    with judging(game, dealer, "Grading") as judge:
        if counting and not judge.can_count:
            raise InputError(f"--counting does not apply to {game.name}, valued {judge.basis}.")
        if dealer and dealer.is_users:
            judge.best_ev(1)  # which asks the dealer all that will be asked later
    return judge


def facing(judge: Judge, seat: int, lineup: Mapping[int, AgentFactory]) -> Judge:
    """The judge for one seat of this lineup. Its rivals are known if `odds` would take them."""
    if judge.game.has_dealer:
        return judge
    rivals: dict[int, CheckedStrategy] = {}
    alike: dict[object, CheckedStrategy] = {}  # so that one solution serves for them all
    for number, bot in lineup.items():
        if number != seat and bot.strategy is None:
            return judge.against_unknown(f"the rival {bot.name} is not a plain function")
        if number != seat:
            key = bot.spec if bot.spec and not bot.is_users else id(bot.strategy)
            rivals[number] = alike.setdefault(key, CheckedStrategy(bot, number))
    try:
        with ExitStack() as checks:
            for rival in alike.values():
                checks.enter_context(rival.checked())
            return judge.against(seat, rivals)
    except (AgentError, InputError):
        return judge.against_unknown("a rival does not always give the same legal answer")
