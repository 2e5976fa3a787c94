"""Each entrant's first decisions in a contest, and the habits that they show."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.contest.reports import DECISIONS_GRADED, Habits
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Habit, worst_first
from pitboss.runner.judges.judge import Choice, Judge
from pitboss.table.messages import Message


class Sample:
    def __init__(self) -> None:
        self._rounds: dict[int, list[Message]] = defaultdict(list)  # by the entrant's seat
        self._decisions = 0

    @property
    def is_full(self) -> bool:
        return self._decisions >= DECISIONS_GRADED

    def add(self, seat: int, rounds: Iterable[list[Message]]) -> None:
        for messages in rounds:
            if self.is_full:
                return
            self._rounds[seat] += messages
            self._decisions += sum(isinstance(m, Choice) and m.seat == seat for m in messages)

    def habits(self, judge: Judge, dealer: AgentFactory | None) -> Habits:
        grades = []
        for seat, messages in sorted(self._rounds.items()):
            book = Gradebook(judge, dealer, seat, False)
            for message in messages:
                book.follow(message)
            grades.append(book.grade(None, None, True, fresh=False))
        ungraded = sum(grade.ungraded for grade in grades) if judge.has_costs else 0
        habits = _merged(habit for grade in grades for habit in grade.habits)
        return Habits(self._decisions - ungraded, judge.basis, judge.has_costs, habits)


def _merged(habits: Iterable[Habit]) -> list[Habit]:
    """Those of all its seats as one list."""
    alike: dict[tuple[str, str], list[Habit]] = defaultdict(list)
    for habit in habits:
        alike[habit.situation, habit.costliest.played].append(habit)
    return worst_first(reduce(Habit.joined, group) for group in alike.values())
