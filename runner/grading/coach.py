"""`--coach`: a verdict on each decision of a person, help on request, and a summary."""

from collections.abc import Callable
from fractions import Fraction

from rich.console import RenderableType
from rich.text import Text

from pitboss.agents.counting.counter import HI_LO
from pitboss.agents.human import Aside
from pitboss.agents.strategies import DECLINE
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.grading.appraiser import Appraisal, facing, judge_for_grades
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import mistakes_made
from pitboss.runner.grading.system import CountingSystem, read_system
from pitboss.runner.grading.text import cost_text, habit_lines
from pitboss.runner.judges.judge import Choice
from pitboss.runner.output.results import counted
from pitboss.runner.output.rounds import amount, seat_text
from pitboss.runner.simulation.job import read_luck
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.cards import DECK, VALUES
from pitboss.table.errors import InputError
from pitboss.table.luck import GRAINS, Meter
from pitboss.table.messages import DEALER, BetPlaced, Ending, Message, RoundEnded
from pitboss.table.questions import Question
from pitboss.table.spots import word_for

_HABITS_SHOWN = 3
_FOR_MORE = "Grading the saved game with --against, to name the rivals' play, would give more."


class Coaches:
    """One for each person at the table."""

    def __init__(
        self,
        config: TableConfig,
        counting: bool,
        system: AgentSpec | None,
        tell: Callable[[Text], None],
    ) -> None:
        seats = [seat for seat in config.people if seat != DEALER]
        luck, dealer = read_luck(config, "--coach"), config.dealer
        if not seats:
            raise InputError("--coach needs --agent human. For a bot, use pitboss grade.")
        counter = read_system(system, config.game)
        counting = counting or counter is not None
        judge = judge_for_grades(config.game, dealer, counting)
        self._by_seat = {}
        for seat in seats:
            own = counter and CountingSystem(counter.name, counter.book)
            book = Gradebook(facing(judge, seat, config.lineups[0]), dealer, seat, counting, own)
            self._by_seat[seat] = Coach(book, luck.meter([seat]), tell)

    def follow(self, message: Message) -> None:
        for coach in self._by_seat.values():
            coach.follow(message)

    def asides(self, question: Question) -> dict[str, Aside]:
        return self._by_seat[question.seat].asides(question)

    def summary(self) -> list[RenderableType]:
        return [line for coach in self._by_seat.values() for line in coach.summary()]


