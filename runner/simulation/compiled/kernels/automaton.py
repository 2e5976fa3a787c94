"""The tuned path: a lone flat-betting casino seat as an automaton, with one lookup for each card.

The general loops spend most of their time on mispredicted branches, and this has none. Splits,
faults and the end of the shuffled cards are rare, so they send the round back to the loops.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pitboss.runner.simulation import tally
from pitboss.runner.simulation.compiled.kernels.dealing import U
from pitboss.runner.simulation.compiled.kernels.memory import (
    CARD_SLOTS,
    DOUBLE,
    EMPTY,
    FAULT,
    FINISH,
    HIT,
    SPLIT,
    SURRENDER,
    TOTAL,
    WITH_CARD,
    Table,
    inlined,
    kernel,
)
from pitboss.runner.simulation.compiled.kernels.scores import score_by_bet
from pitboss.table.cards import VALUES
from pitboss.table.rules import Rules
from pitboss.table.settlement import NATURAL, SURRENDERED, awaits_dealer, chips_won
from pitboss.table.shapes import SHAPES

# Which card comes next.
FIRST, UPCARD, SECOND, HOLE, HITTING, DOUBLING, DEALERS_SECOND, DEALER_HITTING = range(8)
# The states below ENDINGS end a round, and lead on as START does.
ENDINGS = 128
START, ESCAPE = ENDINGS, ENDINGS + 1


class Automaton(NamedTuple):
    following: Any  # the next state, by [card, state]
    chips: Any  # what each ending wins
    winning_total: Any  # each ending's total, or 0 if it did not win


class _Waiting(NamedTuple):
    card: int = FIRST
    player: int = EMPTY
    dealer: int = EMPTY
    upcard: int = 0
    stake: int = 1


def no_automaton() -> Automaton:
    return Automaton(np.zeros((0, 0), np.uint16), np.zeros(0, np.int64), np.zeros(0, np.uint8))


@lru_cache(maxsize=16)
def automaton_for(player: bytes, dealer: bytes, rules: Rules) -> Automaton:
    """The automaton for these two rows of plays."""
    return _Builder(player, dealer, rules).build()


class _Builder:
    def __init__(self, player: bytes, dealer: bytes, rules: Rules) -> None:
        self._player, self._dealer = (
            np.frombuffer(plays, np.uint8).reshape(len(SHAPES), CARD_SLOTS).T.tolist()
            for plays in (player, dealer)
        )
        self._rules = rules
        self._finish = FINISH[1].tolist()
        self._with_card = WITH_CARD.tolist()
        self._endings: dict[tuple[int, int], int] = {}
        self._states: dict[_Waiting, int] = {}
        self._rows: dict[tuple[int, ...], int] = {}

    def build(self) -> Automaton:
        opening = self._row(_Waiting())
        rows = [*[opening] * (ESCAPE + 1), *self._rows]
        following = np.zeros((CARD_SLOTS, len(rows)), np.uint16)
        following[VALUES] = np.transpose(rows)
        chips, totals = np.transpose(list(self._endings))
        return Automaton(following, chips.astype(np.int64), totals.astype(np.uint8))

    def _number(self, state: _Waiting) -> int:
        """States that lead on alike share a number, since fewer stay in the processor's cache."""
        if state not in self._states:
            row = self._row(state)
            self._states[state] = self._rows.setdefault(row, ESCAPE + 1 + len(self._rows))
        return self._states[state]

    def _row(self, state: _Waiting) -> tuple[int, ...]:
        return tuple(self._after(state, value) for value in VALUES)

    def _after(self, state: _Waiting, value: int) -> int:
        card, player, dealer, upcard, stake = state
        if card in (FIRST, SECOND, HITTING, DOUBLING):
            player = self._with_card[player][value]
        else:
            dealer = self._with_card[dealer][value]
        if card in (FIRST, UPCARD) or (card == SECOND and self._rules.peek):
            return self._number(
                _Waiting(card + 1, player, dealer, value if card == UPCARD else upcard)
            )
        if card == DOUBLING:
            return self._dealers_turn(player, dealer, upcard, 2)
        if card in (DEALERS_SECOND, DEALER_HITTING) or self._finish[dealer] == NATURAL:
            return self._dealers_turn(player, dealer, upcard, stake)
        return self._players_turn(player, dealer, upcard)

    def _players_turn(self, player: int, dealer: int, upcard: int) -> int:
        action = self._player[upcard][player]
        if action in (SPLIT, FAULT):
            return ESCAPE
        if action in (HIT, DOUBLE):
            card = HITTING if action == HIT else DOUBLING
            return self._number(_Waiting(card, player, dealer, upcard))
        return self._dealers_turn(player, dealer, upcard, SURRENDERED if action == SURRENDER else 1)

    def _dealers_turn(self, player: int, dealer: int, upcard: int, stake: int) -> int:
        # One stands for all the hands that finish alike, and for the upcards that are played alike.
        player = self._finish.index(self._finish[player])
        upcard = self._dealer.index(self._dealer[upcard])
        if SHAPES[dealer].cards == 1:
            return self._number(_Waiting(DEALERS_SECOND, player, dealer, upcard, stake))
        action = self._dealer[upcard][dealer]
        if action in (HIT, FAULT) and awaits_dealer(self._finish[player], stake):
            waiting = _Waiting(DEALER_HITTING, player, dealer, upcard, stake)
            return ESCAPE if action == FAULT else self._number(waiting)
        chips = chips_won(self._rules, self._finish[player], stake, self._finish[dealer])
        ending = (chips, int(TOTAL[player]) if chips > 0 else 0)
        return self._endings.setdefault(ending, len(self._endings))


@kernel
def play_by_automaton(t: Table, automaton: Automaton) -> bool:
    """Play as many rounds as it can, and return whether the shoe is over."""
    score_endings(t, automaton, walk(t, automaton.following))
    return bool(t.dealt >= t.cut)


@inlined
def walk(t: Table, following: Any) -> Any:
    """Play whole rounds up to the cut card or an escape, and return how many endings it noted."""
    cards, endings, cut = t.cards, t.endings, t.cut
    state, rounds, round_start = U(START), U(0), t.dealt
    for place in range(t.dealt, t.ready):
        state = U(following[cards[U(place)], state])
        ended = state < ENDINGS
        endings[rounds] = state
        rounds += U(ended)
        round_start = place + 1 if ended else round_start
        if state == ESCAPE or round_start >= cut:
            break
    t.dealt = round_start
    return rounds


@inlined
def score_endings(t: Table, automaton: Automaton, rounds: Any) -> None:
    net = squares = wins = pushes = 0
    for place in range(rounds):
        ending = t.endings[place]
        chips = automaton.chips[ending]
        net += chips
        squares += chips * chips
        wins += chips > 0
        pushes += chips == 0
        t.winning_totals[1, automaton.winning_total[ending]] += 1
    played, bet = np.int64(rounds), t.bet[1]
    outcomes, money = t.outcomes[1], t.money[1, tally.PLAIN]
    outcomes[tally.ROUNDS] += played
    outcomes[tally.WINS] += wins
    outcomes[tally.PUSHES] += pushes
    money[tally.NET] += net * bet
    money[tally.FIRST_NET] += net * bet
    money[tally.BETS] += played * bet
    score_by_bet(t, U(1), played, net, squares)
