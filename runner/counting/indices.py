"""`indices`: a count's derived plays, with the measures of the count itself."""

from dataclasses import replace

from pitboss.agents.counting.effects import effects_of_removal
from pitboss.agents.counting.indices import index_plays, insurance_index
from pitboss.agents.counting.outlook import outlook
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import row_for
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import note_limits, read_counter
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import with_notes
from pitboss.runner.checks import FilePath, whole_number
from pitboss.runner.counting.efficiency import (
    correlation,
    insurance_correlation,
    playing_efficiency,
)
from pitboss.runner.counting.reports import IndexPlay, Indices
from pitboss.runner.counting.saving import check_counter_file, save_counter
from pitboss.runner.output.files import writing_files_of
from pitboss.runner.simulation.inputs import one_run, read_game
from pitboss.table.cards import VALUES, value_name
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.rules import Rules

MAX_TOP = 1000


@one_run()
def indices(
    counter: AgentSpec,
    *,
    rules: str | Rules | None = None,
    limits: str | tuple[int, int] | None = None,
    penetration: float | str | None = None,
    top: int | None = None,
    save: FilePath | None = None,
) -> Indices:
    """Derive a count's index plays from the exact odds, and rank them by what they gain.

    The arguments are `pitboss indices`'s options.
    """
    game = read_game(
        Casino, rules=rules, penetration=penetration, limits=limits, counters=[counter]
    )
    most = None if top is None else whole_number(top, "--top", 0, MAX_TOP)
    check_counter_file(save)
    factory = player_for(counter, game)
    book = read_counter(factory, game.rules)
    note_limits(factory.name, book, game.limits)
    result = _indices_of(factory.name, book, game, most)
    with writing_files_of(result):
        save_counter(result.count, counter, game.rules, save)
    return with_notes(result)


def _indices_of(name: str, book: Playbook, game: GameConfig, top: int | None) -> Indices:
    effects, scale = effects_of_removal(game.rules), book.scale
    view = outlook(book.within(game.limits), game.penetration, effects)
    insure, insurance_gain = insurance_index(view)
    plays = index_plays(view, game.rules)
    with_aces = correlation(scale.betting_tags, effects.on_the_round) if scale.ace_side else None
    return Indices(
        agent=name,
        rules=game.rules,
        penetration=game.penetration,
        effects_of_removal=dict(
            zip(map(value_name, VALUES), effects.on_the_round.tolist(), strict=True)
        ),
        betting_correlation=correlation(scale.tags, effects.on_the_round),
        betting_correlation_with_aces=with_aces,
        playing_efficiency=playing_efficiency(scale.tags, game.rules, effects),
        insurance_correlation=insurance_correlation(scale.tags),
        insure=insure,
        insurance_gain=insurance_gain,
        whole_gain=sum(gain for _, gain in plays),
        plays=[
            IndexPlay(str(row_for(play)), play.upcard, play.action, play.index, play.below, gain)
            for play, gain in plays[:top]
        ],
        count=replace(book, insure=insure, plays=tuple(p for p, _ in plays[:top])).as_count(),
        notes=[],
    )
