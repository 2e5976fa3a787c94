"""Grades each entrant's first decisions as they are made, and finds the habits that they show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.contest.entrants import Entrant
from pitboss.runner.contest.progress import Habits
from pitboss.runner.contest.tables import Observer
from pitboss.runner.grading.appraiser import Appraisal, facing, judge_for_grades
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Habit, worst_first
from pitboss.runner.judges.judge import Judge
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.errors import InputError
from pitboss.table.failures import AgentError
from pitboss.table.games.game import GameConfig
from pitboss.table.messages import Message, RoundStarted

DECISIONS_GRADED = 1_000

_Advice = tuple[str, str, str]  # a situation, the play that was made there, and another


class Grader:
    """Has the judge of each seat, or else an `obstacle`, which is worded to follow "because"."""

    def __init__(self, config: TableConfig, rivals: Sequence[Entrant]) -> None:
        game = config.game
        self.obstacle = ""
        self._judges: dict[int, Judge] = {}
        self._dealer = config.dealer
        if not game.is_built_in:
            self.obstacle = "the exact odds are known only for showdown, duel and casino"
            return
        try:
            judge = judge_for_grades(game, config.dealer, False)
        except (InputError, AgentError):
            self.obstacle = "only play against a dealer who is a plain function can be valued"
            return
        known = [] if game.has_dealer else _as_bots(rivals, game)
        for seat in range(1, game.players + 1):
            others = [other for other in range(1, game.players + 1) if other != seat]
            lineup = dict(zip(others, known, strict=False))
            self._judges[seat] = facing(judge, seat, lineup) if known else judge

    def new_book(self, seat: int) -> Gradebook:
        return Gradebook(self._judges[seat], self._dealer, seat, False)


def _as_bots(rivals: Sequence[Entrant], game: GameConfig) -> list[AgentFactory]:
    loaded = {it: replace(it.loaded_here(game), name=it.public.name) for it in set(rivals)}
    return [loaded[rival] for rival in rivals]


class Sample:
    """One entrant's first decisions, at all its tables. No round is kept once it is graded."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self._books: list[Gradebook] = []
        self._decisions = 0
        self._gains: dict[_Advice, float] = defaultdict(float)  # had it always been followed

    @property
    def is_full(self) -> bool:
        return self._decisions >= DECISIONS_GRADED or bool(self._grader.obstacle)

    def observer(self, seat: int) -> Observer:
        """For one table, at which the entrant has this seat."""
        book, is_done = self._grader.new_book(seat), False
        self._books.append(book)

        def observe(message: Message) -> None:
            nonlocal is_done
            is_done = is_done or (type(message) is RoundStarted and self.is_full)
            if not is_done and (decision := book.follow(message)):
                self._count(book.judge, *decision)

        return observe

    def habits(self) -> Habits | str:
        """Or why there can be none."""
        if not self._decisions:
            return self._grader.obstacle or "it was never asked for a decision"
        grades = [book.grade(None, None, True, fresh=False) for book in self._books]
        alike: dict[_Advice, list[Habit]] = defaultdict(list)
        for habit in (habit for grade in grades for habit in grade.habits):
            alike[habit.situation, habit.costliest.played, habit.costliest.best].append(habit)
        judge = self._books[0].judge
        habits = [
            reduce(Habit.joined, group)
            for advice, group in alike.items()
            if self._gains[advice] > 0 or not judge.has_costs
        ]
        ungraded = sum(grade.ungraded for grade in grades) if judge.has_costs else 0
        others = sum(grade.mistakes for grade in grades) - sum(habit.times for habit in habits)
        decisions = self._decisions - ungraded
        return Habits(decisions, judge.basis, judge.has_costs, worst_first(habits), others)

    def _count(self, judge: Judge, appraisal: Appraisal, played: str) -> None:
        """A reader will follow advice in every such situation, even where the play was right."""
        self._decisions += 1
        situation = judge.habit(appraisal.choice, played)
        values = appraisal.values_on_cards_seen or appraisal.values
        for other, value in values.items():
            self._gains[situation, played, other] += value - values[played]
