"""`--coach`: a verdict on each decision of a person, help on request, and a summary."""

from collections.abc import Callable
from fractions import Fraction

from rich.console import RenderableType
from rich.text import Text

from pitboss.agents.counting.counter import HI_LO
from pitboss.agents.human import Aside
from pitboss.runner.analysis.grading.appraiser import Appraisal
from pitboss.runner.analysis.grading.gradebook import Gradebook
from pitboss.runner.analysis.grading.values import DECLINE, Choice, Valuer
from pitboss.runner.api.inputs import read_worth
from pitboss.runner.api.play import TablePlay
from pitboss.runner.cli.display.grades import cost_text, habit_lines
from pitboss.runner.cli.display.words import amount, seat_text
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.reports import counted
from pitboss.table.cards import DECK, VALUES
from pitboss.table.errors import InputError
from pitboss.table.luck import GRAINS, Luck, Worth
from pitboss.table.messages import DEALER, BetPlaced, Message, Question, RoundEnded, RoundStarted

_HABITS_SHOWN = 3
_TOO_FEW = "Too few cards are left to value this."


class Coaches:
    """One for each person at the table."""

    def __init__(
        self, run: TablePlay, counting: bool, tell: Callable[[Text], None], give_up: GiveUp
    ) -> None:
        config, seats = run.config, [seat for seat in run.people if seat != DEALER]
        if DEALER not in config.lineups[0]:
            raise InputError("--coach is for duel and casino: pitboss play casino --coach")
        if not seats:
            raise InputError("--coach needs --agent human. For a bot, use pitboss grade.")
        valuer, worth = Valuer(config.game, config.lineups[0][DEALER], give_up), read_worth(config)
        self._by_seat = {seat: Coach(valuer, worth, seat, counting, tell) for seat in seats}

    def follow(self, message: Message) -> None:
        for coach in self._by_seat.values():
            coach.follow(message)

    def asides(self, question: Question) -> dict[str, Aside]:
        return self._by_seat[question.seat].asides(question)

    def summary(self) -> list[RenderableType]:
        return [line for coach in self._by_seat.values() for line in coach.summary()]


class Coach:
    """For one seat. `tell` shows the person a line."""

    def __init__(
        self, valuer: Valuer, worth: Worth, seat: int, counting: bool, tell: Callable[[Text], None]
    ) -> None:
        self._book = Gradebook(valuer, seat, counting)
        self._luck = Luck(worth, seat)
        self._seat, self._counting, self._tell = seat, counting, tell
        self._bet, self._luck_of_round = 1, 0
        self._net, self._lucky, self._lost_to_slips = Fraction(0), 0.0, 0.0

    def follow(self, message: Message) -> None:
        if isinstance(message, RoundStarted):
            self._luck_of_round = 0
        self._luck_of_round += self._luck.follow([message])
        if decision := self._book.follow(message):
            appraisal, played = decision
            self._lost_to_slips += self._bet * appraisal.cost(played) * appraisal.is_mistake(played)
            self._tell(self._verdict(appraisal, played))
        elif isinstance(message, BetPlaced) and message.seat == self._seat:
            self._bet = message.bet
        elif isinstance(message, RoundEnded):
            self._net += message.seats[self._seat - 1].net
            self._lucky += self._bet * self._luck_of_round / GRAINS

    def asides(self, question: Question) -> dict[str, Aside]:
        asides = {}
        if isinstance(question, Choice):
            asides["?"] = Aside("hint", lambda: self._tell(self._hint(question)))
        if self._counting:
            asides["c"] = Aside("count", lambda: self._tell(self._count()))
        return asides

    def summary(self) -> list[RenderableType]:
        grade = self._book.grade(None, None, True, [], fresh=False)
        title = Text.assemble(("The coach, to ", "bold"), seat_text(self._seat))
        lines: list[RenderableType] = ["", title]
        if graded := grade.decisions - grade.ungraded:
            right = graded - grade.mistakes
            lines += [
                f"Accuracy: {right:,} of {counted(graded, 'decision')}, {right / graded:.0%}."
            ]
        else:
            lines += ["There was no decision to grade."]
        if grade.mistakes:
            slips, cost = counted(grade.mistakes, "slip"), cost_text(self._lost_to_slips)
            lines += [f"Your {slips} cost {cost} units, at the bets that you made."]
        if grade.rounds:
            net, luck, rest = (
                amount(units, "+") for units in (self._net, self._lucky, self._net - self._lucky)
            )
            lines += [f"Your result was {net} units: {luck} from luck, and {rest} without it."]
        if grade.habits:
            lines += ["", "The costliest slips, for a bet of 1:"]
        return [*lines, *habit_lines(grade.habits, _HABITS_SHOWN)[1:], *grade.notes]

    def _verdict(self, appraisal: Appraisal, played: str) -> Text:
        if not appraisal.values:
            return _line(_TOO_FEW, "dim")
        cost, best, basic = appraisal.cost(played), appraisal.best, appraisal.basic
        if appraisal.is_mistake(played):
            at_stake = f" a unit, {cost_text(cost * self._bet)} on your bet" * (self._bet > 1)
            slip = f"Better: {_words(best)}. That cost {cost_text(cost)}{at_stake or ' units'}."
            return _line(slip + self._unlike_basic(appraisal), "bold red")
        if cost:
            exact = f"For these exact cards, {_words(best)} is better by {cost_text(cost)}."
            return _line(f"Right by basic strategy. {exact}", "green")
        return _line("Right." + self._unlike_basic(appraisal) * (played != basic), "green")

    def _unlike_basic(self, appraisal: Appraisal) -> str:
        if appraisal.basic in (None, appraisal.best):
            return ""
        cards = "the cards seen" if self._counting else "these exact cards"
        return f" Basic strategy would {_words(str(appraisal.basic))}, but {cards} change that."

    def _hint(self, choice: Choice) -> Text:
        appraisal = self._book.appraiser.appraise(choice)
        if not appraisal.values:
            usual = f" Basic strategy would {_words(appraisal.basic)}." if appraisal.basic else ""
            return _line(_TOO_FEW + usual, "cyan")
        ranked = sorted(appraisal.values.items(), key=lambda item: -item[1])
        values = ", ".join(f"{answer} {value:+.3f}" for answer, value in ranked)
        advice = f"{_words(appraisal.best).capitalize()} ({values})."
        return _line(advice + self._unlike_basic(appraisal), "cyan")

    def _count(self) -> Text:
        unseen = self._book.appraiser.unseen
        if unseen is None:
            return _line("The discards are back in play, so the count is lost.", "cyan")
        running = -int(unseen @ [HI_LO[value] for value in VALUES])  # a full shoe's tags sum to 0
        decks = max(int(unseen.sum()), 1) / len(DECK)
        counts = f"running count {amount(running, '+')}, true count {running / decks:+.1f}"
        return _line(f"Hi-Lo {counts}, with {decks:.1f} decks unseen.", "cyan")


def _line(text: str, style: str) -> Text:
    return Text(f"Coach: {text}", style)


def _words(answer: str) -> str:
    return "decline insurance" if answer == DECLINE else answer
