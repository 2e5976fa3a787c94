"""`grade`."""

import os
from typing import Any

from pitboss.runner.api.grade_live import LiveGrading
from pitboss.runner.api.grade_saved import grade_saved
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.checks import refuse
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.grade import Grade
from pitboss.table.errors import InputError
from pitboss.table.games import GAMES
from pitboss.table.rules import Rules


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
    penetration: float | None = None,
    limits: str | tuple[int, int] | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    backend: str | None = None,
) -> Grade:
    """Price each decision of a bot in duel or casino, or of a seat in the saved game at that path.

    The arguments are `pitboss grade`'s options. If the bot fails, the `AgentError` has the grade
    so far as `partial`.
    """
    return work_out(Hooks(), **locals())


def work_out(
    hooks: Hooks,
    game: FilePath,
    counting: bool,
    seat: object,
    dealer: AgentSpec | None,
    **dealing: Any,
) -> Grade:
    if isinstance(game, str) and game in GAMES:
        refuse("when grade deals: the bot has seat 1", seat=seat)
        return LiveGrading(game, counting, dealer=dealer, **dealing).play(hooks)
    path = os.fspath(game) if isinstance(game, str | os.PathLike) else ""
    if not os.path.splitext(path)[1] and not os.path.exists(path):
        raise InputError(f"grade takes duel, casino or a saved game's FILE.jsonl, not {game!r}.")
    refuse("to a saved game", **dealing)
    return grade_saved(path, counting, seat, dealer, hooks)
