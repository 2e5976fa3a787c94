"""`--system`, for `grade` and the coach."""

from pitboss.runner.analysis.grading.system import CountingSystem
from pitboss.runner.api.counters import limits_note, read_counter
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.specs import player_for
from pitboss.runner.checks import refuse
from pitboss.table.games.game import GameConfig


def read_system(
    spec: AgentSpec | None, game: GameConfig
) -> tuple[CountingSystem | None, list[str]]:
    """The counter to grade one seat by, if there is one, and any notes for the user."""
    if spec is None:
        return None, []
    if not game.has_bets:
        refuse(f"to {game.name}: a counter plays casino", system=spec)
    factory = player_for(spec, game)
    book, notes = read_counter(spec, factory, game.rules)
    notes += filter(None, [limits_note(factory.name, book, game.limits)])
    return CountingSystem(factory.name, book.within(game.limits)), notes
