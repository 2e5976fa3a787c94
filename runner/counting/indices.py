"""`indices`: a count's derived plays, with the measures of the count itself."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from pitboss.agents.counting.effects import ACTIONS, Effects, effects_of_removal, hands_met
from pitboss.agents.counting.indices import index_plays, insurance_index
from pitboss.agents.counting.outlook import insurance_effects, outlook
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.counting.plays import row_for
from pitboss.agents.counting.scale import A_DECK
from pitboss.runner.bots.factory import AgentSpec
from pitboss.runner.bots.playbooks import note_limits, read_counter
from pitboss.runner.bots.specs import player_for
from pitboss.runner.caller import with_notes
from pitboss.runner.checks import FilePath, whole_number
from pitboss.runner.counting.reports import IndexPlay, Indices
from pitboss.runner.counting.saving import check_counter_file, save_counter
from pitboss.runner.output.files import writing_files_of
from pitboss.runner.simulation.inputs import one_run, read_game
from pitboss.table.cards import IN_A_DECK, VALUES, value_name
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.odds.hands import Floats, full_shoe
from pitboss.table.rules import Rules
from pitboss.table.spots import Action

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
    check_counter_file(save, counter, game.rules, found=["insure", "plays"])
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


# Playing efficiency is by custom for these decisions and insurance, with 20 cards left of a deck.
_CHOICES = dict.fromkeys((10, 11), Action.DOUBLE) | dict.fromkeys(range(12, 17), Action.STAND)
_CARDS_LEFT = 20
_NORMAL = NormalDist()


def correlation(tags: Sequence[float], effects: Floats) -> float:
    """Over the cards of a deck."""
    (own, shared), (_, theirs) = np.cov(tags, effects, fweights=IN_A_DECK)
    return float(shared / math.sqrt(own * theirs)) if own > 1e-9 else 0.0


def insurance_correlation(tags: Sequence[float]) -> float:
    return correlation(tags, insurance_effects(full_shoe(1))[1])


def playing_efficiency(tags: Sequence[float], rules: Rules, effects: Effects) -> float:
    """The share that the count gets of what knowing every card would gain."""
    swing = (rules.decks * A_DECK - 1) * math.sqrt((A_DECK / _CARDS_LEFT - 1) / (A_DECK - 1))
    counted = perfect = 0.0
    for lead, by_card in _decisions(rules, effects):
        deviation = swing * math.sqrt(np.cov(by_card, fweights=IN_A_DECK, ddof=0))
        counted += _gain(lead, deviation * abs(correlation(tags, by_card)))
        perfect += _gain(lead, deviation)
    return counted / perfect


def _decisions(rules: Rules, effects: Effects) -> Iterator[tuple[float, Floats]]:
    """Each one's lead over hitting and that lead's effects, times how often it comes up."""
    hands, places = hands_met(rules), defaultdict(list)
    for place, spot in enumerate(hands.spots):
        if not spot.soft and _CHOICES.get(spot.total) in spot.legal:
            places[spot.total, spot.upcard].append(place)
    for (total, _), rows in places.items():
        action, hit = map(ACTIONS.index, (_CHOICES[total], Action.HIT))
        lead, by_card = (
            hands.chances[rows] @ (table[rows, action] - table[rows, hit])
            for table in (effects.values, effects.by_card)
        )
        yield float(lead), by_card
    lead, by_card = insurance_effects(full_shoe(rules.decks))
    offered = IN_A_DECK[-1] / A_DECK
    yield float(lead) * offered, by_card * offered


def _gain(lead: float, deviation: float) -> float:
    """From changing one's play whenever a lead that varies normally is on the other side of 0."""
    z = abs(lead) / max(deviation, 1e-12)
    return deviation * (_NORMAL.pdf(z) - z * _NORMAL.cdf(-z))
