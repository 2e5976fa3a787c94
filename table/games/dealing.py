"""Deals a `Game`: does what its `play` asks for, and settles what it returns."""

import weakref
from fractions import Fraction
from functools import cache, lru_cache
from types import MappingProxyType
from typing import Any, cast

from pitboss.table.cards import DECK, Card
from pitboss.table.choices import NO_INFO
from pitboss.table.games.croupier import (
    CARDS_SHOWN,
    Announce,
    Croupier,
    action_taken,
    card_hidden,
    card_turned_over,
    outcome_of,
    went_bust,
)
from pitboss.table.games.game import Game, GameConfig, Steps
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import DEALER, Message, Outcome, RoundEnded, new_result, new_round_ended
from pitboss.table.money import CHIPS, to_units
from pitboss.table.questions import Turn, new_turn
from pitboss.table.shoe import Shoe
from pitboss.table.spots import HIT, HIT_OR_STAND, STAND, Action, Rivals, rivals_among


class GameCroupier(Croupier):
    """Only `hands` has the cards that are face down, and only its own seat is asked with one."""

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self._has_dealer, self._aces_drop = config.has_dealer, config.kind.aces_drop
        seats = [DEALER, *self.seats] if self._has_dealer else self.seats
        self._has_stakes, self._target = config.has_stakes, config.scoring.target
        self._no_cards = dict.fromkeys(seats, config.scoring.hand())
        self.hands = self._no_cards.copy()
        self._first_cards = _one_card_hands(self._aces_drop)
        self._lone_player = 1 if config.players == 1 else None
        self._face_down: dict[int, list[Card]] = {}
        self._faces: dict[int, Hand] = {}  # what shows of each hand that has such cards
        self._busts_to_tell: set[int] = set()  # the seats that may be newly bust, or no longer
        self._busts_told: set[int] = set()
        self._hitters: set[int] = set()  # in this lap
        self._last_asked = 0
        self._game: Game | None = None

    def start_shoe(self, shoe: Shoe) -> None:
        super().start_shoe(shoe)
        for unfinished in (self._face_down, self._faces, self._busts_to_tell):
            unfinished.clear()  # which only a round that was cut short leaves

    def play(self) -> Steps[Any]:
        self.hands.update(self._no_cards)
        self._hitters.clear()
        self._busts_told.clear()
        self.upcard = None
        return (self._game or self._new_game()).play()

    def deal(self, seat: int, face_down: bool = False) -> None:
        card, before = self.shoe.draw(), self.hands[seat]
        if before is NO_CARDS:
            self.hands[seat] = self._first_cards[card.code]
        else:
            hand = self.hands[seat] = before.with_card(card, self._aces_drop)
            if hand.total > self._target:
                self._busts_to_tell.add(seat)
        if face_down:
            self._faces.setdefault(seat, before)
            self._face_down.setdefault(seat, []).append(card)
            self.announce(card_hidden(seat))
            return
        if seat in self._faces:
            self._faces[seat] = self._faces[seat].with_card(card, self._aces_drop)
        if seat == DEALER and self.upcard is None:
            self.upcard = card
        self.announce(CARDS_SHOWN[seat][card.code])

    def reveal(self, seat: int) -> None:
        if seat not in self._face_down:
            return
        if self._busts_to_tell:
            self._tell_busts()
        del self._faces[seat]
        for card in self._face_down.pop(seat):
            if seat == DEALER and self.upcard is None:
                self.upcard = card
            self.announce(card_turned_over(card.code, seat))

    def ask(self, seat: int, to_beat: int | None) -> Steps[Action]:
        if self.hands[seat].total >= self._target:
            return STAND
        action: Action = yield self._turn(seat, to_beat)
        self.announce(action_taken(seat, action))
        if action is HIT:
            self._hitters.add(seat)
        return action

    def hit_until_done(self, seat: int, to_beat: int | None) -> Steps[None]:
        while self.hands[seat].total < self._target:
            action = yield self._turn(seat, to_beat)  # `ask`, a step quicker
            self.announce(action_taken(seat, action))
            if action is STAND:
                return
            self._hitters.add(seat)
            self.deal(seat)

    def announce_end(self, message: Message) -> None:
        self._tell_busts()
        self.announce(message)

    def ending_of(self, result: Any) -> RoundEnded:
        while self._face_down:
            self.reveal(min(self._face_down))
        if self._busts_to_tell:
            self._tell_busts()
        results = []
        for seat in self.seats:
            if self._has_stakes:
                outcome, net = _units_won(result.get(seat, 0))
            else:
                outcome, net = _share_of_win(len(result) if seat in result else 0)
            results.append(new_result(seat, (self.hands[seat],), outcome, net))
        return new_round_ended(self.round, self.hands.get(DEALER), tuple(results))

    def hand_of(self, seat: int) -> Hand:
        return self.hands[seat]

    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        shown = self.hands | self._faces if self._faces else self.hands
        hands = []
        for other in self.seats:
            if other != seat:
                hands.append(shown[other])
        return tuple(hands)

    def _new_game(self) -> Game:
        game: Any = object.__new__(self.config.kind)
        game._croupier = weakref.proxy(self)  # or each table would wait for the garbage collector
        game.__init__()  # only now, so that it may use `rng`
        game.seats, game.hands = self.seats, MappingProxyType(self.hands)
        self._game = game
        return cast(Game, game)

    def _turn(self, seat: int, to_beat: int | None) -> Turn:
        if self._busts_to_tell:
            self._tell_busts()
        hand, up, number = self.hands[seat], self.upcard, next(self.question_numbers)
        others = () if seat == self._lone_player else self.hands_beside(seat)
        rivals = None if self._has_dealer else self._rivals_of(seat, others)
        return new_turn(
            hand, HIT_OR_STAND, up, others, to_beat, rivals, "", NO_INFO, seat=seat, number=number
        )

    def _rivals_of(self, seat: int, others: tuple[Hand, ...]) -> Rivals:
        if seat <= self._last_asked:
            self._hitters.clear()
        self._last_asked = seat
        have_hit = False
        for hitter in self._hitters:  # who all sit before this seat
            have_hit |= others[hitter - 1].total <= self._target
        return rivals_among(others, seat, have_hit, self._target)

    def _tell_busts(self) -> None:
        """One that a face-down card has a part in waits until that is revealed."""
        for seat in sorted(self._busts_to_tell):
            if seat not in self._face_down:
                self._busts_to_tell.remove(seat)
                if not self.hands[seat].bust:
                    self._busts_told.discard(seat)
                elif seat not in self._busts_told:
                    self._busts_told.add(seat)
                    self.announce(went_bust(seat, self.hands[seat].total))


@cache
def _one_card_hands(aces_drop: bool) -> dict[str, Hand]:
    return {card.code: NO_CARDS.with_card(card, aces_drop) for card in DECK}


@lru_cache(maxsize=1024)
def _units_won(units: float) -> tuple[Outcome, Fraction]:
    chips = round(units * CHIPS)
    return outcome_of(chips), to_units(chips)


@cache
def _share_of_win(winners: int) -> tuple[Outcome, Fraction]:
    """For one of this many winners. A seat that lost has 0."""
    if not winners:
        return "loss", Fraction(0)
    return "win" if winners == 1 else "push", to_units(CHIPS // winners)
