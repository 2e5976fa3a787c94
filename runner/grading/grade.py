"""`grade`."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace

from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.bots.factory import AgentSpec, text_of
from pitboss.runner.bots.specs import is_python
from pitboss.runner.caller import caller, error_of, on_early_end, with_notes, with_partial
from pitboss.runner.checks import FilePath, count_of, refuse
from pitboss.runner.grading.appraiser import facing, judge_for_grades
from pitboss.runner.grading.budget import Budget, BudgetedPlay
from pitboss.runner.grading.grade_saved import grade_saved
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Grade
from pitboss.runner.grading.saved_lines import saved_record
from pitboss.runner.grading.system import read_system
from pitboss.runner.judges import refuse_unknown_odds
from pitboss.runner.output.files import Output, WriteError
from pitboss.runner.simulation.agent_engine import MAX_LIVE
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    agent_list,
    lineup_around,
    one_run,
    read_game,
    read_seat,
    read_seed,
    read_table,
    refuse_for_many_tables,
)
from pitboss.runner.simulation.table_config import TableConfig
from pitboss.table.context import leave_note
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.messages import Message
from pitboss.table.rules import Rules

DEFAULT_DECISIONS = 1_000
_SAVED_GAME = Output("--save", "saved game", (".jsonl",))


@one_run()
def grade(
    game: FilePath,
    *,
    agent: AgentSpec | None = None,
    against: Sequence[AgentSpec] | AgentSpec = (),
    seat: int | None = None,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    penetration: float | str | None = None,
    decisions: int | None = None,
    rounds: int | None = None,
    concurrency: int | None = None,
    backend: str | None = None,
    counting: bool = False,
    system: AgentSpec | None = None,
    save: FilePath | None = None,
) -> Grade:
    """Price each decision of a bot in a built-in game, or of a seat in the saved game at that path.

    The arguments are `pitboss grade`'s options. If the bot fails, the `AgentError` has the grade
    so far as `partial`.
    """
    counting, others = counting or system is not None, agent_list(against)
    keeps_all = not caller().is_command_line  # which never shows more than the costliest
    if path := _saved_game_named(game):
        because = "to a saved game"
        refuse(because, agent=agent, players=players, rules=rules, limits=limits, seed=seed)
        refuse(because, penetration=penetration, decisions=decisions, rounds=rounds, save=save)
        refuse(because, timeout=timeout, concurrency=concurrency, backend=backend)
        return with_notes(grade_saved(path, counting, seat, others, dealer, system, keeps_all))
    seed = read_seed(seed)
    played = read_game(
        game, players=players, rules=rules, penetration=penetration, limits=limits, dealer=dealer,
        seats_needed=len(others) + 1, counters=[agent, system], seed=seed,
    )  # fmt: skip
    refuse_unknown_odds(played, "Grading")
    if played.has_dealer:
        refuse(f"when grade deals {played.name}: the bot has seat 1", seat=seat)
        refuse(f"to {played.name}, where no rival changes a cost", against=others or None)
    if not counting:
        refuse("without --counting, where every round has a fresh shoe", penetration=penetration)
    budget = _read_budget(decisions, rounds)
    tables = count_of(concurrency, "--concurrency", MAX_LIVE) or 1
    if save is not None:
        _check_save(save)
    seat = read_seat(seat, played)
    lineup = lineup_around(agent, seat, others, played.players)
    config = read_table(played, seed, [lineup], dealer=dealer, timeout=timeout, backend=backend)
    config = replace(config, seat=seat, one_round_a_shoe=not counting)
    if config.people:
        raise InputError(
            f"To grade a person, use: pitboss play {played.name} --agent human --coach"
        )
    if tables > 1:
        refuse_for_many_tables(config)
    counter = read_system(system, played)
    judge = facing(judge_for_grades(played, config.dealer, counting), seat, config.lineups[0])
    book = Gradebook(judge, config.dealer, seat, counting, counter, keeps_all)
    return _LiveGrading(config, book, budget, tables, save).play()


def _saved_game_named(game: object) -> str | None:
    """Its path, unless a game is to be dealt."""
    path = text_of(game)
    if not path or path in GAMES or (is_python(path) and not path.lower().endswith(".jsonl")):
        return None
    if not os.path.splitext(path)[1] and not os.path.exists(path):
        allowed = "showdown, duel, casino or a saved game's FILE.jsonl"
        raise InputError(f"grade takes {allowed}, not {game!r}.")
    return path


class _LiveGrading:
    def __init__(
        self,
        config: TableConfig,
        book: Gradebook,
        budget: Budget,
        tables: int,
        save: FilePath | None,
    ) -> None:
        self._config, self._book, self._budget, self._save = config, book, budget, save
        self._run = BudgetedPlay(config, budget, tables, self._take_round)
        self._bot = config.lineups[0][config.seat]

    def play(self) -> Grade:
        if issubclass(self._bot.kind, CardCounter) and not self._book.counting:
            leave_note("Every round had a fresh shoe. To grade a counter, add --counting.")
        with on_early_end(self._with_grade_so_far):
            run_to_end(self._run.supervisor, self._run.play, self._config.backend)
        return self._grade(None)

    def _take_round(self, messages: list[Message]) -> None:
        if self._save is not None:  # at once, so that even a killed run leaves what was paid for
            lines = "".join(f"{json.dumps(saved_record(self._config, 1, m))}\n" for m in messages)
            try:
                _SAVED_GAME.append(self._save, lines.encode())
            except WriteError as error:  # pay for no more, but grade what there is
                self._save = None
                self._run.supervisor.stop(error)
        book = self._book
        for message in messages:
            book.follow(message)
        if progress := caller().progress:
            spent = book.costs.rounds if self._budget.in_rounds else book.decisions
            progress(book.costs.rounds, min(1.0, spent / self._budget.size))

    def _grade(self, ending: BaseException | None) -> Grade:
        book, name, seed = self._book, self._bot.name, self._config.seed
        return with_notes(
            book.grade(name, seed, ending is None, not book.counting, error_of(ending))
        )

    def _with_grade_so_far(self, ending: BaseException) -> BaseException:
        self._run.hand_on_the_rest()
        return with_partial(ending, self._grade(ending))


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
