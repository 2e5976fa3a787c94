"""The shoe and the count, card for card as in `table/shoe.py` and the counter."""

from typing import Any

import numpy as np

from pitboss.agents.counting.plays import WIDEST_COUNT
from pitboss.agents.counting.scale import A_DECK, count_from
from pitboss.runner.simulation.compiled.kernels.memory import (
    CARD_SLOTS,
    Table,
    inlined,
    kernel,
    seldom,
)
from pitboss.table.cards import ACE, DECK
from pitboss.table.shoe import FIRST_MIXER, GAMMA, SECOND_MIXER

# Mixing signed and unsigned words would make floats, so every operand is cast.
U = np.uint64
_GAMMA, _FIRST_MIXER, _SECOND_MIXER = U(GAMMA), U(FIRST_MIXER), U(SECOND_MIXER)
_SHUFFLE_AHEAD = 8
_IN_A_DECK = np.bincount([card.value for card in DECK], minlength=CARD_SLOTS)


@inlined
def seats(players: int) -> range:
    """They are unsigned, which spares each use as an index the check for a negative one."""
    return range(U(1), U(players + 1))


@inlined
def word(key: Any, index: Any) -> Any:
    z = U(key) + U(index) * _GAMMA
    z = (z ^ (z >> U(30))) * _FIRST_MIXER
    z = (z ^ (z >> U(27))) * _SECOND_MIXER
    return z ^ (z >> U(31))


@inlined
def swap_in(cards: Any, place: Any, size: Any, bits: Any) -> None:
    pick = place + (bits * (size - place) >> U(32))
    cards[place], cards[pick] = cards[pick], cards[place]


@kernel
def shuffle_up_to(t: Table, wanted: int) -> None:
    cards, key, size = t.cards, t.key, U(t.size)
    end = (min(wanted, t.size) + 1) // 2
    for pair in range(t.ready // 2, end):
        bits = word(key, pair + 1)
        swap_in(cards, U(2 * pair), size, bits & U(0xFFFFFFFF))
        swap_in(cards, U(2 * pair + 1), size, bits >> U(32))
    t.ready = min(2 * end, t.size)


@inlined
def begin_dealing(t: Table, key: Any, size: int) -> None:
    t.key = key
    t.size = t.unseen = size
    t.ready = t.dealt = t.discards = 0
    if t.watches_cards:
        for value in range(len(t.left)):
            t.left[value] = size // A_DECK * _IN_A_DECK[value]
        for seat in seats(t.players):
            t.final_halves[seat] = t.start[seat] + halves_unseen(t, seat)


@kernel
def start_shoe(t: Table, key: Any) -> None:
    for place in range(len(t.cards)):
        t.cards[place] = t.fresh_cards[place]
    t.ran_dry = t.out_of_cards = False
    begin_dealing(t, key, t.full_size)
    shuffle_up_to(t, t.cut + _SHUFFLE_AHEAD)


@kernel
def replenish(t: Table) -> bool:
    """Make another card ready, from the discards if need be. Only casino keeps discards."""
    if t.dealt == t.size:
        t.ran_dry, t.luck_is_counted = True, False
        if not t.discards:
            t.out_of_cards = True
            return False
        begin_dealing(t, word(t.key, 0), t.discards)
    shuffle_up_to(t, t.dealt + _SHUFFLE_AHEAD)
    return True


@inlined
def draw(t: Table) -> Any:
    """The next card's value. With none left, tens bring the abandoned round to a quick end."""
    if seldom(t.dealt == t.ready) and not replenish(t):
        return np.uint8(10)
    t.dealt += 1
    return t.cards[U(t.dealt - 1)]


@inlined
def show(t: Table, card: Any) -> Any:
    if t.watches_cards:
        t.unseen -= 1
        t.left[card] -= 1
    return card


@inlined
def deal(t: Table) -> Any:
    return show(t, draw(t))


@inlined
def halves_unseen(t: Table, seat: int) -> int:
    halves = 0
    for value in range(2, ACE + 1):
        halves += t.left[value] * t.half_tags[seat, value]
    return halves


@kernel
def count_of(t: Table, seat: int, is_for_bet: bool) -> Any:
    """This is slow, and most rounds need it only for the bet."""
    halves = t.final_halves[seat] - halves_unseen(t, seat)
    side = t.ace_side[seat] * is_for_bet
    count = count_from(halves, t.unseen, t.step[seat], t.rounding[seat], side, t.left[ACE])
    return max(-WIDEST_COUNT, min(count, WIDEST_COUNT))
