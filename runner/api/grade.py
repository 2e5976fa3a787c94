"""`grade`."""

import os
from dataclasses import replace

from pitboss.runner.api.grade_live import GradeOptions, LiveGrading
from pitboss.runner.api.grade_saved import grade_saved
from pitboss.runner.api.inputs import TableOptions
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import is_python
from pitboss.runner.checks import refuse
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.grade import Grade
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.rules import Rules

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
