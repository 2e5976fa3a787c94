"""The exact odds of duel's first round."""

from collections import defaultdict

from pitboss.table.cards import VALUES
from pitboss.table.games.duel import Duel
from pitboss.table.odds.dealer import DealerOdds
from pitboss.table.odds.hands import all_hands, counts_of, full_shoe
from pitboss.table.odds.paths import Ways, chances_of, follow, grow, spot_of
from pitboss.table.spots import Action, Strategy


def duel_odds(player: Strategy, dealer: Strategy) -> tuple[float, dict[int, float]]:
    """The chance of a push, and of a win with each total."""
    hands = all_hands()
    deck = full_shoe(Duel.decks)
    push = 0.0
    wins: dict[int, float] = defaultdict(float)
    for upcard, upcard_chance in zip(VALUES, deck / deck.sum(), strict=True):
        shoe = deck - counts_of([upcard])
        for total, stops in _stands_by_total(player, upcard).items():
            stood = list(stops)
            chances = upcard_chance * chances_of(stops, counts_of([]), shoe.reshape(1, -1))[0]
            beat, tie = DealerOdds(dealer, upcard, total).beat_and_tie(
                hands.total_array[stood], shoe - hands.counts[stood]
            )
            push += float(chances @ tie)
            wins[total] += float(chances @ (1 - beat - tie))
    # A win is what the other outcomes leave, so a total that cannot win is left with rounding.
    totals = {total: wins[total] for total in sorted(wins, reverse=True) if wins[total] > 1e-14}
    return push, totals


def _stands_by_total(player: Strategy, upcard: int) -> dict[int, Ways]:
    hands = all_hands()
    stops = follow(grow(grow({hands.number([]): 1})), lambda hand: player(spot_of(hand, upcard)))
    by_total: dict[int, Ways] = defaultdict(dict)
    for hand, ways in stops[Action.STAND].items():
        by_total[hands.totals[hand]][hand] = ways
    return by_total
