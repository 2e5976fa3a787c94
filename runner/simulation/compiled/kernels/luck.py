"""Deals a card and measures its luck, grain for grain as `table/luck.py` does."""

from typing import Any

import numpy as np

from pitboss.runner.simulation.compiled.kernels.dealing import U, draw, seats, show
from pitboss.runner.simulation.compiled.kernels.memory import (
    EMPTY,
    FINISH,
    TOTAL,
    WITH_CARD,
    Table,
    inlined,
    kernel,
    seldom,
)
from pitboss.table import luck
from pitboss.table.cards import ACE
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import GRAINS, GRAINS_A_CHIP, luck_of_peek, mean_worth
from pitboss.table.settlement import NATURAL, insurance_won


@inlined
def start_round(t: Table) -> None:
    if seldom(t.measures_luck):
        t.upcard = t.barred = 0
        t.luck_is_counted = True
        for seat in seats(t.scored):
            t.luck[seat] = 0


@inlined
def own_card(t: Table, seat: int, stage: int, hand: Any) -> Any:
    card = draw(t)
    if t.watches_cards:
        if seldom(t.luck_is_counted) and seat <= t.scored:
            t.luck[seat] += luck_of_card(t, stage, t.upcard, U(hand), card, False)
        show(t, card)
    return WITH_CARD[U(hand), card]


@inlined
def deal_upcard(t: Table) -> Any:
    card = draw(t)
    if seldom(t.luck_is_counted):
        note_upcard(t, card)
    t.upcard = card
    return show(t, card)


@inlined
def dealers_card(t: Table, dealer: Any, card: Any, is_second: bool) -> Any:
    if t.watches_cards:
        if seldom(t.luck_is_counted):
            note_dealers_card(t, U(dealer), card, is_second)
        show(t, card)
    return WITH_CARD[U(dealer), card]


@kernel
def note_upcard(t: Table, card: Any) -> None:
    for seat in seats(t.scored):
        first_card = np.int64(TOTAL[t.hands[seat, 0]])
        t.luck[seat] += luck_of_card(t, luck.UPCARD, first_card, U(EMPTY), card, False)


@kernel
def note_dealers_card(t: Table, dealer: Any, card: Any, is_second: bool) -> None:
    for seat in seats(t.scored):
        for place in range(t.hand_count[seat]):
            finish = finish_of_hand(t, seat, place)
            if finish <= BLACKJACK:
                grains = luck_of_card(t, luck.STANDING + finish, t.upcard, dealer, card, is_second)
                t.luck[seat] += t.stakes[seat, place] * grains
    t.barred = 0


@kernel
def note_peek(t: Table, is_natural: bool) -> None:
    t.barred, t.luck_is_counted = BLACKJACK - t.upcard, not is_natural
    for seat in seats(t.scored):
        chips = t.insured[seat] * (insurance_won(NATURAL) - insurance_won(BLACKJACK))
        otherwise = 0
        for place in range(t.hand_count[seat]):
            finish, stake = finish_of_hand(t, seat, place), t.stakes[seat, place]
            chips += t.payouts[int(place == 0), stake, finish, NATURAL]
            standing = t.worth[luck.STANDING + finish, t.upcard, WITH_CARD[EMPTY, t.upcard]]
            otherwise += stake * standing if stake else -GRAINS // 2
        if t.peek:
            otherwise = t.worth[luck.PLAYING, t.upcard, t.hands[seat, 0]]
        swing = chips * GRAINS_A_CHIP - otherwise
        t.luck[seat] += luck_of_peek(swing, is_natural, t.left[t.barred], t.unseen)


@inlined
def finish_of_hand(t: Table, seat: int, place: int) -> int:
    return int(FINISH[U(t.has_naturals & (t.hand_count[seat] == 1)), t.hands[seat, place]])


@kernel
def luck_of_card(t: Table, stage: int, upcard: Any, hand: Any, card: Any, is_hole: bool) -> int:
    worth, after = t.worth[U(stage), U(upcard)], WITH_CARD[U(hand)]
    total = 0
    for value in range(2, ACE + 1):
        total += t.left[value] * worth[after[value]]
    makers = t.left[U(t.barred)]  # no card has the value 0
    mean = mean_worth(
        total, makers * worth[after[U(t.barred)]], t.unseen, t.unseen - makers, is_hole
    )
    return int(worth[after[card]] - mean)
