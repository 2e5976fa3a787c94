"""`grade`, of a bot that it deals to or of a saved game."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace

from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.human import Human
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import BUILT_INS, dealer_for, is_python
from pitboss.runner.caller import Hooks, with_partial
from pitboss.runner.checks import count_of, refuse, whole_number
from pitboss.runner.grading.appraiser import judge_for_grades
from pitboss.runner.grading.budget import Budget, BudgetedPlay
from pitboss.runner.grading.gradebook import Gradebook
from pitboss.runner.grading.reports import Grade
from pitboss.runner.grading.saved_game import Header, SavedGame, read_header
from pitboss.runner.grading.saved_lines import SavedLines, open_lines, saved_record
from pitboss.runner.grading.system import read_system
from pitboss.runner.judges import judges_name
from pitboss.runner.output.files import Output
from pitboss.runner.simulation.agent_engine import MAX_LIVE
from pitboss.runner.simulation.event_loop import run_to_end
from pitboss.runner.simulation.inputs import (
    MAX_ROUNDS,
    Rivalry,
    TableOptions,
    agent_list,
    limits_notes,
    read_game,
    read_table,
    refuse_instances,
)
from pitboss.table.errors import InputError
from pitboss.table.failures import RunError
from pitboss.table.games import GAMES
from pitboss.table.messages import DEALER, Answer, Message, RoundEnded, Turn
from pitboss.table.rules import Rules
from pitboss.table.spots import Strategy

_FOR_DEALING = (
    "agent decisions rounds save concurrency players rules penetration limits seed timeout backend"
)


def grade(
    game: FilePath,
    *,
    agent: AgentSpec | None = None,
    decisions: int | None = None,
    rounds: int | None = None,
    counting: bool = False,
    save: FilePath | None = None,
    concurrency: int | None = None,
    seat: int | None = None,
    players: int | None = None,
    dealer: AgentSpec | None = None,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    limits: str | tuple[int, int] | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    backend: str | None = None,
    system: AgentSpec | None = None,
) -> Grade:
    """Price each decision of a bot in a built-in game, or of a seat in the saved game at that path.

    The arguments are `pitboss grade`'s options. If the bot fails, the `AgentError` has the grade
    so far as `partial`.
    """
    seating = TableOptions(
        game,
        players,
        rules,
        penetration,
        limits,
        agent,
        dealer,
        seed,
        timeout,
        backend,
        system=system,
    )
    return work_out(
        seating, GradeOptions(decisions, rounds, counting, save, concurrency, seat), Hooks()
    )


def work_out(seating: TableOptions, given: GradeOptions, hooks: Hooks) -> Grade:
    game = seating.game
    given = replace(given, counting=given.counting or seating.system is not None)
    path = os.fspath(game) if isinstance(game, str | os.PathLike) else ""
    if not path or path in GAMES or (is_python(path) and not path.lower().endswith(".jsonl")):
        return LiveGrading(seating, given).play(hooks)
    if not os.path.splitext(path)[1] and not os.path.exists(path):
        allowed = "showdown, duel, casino or a saved game's FILE.jsonl"
        raise InputError(f"grade takes {allowed}, not {game!r}.")
    options = vars(given) | vars(seating) | {"agent": seating.agents or None}
    refuse("to a saved game", **{name: options[name] for name in _FOR_DEALING.split()})
    return grade_saved(path, given.counting, given.seat, seating.dealer, seating.system, hooks)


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


def grade_saved(
    path: str,
    counting: bool,
    seat: object,
    dealer: AgentSpec | None,
    system: AgentSpec | None,
    hooks: Hooks,
) -> Grade:
    with open_lines(path) as lines:
        header = read_header(lines)
        players = header.game.players
        place = whole_number(1 if seat is None else seat, "--seat", 1, players, " in this game")
        house = dealer_for(_named_dealer(header, path) if dealer is None else dealer, header.game)
        counter, notes = read_system(system, replace(header.game, limits=header.limits))
        judge = judge_for_grades(header.game, house, counting, hooks.give_up)
        book = Gradebook(judge, house, place, counting, counter)
        is_named = dealer is None and header.dealer is not None
        check = _DealerCheck(judge.dealer, house.name if house else "", lines, is_named)

        def observe(message: Message, line: int) -> None:
            check.follow(message, line)
            book.follow(message)
            if hooks.progress and isinstance(message, RoundEnded):
                hooks.progress(book.costs.rounds, lines.share_read)

        complete = SavedGame(lines, header.game, observe).play()
    notes += [] if complete else [f"{path} is cut short. It is graded as far as it goes."]
    if players > 1 and seat is None:
        notes.append(f"This is seat 1 of {players}. --seat chooses another.")
    agent = header.agents[place - 1] if header.agents else None
    return book.grade(agent, header.seed, complete, notes + check.notes, fresh=False)


def _named_dealer(header: Header, path: str) -> str | None:
    """Reading a file must never run the code that it names."""
    if header.dealer is None or _is_built_in(header.dealer):
        return header.dealer
    raise InputError(
        f"The dealer in {path} was {header.dealer!r}. A saved game is not trusted to name code, "
        "so give that dealer yourself, with --dealer."
    )


def _is_built_in(spec: str) -> bool:
    name, colon, total = spec.partition(":")
    return name == "stand-on" and total.strip().isdigit() if colon else name in BUILT_INS


class _DealerCheck:
    """Notices a dealer who plays unlike the one that the values assume."""

    def __init__(self, dealer: Strategy, name: str, lines: SavedLines, is_named: bool) -> None:
        self.notes: list[str] = []
        self._dealer, self._name, self._lines, self._is_named = dealer, name, lines, is_named
        self._turn: Turn | None = None

    def follow(self, message: Message, line: int) -> None:
        turn, self._turn = self._turn, message if isinstance(message, Turn) else None
        if self.notes or not (turn and isinstance(message, Answer) and message.seat == DEALER):
            return
        if message.value != self._dealer(turn.spot):
            name = self._name
            cause = f"the dealer {message.value}s on {turn.hand.total}, which {name} would not."
            if self._is_named:
                raise self._lines.refuse(line, cause)
            self.notes.append(
                f"On line {line} {cause} These costs are against {name}, so they are wrong for "
                "this game. Name its dealer with --dealer."
            )
