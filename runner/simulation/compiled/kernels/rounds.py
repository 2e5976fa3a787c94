"""One round of showdown or duel. Read these beside `table/games/`, whose names they keep."""

from typing import Any

from pitboss.runner.simulation.compiled.kernels.dealing import U, draw, seats
from pitboss.runner.simulation.compiled.kernels.luck import (
    deal_upcard,
    dealers_card,
    own_card,
    start_round,
)
from pitboss.runner.simulation.compiled.kernels.memory import (
    CARD_SLOTS,
    EMPTY,
    FAULT,
    HIT,
    TOTAL,
    WITH_CARD,
    WITH_HIGH_CARD,
    Plays,
    Table,
    inlined,
    kernel,
    seldom,
)
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import OPENING, PLAYING
from pitboss.table.messages import DEALER
from pitboss.table.money import CHIPS
from pitboss.table.settlement import against_dealer
from pitboss.table.shapes import SHAPES

_HANDS = len(SHAPES)


@inlined
def ask(t: Table, plays: Plays, row: Any, hand: Any, upcard: Any) -> Any:
    action = plays[U((row * _HANDS + hand) * CARD_SLOTS + upcard)]
    if seldom(action == FAULT) and not t.out_of_cards:
        t.faulted = True
    return action


@inlined
def play_dealers_hand(t: Table, plays: Plays, row: Any, hand: Any) -> Any:
    while ask(t, plays, row, hand, t.upcard) == HIT:
        hand = dealers_card(t, hand, draw(t), False)
    return hand


@inlined
def settle_one_hand(t: Table, seat: int, hand: Any, chips: int, won: Any) -> None:
    t.hands[seat, 0] = hand
    t.won[seat, 0] = won
    t.unit_net[seat] = chips


@inlined
def duel_round(t: Table, plays: Plays) -> None:
    start_round(t)
    t.hands[1, 0] = own_card(t, 1, OPENING, EMPTY)
    upcard = deal_upcard(t)
    player = own_card(t, 1, OPENING, t.hands[1, 0])
    hole_card = draw(t)
    while ask(t, plays, t.first_row[1], player, upcard) == HIT:
        player = own_card(t, 1, PLAYING, player)
    t.hands[1, 0] = player
    dealer = dealers_card(t, WITH_CARD[EMPTY, upcard], hole_card, True)
    if TOTAL[player] <= BLACKJACK:
        dealer = play_dealers_hand(t, plays, t.first_row[DEALER] + TOTAL[player], dealer)
    net = against_dealer(TOTAL[player], TOTAL[dealer])
    settle_one_hand(t, 1, player, net * CHIPS, net > 0)


@kernel
def showdown_round(t: Table, plays: Plays) -> None:
    for seat in seats(t.players):
        t.hands[seat, 0] = WITH_HIGH_CARD[EMPTY, draw(t)]
    still_in, has_21 = 0, False
    for seat in seats(t.players):
        total = take_high_card(t, seat)
        still_in += total <= BLACKJACK
        has_21 |= total == BLACKJACK
    over = is_over(has_21, still_in, 0)
    while not over:
        over, still_in = play_lap(t, plays, still_in)
    settle_showdown(t)


@inlined
def take_high_card(t: Table, seat: int) -> Any:
    """Returns the new total."""
    hand = t.hands[seat, 0] = WITH_HIGH_CARD[t.hands[seat, 0], draw(t)]
    return TOTAL[hand]


@inlined
def play_lap(t: Table, plays: Plays, still_in: int) -> tuple[bool, int]:
    """Returns whether the round is over, and how many are still in."""
    stuck = 0
    for seat in seats(t.players):
        hand, has_21 = t.hands[seat, 0], False
        if TOTAL[hand] <= BLACKJACK:
            if ask(t, plays, t.first_row[seat], hand, 0) == HIT:
                total = take_high_card(t, seat)
                still_in -= total > BLACKJACK
                has_21 = total == BLACKJACK
            else:
                stuck += 1
            if is_over(has_21, still_in, stuck):
                return True, still_in
    return False, still_in


@inlined
def is_over(has_21: bool, still_in: int, stuck: int) -> bool:
    return has_21 | (still_in <= 1) | (stuck == still_in)


@inlined
def settle_showdown(t: Table) -> None:
    best = winners = 0
    for seat in seats(t.players):
        total = TOTAL[t.hands[seat, 0]]
        if best <= total <= BLACKJACK:
            winners = winners + 1 if total == best else 1
            best = total
    for seat in seats(t.players):
        hand = t.hands[seat, 0]
        on_top = TOTAL[hand] == best
        settle_one_hand(t, seat, hand, CHIPS // winners if on_top else 0, on_top and winners == 1)
