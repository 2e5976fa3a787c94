"""One round of casino. Read this beside `table/games/casino.py`, whose names it keeps."""

from typing import Any

import numpy as np

from pitboss.agents.counting.plays import WIDEST_COUNT
from pitboss.runner.simulation.compiled.kernels.dealing import U, count_of, draw, seats
from pitboss.runner.simulation.compiled.kernels.luck import (
    deal_upcard,
    dealers_card,
    finish_of_hand,
    note_peek,
    own_card,
    start_round,
)
from pitboss.runner.simulation.compiled.kernels.memory import (
    ACES_MAY_RESPLIT,
    BY_COUNT,
    DOUBLE,
    EMPTY,
    FINISH,
    HIT,
    MAY_RESPLIT,
    PAIR,
    SPLIT,
    SURRENDER,
    UNSPLIT,
    WITH_CARD,
    Plays,
    Table,
    inlined,
    kernel,
    pasted,
    seldom,
)
from pitboss.runner.simulation.compiled.kernels.rounds import ask, play_dealers_hand
from pitboss.table.cards import ACE
from pitboss.table.hands import BLACKJACK
from pitboss.table.luck import DOUBLED, OPENING, PLAYING, SPLIT_ACE, SPLIT_HAND
from pitboss.table.messages import DEALER
from pitboss.table.settlement import SURRENDERED, awaits_dealer, insurance_won

FIRST_SEAT: Any = U(1)  # unsigned like every seat, or `count_of` would be compiled twice


@inlined
def casino_round(t: Table, plays: Plays) -> None:
    t.discards = t.dealt
    start_round(t)
    take_bets(t)
    deal_to_each_box(t)
    upcard = deal_upcard(t)
    deal_to_each_box(t)
    hole_card = draw(t) if t.peek else np.uint8(0)
    offer_insurance(t, upcard)
    awaited = False
    if not (t.peek and makes_natural(t, hole_card)):
        for seat in seats(t.players):
            awaited |= play_box(t, plays, seat, upcard)
    if not t.peek:
        hole_card = draw(t)
        makes_natural(t, hole_card)
    dealer = dealers_card(t, WITH_CARD[EMPTY, upcard], hole_card, True)
    if awaited:
        dealer = play_dealers_hand(t, plays, t.first_row[DEALER], dealer)
    for seat in seats(t.players):
        settle(t, seat, FINISH[1, dealer])
    if seldom((t.more_hands | t.may_leave) != 0):
        join_hands_and_leave(t)


@kernel
def join_hands_and_leave(t: Table) -> None:
    """As `SeatScore.with_hands` and `LeavingCroupier` do."""
    for seat in range(2, 2 + t.more_hands):
        t.unit_net[1] += t.unit_net[seat]
        t.luck[1] += t.luck[seat]
    if t.may_leave and count_of(t, FIRST_SEAT, True) <= t.leave_at:
        t.ran_dry = True  # which ends the shoe


@inlined
def take_bets(t: Table) -> None:
    for seat in seats(t.players):
        if t.counts[seat]:
            t.bet_count[seat] = count_of(t, seat, True)
            t.bet[seat] = t.ramp[seat, U(t.bet_count[seat] + WIDEST_COUNT)]
        t.hands[seat, 0] = EMPTY
        t.hand_count[seat] = t.stakes[seat, 0] = 1


@inlined
def deal_to_each_box(t: Table) -> None:
    for seat in seats(t.players):
        t.hands[seat, 0] = own_card(t, seat, OPENING, t.hands[seat, 0])


@inlined
def offer_insurance(t: Table, upcard: Any) -> None:
    for seat in seats(t.players):
        may_insure = t.counts[seat] and upcard == ACE
        t.insured[seat] = may_insure and count_of(t, seat, False) >= t.insure_at[seat]


@inlined
def makes_natural(t: Table, card: Any) -> Any:
    is_natural = t.upcard + card == BLACKJACK
    if seldom(t.luck_is_counted) and t.upcard >= 10:
        note_peek(t, is_natural)
    return is_natural


@pasted
def play_box(t: Table, plays: Plays, seat: int, upcard: Any) -> Any:
    """Returns whether a hand awaits the dealer. All of a box's split hands start alike."""
    split_card = PAIR[t.hands[seat, 0]]
    awaits = False
    place = 0
    while place < t.hand_count[seat]:
        hand = split_hand(t, seat, split_card) if place else t.hands[seat, 0]
        hand, stake = play_wager(t, plays, seat, hand, split_card, upcard)
        t.hands[seat, place], t.stakes[seat, place] = hand, stake
        awaits |= awaits_dealer(FINISH[U(t.hand_count[seat] == 1), U(hand)], stake)
        place += 1
    return awaits


@inlined
def play_wager(
    t: Table, plays: Plays, seat: int, hand: Any, split_card: Any, upcard: Any
) -> tuple[Any, int]:
    while True:
        row = situation(t, seat, split_card)
        action = ask(t, plays, t.first_row[seat] + row, hand, upcard)
        if action == BY_COUNT:
            row += t.first_row_at[seat, U(count_of(t, seat, False) + WIDEST_COUNT)]
            action = ask(t, plays, row, hand, upcard)
        if action == HIT:
            hand = own_card(t, seat, PLAYING, hand)
        elif action == DOUBLE:
            return own_card(t, seat, DOUBLED, hand), 2
        elif action == SPLIT:
            t.hand_count[seat] += 1
            hand = split_hand(t, seat, split_card)
        else:
            return hand, SURRENDERED if action == SURRENDER else 1


@kernel
def split_hand(t: Table, seat: int, card: Any) -> Any:
    return own_card(t, seat, SPLIT_ACE if card == ACE else SPLIT_HAND, WITH_CARD[EMPTY, card])


@inlined
def situation(t: Table, seat: int, split_card: Any) -> Any:
    splits = t.hand_count[seat] - 1
    if not splits:
        return UNSPLIT
    return (ACES_MAY_RESPLIT if split_card == ACE else MAY_RESPLIT) + (splits == t.most_splits)


@inlined
def settle(t: Table, seat: int, dealer: Any) -> None:
    chips = t.insured[seat] * insurance_won(dealer)
    for place in range(t.hand_count[seat]):
        finish = U(finish_of_hand(t, seat, place))
        won = t.payouts[U(place == 0), U(t.stakes[seat, place]), finish, dealer]
        t.won[seat, place] = won > 0
        chips += won
    t.unit_net[seat] = chips
