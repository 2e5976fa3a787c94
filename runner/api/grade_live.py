"""`grade` when it deals."""

import json
import os
from dataclasses import dataclass, replace

from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.human import Human
from pitboss.runner.analysis.grading.appraiser import judge_for_grades
from pitboss.runner.analysis.grading.gradebook import Gradebook
from pitboss.runner.analysis.grading.saved_lines import saved_record
from pitboss.runner.api.counters import limits_notes
from pitboss.runner.api.inputs import (
    MAX_ROUNDS,
    Rivalry,
    TableOptions,
    agent_list,
    read_game,
    read_table,
    refuse_instances,
)
from pitboss.runner.api.systems import read_system
from pitboss.runner.bots.factory import FilePath
from pitboss.runner.checks import count_of, refuse
from pitboss.runner.endings import with_partial
from pitboss.runner.engines.agent_table.budget import Budget, BudgetedPlay
from pitboss.runner.engines.agent_table.engine import MAX_LIVE
from pitboss.runner.engines.agent_table.event_loop import run_to_end
from pitboss.runner.hooks import Hooks
from pitboss.runner.judges import judges_name
from pitboss.runner.results.grade import Grade
from pitboss.runner.results.outputs import Output
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError
from pitboss.table.messages import Message

DEFAULT_DECISIONS = 1_000
_SAVED_GAME = Output("--save", "saved game", (".jsonl",))


@dataclass(frozen=True)
class GradeOptions:
    """As they were typed or passed."""

    decisions: int | str | None
    rounds: int | str | None
    counting: bool
    save: FilePath | None
    concurrency: int | str | None
    seat: int | str | None


class LiveGrading:
    def __init__(self, seating: TableOptions, given: GradeOptions) -> None:
        game = read_game(replace(seating, agents=()), agent_list(seating.agents))
        judges_name(game, "Grading")
        if game.has_dealer:
            refuse(f"when grade deals {game.name}: the bot has seat 1", seat=given.seat)
        if not given.counting:
            because = "without --counting, where every round has a fresh shoe"
            refuse(because, penetration=seating.penetration)
        self._counting, self._save = given.counting, given.save
        self._budget = _read_budget(given.decisions, given.rounds)
        self._concurrency = count_of(given.concurrency, "--concurrency", MAX_LIVE) or 1
        if given.save is not None:
            _check_save(given.save)
        seating = replace(seating, agents=agent_list(seating.agents) or [None])
        self._config = read_table(seating, Rivalry(given.seat))
        self._config = replace(self._config, one_round_a_shoe=not given.counting)
        self._system, self._notes = read_system(seating.system, self._config.game)
        if any(factory.kind is Human for factory in self._config.factories):
            raise InputError(
                f"To grade a person, use: pitboss play {game.name} --agent human --coach"
            )
        if self._concurrency > 1:
            refuse_instances(self._config)

    def play(self, hooks: Hooks) -> Grade:
        config, budget, save = self._config, self._budget, self._save
        dealer, bot = config.dealer, config.lineups[0][config.seat]
        judge = judge_for_grades(config.game, dealer, self._counting, hooks.give_up)
        book = Gradebook(judge, dealer, config.seat, self._counting, self._system)

        def take_round(messages: list[Message]) -> None:
            nonlocal save
            if save is not None:  # at once, so that even a killed run leaves what was paid for
                lines = "".join(f"{json.dumps(saved_record(config, 1, m))}\n" for m in messages)
                try:
                    _SAVED_GAME.write(save, lines.encode(), "ab")
                except InputError as error:  # pay for no more, but grade what there is
                    save = None
                    run.supervisor.stop(RunError(str(error)))
            for message in messages:
                book.follow(message)
            if hooks.progress:
                spent = book.costs.rounds if budget.in_rounds else book.decisions
                hooks.progress(book.costs.rounds, min(1.0, spent / budget.size))

        def grade(complete: bool) -> Grade:
            notes = sorted(run.supervisor.notes | limits_notes(config) | {*self._notes})
            if issubclass(bot.kind, CardCounter) and not self._counting:
                notes.append("Every round had a fresh shoe. To grade a counter, add --counting.")
            return book.grade(bot.name, config.seed, complete, notes, not self._counting)

        def so_far() -> Grade:
            run.hand_on_the_rest()
            return grade(False)

        run = BudgetedPlay(config, budget, self._concurrency, take_round)
        give_up = hooks.give_up
        stop = (lambda ending: give_up(with_partial(ending, so_far))) if give_up else None
        run_to_end(run.supervisor, run.play, config.backend, stop, config.users_code)
        if run.supervisor.ending:
            raise with_partial(run.supervisor.ending, so_far)
        return grade(True)


def _read_budget(decisions: object, rounds: object) -> Budget:
    if size := count_of(rounds, "--rounds", MAX_ROUNDS):
        refuse("beside --rounds: give one or the other", decisions=decisions)
        return Budget(size, in_rounds=True)
    return Budget(count_of(decisions, "--decisions", MAX_ROUNDS) or DEFAULT_DECISIONS)


def _check_save(file: FilePath) -> None:
    _SAVED_GAME.check(file)
    path = os.path.expanduser(file)
    if os.path.exists(path) and os.path.getsize(path):
        raise InputError(f"{file} exists, and may hold a run that was paid for. Name another file.")
