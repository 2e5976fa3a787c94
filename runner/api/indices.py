"""`indices`."""

from pitboss.runner.analysis.indices import indices_of
from pitboss.runner.api.counters import (
    check_counter_file,
    limits_note,
    read_counter,
    relabelling_notes,
    save_counter,
)
from pitboss.runner.api.inputs import TableOptions, read_game
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import player_for
from pitboss.runner.checks import whole_number
from pitboss.runner.results.indices import Indices
from pitboss.table.games.casino import Casino
from pitboss.table.rules import Rules

MAX_TOP = 1000


def indices(
    counter: AgentSpec,
    *,
    rules: str | Rules | None = None,
    penetration: float | str | None = None,
    limits: str | tuple[int, int] | None = None,
    top: int | None = None,
    save: FilePath | None = None,
) -> Indices:
    """Derive a count's index plays from the exact odds, and rank them by what they gain.

    The arguments are `pitboss indices`'s options.
    """
    game = read_game(TableOptions(Casino.name, None, rules, penetration, limits), [counter])
    most = None if top is None else whole_number(top, "--top", 0, MAX_TOP)
    check_counter_file(save)
    factory = player_for(counter, game)
    book, notes = read_counter(counter, factory, game.rules)
    notes += filter(None, [limits_note(factory.name, book, game.limits)])
    notes += relabelling_notes(counter, game.rules, save)
    result = indices_of(factory.name, book, game, most, notes)
    save_counter(result.count, game.rules, save)
    return result