class Coach:
    """For one seat. `tell` shows the person a line."""

    def __init__(self, book: Gradebook, luck: Meter, tell: Callable[[Text], None]) -> None:
        self._book, self._luck, self._tell = book, luck, tell
        self._seat, self._counting, self._game = book.seat, book.counting, book.judge.game
        self._unit = "units" if self._game.has_dealer else "wins"
        self._unvalued = f"{book.judge.unvalued} this."
        self._system = book.system
        self._bet = 1
        self._unmeasured: list[Message] = []
        self._net, self._lucky, self._lost_to_slips = Fraction(0), 0.0, 0.0

    def follow(self, message: Message) -> None:
        self._unmeasured.append(message)
        if decision := self._book.follow(message):
            appraisal, played = decision
            self._lost_to_slips += self._bet * appraisal.cost_of_slip(played)
            self._tell(self._verdict(appraisal, played))
        elif isinstance(message, BetPlaced) and message.seat == self._seat:
            self._bet = message.bet
            if self._system and message.bet != self._system.bet():
                self._tell(_line(f"Wrong bet. {_systems_bet(self._system)}", "bold red"))
        elif isinstance(message, Ending):
            luck, self._unmeasured = self._luck.follow(self._unmeasured)[self._seat], []
            if isinstance(message, RoundEnded):
                self._net += message.seats[self._seat - 1].net
                self._lucky += self._bet * luck / GRAINS

    def asides(self, question: Question) -> dict[str, Aside]:
        asides = {}
        if isinstance(question, Choice):
            asides["?"] = Aside("hint", lambda: self._tell(self._hint(question)))
        elif system := self._system:
            asides["?"] = Aside("hint", lambda: self._tell(_line(_systems_bet(system), "cyan")))
        if self._counting:
            asides["c"] = Aside("count", lambda: self._tell(self._count()))
        return asides

    def summary(self) -> list[RenderableType]:
        grade = self._book.grade(None, None, True, fresh=False)
        title = Text.assemble(("The coach, to ", "bold"), seat_text(self._seat))
        lines: list[RenderableType] = ["", title]
        if not self._game.has_dealer:
            lines += [Text(f"Decisions are valued {grade.basis}.", "dim")]
        if grade.total_cost is None:
            lines += [f"You made {mistakes_made(grade)}.", _FOR_MORE]
        elif graded := grade.decisions - (0 if grade.system else grade.ungraded):
            right = graded - grade.mistakes
            lines += [
                f"Accuracy: {right:,} of {counted(graded, 'decision')}, {right / graded:.0%}."
            ]
        else:
            lines += ["There was no decision to grade."]
        if grade.wrong_bets is not None:
            lines += [
                Text(f"You made {counted(grade.wrong_bets, 'wrong bet')}, by {grade.system}.")
            ]
        if grade.mistakes and grade.total_cost is not None:
            at_your_bets = ", at the bets that you made" if self._game.has_dealer else ""
            slips, cost = counted(grade.mistakes, "slip"), cost_text(self._lost_to_slips)
            lines += [f"Your {slips} cost {cost} {self._unit}{at_your_bets}."]
        if grade.rounds:
            net, luck, rest = (
                amount(units, "+") for units in (self._net, self._lucky, self._net - self._lucky)
            )
            lines += [
                f"Your result was {net} {self._unit}: {luck} from luck, and {rest} without it."
            ]
        if grade.habits:
            stake = ", for a bet of 1" if self._game.has_dealer else ""
            lines += ["", f"The {'costliest' if grade.total_cost else 'commonest'} slips{stake}:"]
        return [*lines, *habit_lines(grade, _HABITS_SHOWN)[1:], *grade.notes]

    def _verdict(self, appraisal: Appraisal, played: str) -> Text:
        if self._system:
            return self._systems_verdict(self._system, appraisal, played)
        if played == appraisal.blunder:
            return _line(f"A sure mistake. Better: {self._words(appraisal.best)}.", "bold red")
        if not appraisal.values:
            return _line(self._unvalued, "dim")
        if appraisal.suits_cards_seen:
            return _line("Right for the cards seen, though not for a fresh shoe.", "green")
        cost, best, basic = appraisal.cost(played), appraisal.best, appraisal.basic
        if appraisal.is_mistake(played):
            slip = f"Better: {self._words(best)}. {self._price(cost)}"
            return _line(slip + self._unlike_basic(appraisal), "bold red")
        if cost:
            exact = f"For these exact cards, {self._words(best)} is better by {cost_text(cost)}."
            return _line(f"Right by basic strategy. {exact}", "green")
        aside = "" if played == basic else self._unlike_basic(appraisal)
        return _line(f"Right.{aside}", "green")

    def _systems_verdict(self, system: CountingSystem, appraisal: Appraisal, played: str) -> Text:
        if not appraisal.is_mistake(played):
            return _line("Right.", "green")
        cost = appraisal.cost_of_slip(played)
        price = self._price(cost) if cost else "With the cards seen, that cost nothing."
        advice = self._systems_play(system, appraisal)
        return _line(f"{advice} {price if appraisal.values else self._unvalued}", "bold red")

    def _systems_play(self, system: CountingSystem, appraisal: Appraisal) -> str:
        count = amount(system.count(), "+")
        return f"At a count of {count}, {system.name} would {self._words(appraisal.best)}."

    def _price(self, cost: float) -> str:
        at_stake = f"a unit, {cost_text(cost * self._bet)} on your bet" if self._bet > 1 else ""
        return f"That cost {cost_text(cost)} {at_stake or self._unit}."

    def _unlike_basic(self, appraisal: Appraisal) -> str:
        if appraisal.basic in (None, appraisal.best):
            return ""
        cards = "the cards seen" if self._counting else "these exact cards"
        return (
            f" Basic strategy would {self._words(str(appraisal.basic))}, but {cards} change that."
        )

    def _hint(self, choice: Choice) -> Text:
        appraisal = self._book.appraiser.appraise(choice)
        if self._system:
            return _line(self._systems_play(self._system, appraisal), "cyan")
        if appraisal.blunder:
            return _line(f"{self._words(appraisal.best).capitalize()}, against any rivals.", "cyan")
        if not appraisal.values:
            usual = (
                f" Basic strategy would {self._words(appraisal.basic)}." if appraisal.basic else ""
            )
            return _line(self._unvalued + usual, "cyan")
        ranked = sorted(appraisal.values.items(), key=lambda item: -item[1])
        values = ", ".join(f"{self._verb(answer)} {value:+.3f}" for answer, value in ranked)
        advice = f"{self._words(appraisal.best).capitalize()} ({values})."
        return _line(advice + self._unlike_basic(appraisal), "cyan")

    def _words(self, answer: str) -> str:
        return "decline insurance" if answer == DECLINE else self._verb(answer)

    def _verb(self, answer: str) -> str:
        return word_for(answer, self._game.kind.stand_word)

    def _count(self) -> Text:
        if self._system:
            return _line(_systems_count(self._system), "cyan")
        unseen = self._book.appraiser.unseen
        if unseen is None:
            return _line("The discards are back in play, so the count is lost.", "cyan")
        running = -int(unseen @ [HI_LO[value] for value in VALUES])  # a full shoe's tags sum to 0
        decks = max(int(unseen.sum()), 1) / len(DECK)
        counts = f"running count {amount(running, '+')}, true count {running / decks:+.1f}"
        return _line(f"Hi-Lo {counts}, with {decks:.1f} decks unseen.", "cyan")


def _systems_bet(system: CountingSystem) -> str:
    count = amount(system.count(for_bet=True), "+")
    return f"At a count of {count}, {system.name} would bet {system.bet():,}."


def _systems_count(system: CountingSystem) -> str:
    """The true count is as the system rounds it."""
    scale, counts = system.book.scale, [f"running count {amount(system.running_count, '+')}"]
    if not scale.is_running:
        counts.append(f"true count {amount(system.count(), '+')}")
    if scale.ace_side:
        counts.append(f"{amount(system.count(for_bet=True), '+')} for bets")
    decks = system.unseen / len(DECK)
    return f"{system.name} {', '.join(counts)}, with {decks:.1f} decks unseen."


def _line(text: str, style: str) -> Text:
    return Text(f"Coach: {text}", style)
