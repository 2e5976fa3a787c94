"""Deals a `Game`: does what its `play` asks for, and settles what it returns."""

from fractions import Fraction
from types import MappingProxyType
from typing import Any

from pitboss.table.cards import Card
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
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand
from pitboss.table.messages import (
    DEALER,
    Message,
    Outcome,
    RoundEnded,
    SeatResult,
    Turn,
    new_result,
    new_round_ended,
    new_turn,
    rivals_among,
)
from pitboss.table.money import CHIPS, to_units
from pitboss.table.spots import HIT, HIT_OR_STAND, STAND, Action, Rivals

_NOTHING = Fraction(0)


class GameCroupier(Croupier):
    """Only `hands` has the cards that are face down, and only its own seat is asked with one."""

    def __init__(self, config: GameConfig, announce: Announce) -> None:
        super().__init__(config, announce)
        self._has_dealer, self._aces_drop = config.has_dealer, config.kind.aces_drop
        self._stand_word = config.kind.stand_word
        self._no_cards = dict.fromkeys([DEALER] * self._has_dealer + [*self.seats], NO_CARDS)
        self.hands = self._no_cards.copy()
        self._hands_in_view = MappingProxyType(self.hands)
        self._faces = self._no_cards.copy()
        self._face_down: dict[int, list[Card]] = {}
        self._busts_to_tell: set[int] = set()
        self._hitters: set[int] = set()  # in this lap
        self._last_asked = 0
        self._game: Game | None = None

    def deal_and_settle(self) -> Steps[RoundEnded]:
        result = yield from self.start_play()
        return self.settle(result)

    def start_play(self) -> Any:
        self.hands.update(self._no_cards)
        self._faces.update(self._no_cards)
        self._face_down, self._busts_to_tell, self._hitters = {}, set(), set()
        self.upcard = None
        game = self._game = self._game or self.config.kind()
        game._croupier, game.seats, game.hands = self, self.seats, self._hands_in_view
        return game.play()

    def deal(self, seat: int, face_down: bool = False) -> None:
        card, before = self.shoe.draw(), self.hands[seat]
        hand = self.hands[seat] = before.with_card(card, self._aces_drop)
        if face_down:
            self._face_down.setdefault(seat, []).append(card)
            self.announce(card_hidden(seat))
        else:
            is_open = seat not in self._face_down
            self._faces[seat] = (
                hand if is_open else self._faces[seat].with_card(card, self._aces_drop)
            )
            if seat == DEALER:
                self.upcard = self.upcard or card
            self.announce(CARDS_SHOWN[seat][card.code])
        if hand.total > BLACKJACK >= before.total:
            self._busts_to_tell.add(seat)

    def reveal(self, seat: int) -> None:
        if seat not in self._face_down:
            return
        if self._busts_to_tell:
            self._tell_busts()
        self._faces[seat] = self.hands[seat]
        for card in self._face_down.pop(seat):
            if seat == DEALER:
                self.upcard = self.upcard or card
            self.announce(card_turned_over(card.code, seat))

    def ask(self, seat: int, to_beat: int | None) -> Steps[Action]:
        if self.hands[seat].total >= BLACKJACK:
            return STAND
        action: Action = yield self._turn(seat, to_beat)
        self.announce(action_taken(seat, action))
        if action is HIT:
            self._hitters.add(seat)
        return action

    def hit_until_done(self, seat: int, to_beat: int | None) -> Steps[None]:
        while self.hands[seat].total < BLACKJACK:
            action = yield self._turn(seat, to_beat)  # `ask`, a step quicker
            self.announce(action_taken(seat, action))
            if action is STAND:
                return
            self._hitters.add(seat)
            self.deal(seat)

    def tell(self, message: Message) -> None:
        self._tell_busts()
        self.announce(message)

    def settle(self, result: Any) -> RoundEnded:
        for seat in sorted(self._face_down):
            self.reveal(seat)
        if self._busts_to_tell:
            self._tell_busts()
        score = self._against_dealer if self._has_dealer else self._among_winners
        results = tuple([score(seat, result) for seat in self.seats])
        return new_round_ended(self.round, self.hands.get(DEALER), results)

    def hand_of(self, seat: int) -> Hand:
        return self.hands[seat]

    def hands_beside(self, seat: int) -> tuple[Hand, ...]:
        return tuple([self._faces[other] for other in self.seats if other != seat])

    def _against_dealer(self, seat: int, units: dict[int, float]) -> SeatResult:
        chips = round(units.get(seat, 0) * CHIPS)
        return new_result(seat, (self.hands[seat],), outcome_of(chips), to_units(chips))

    def _among_winners(self, seat: int, winners: list[int]) -> SeatResult:
        if seat not in winners:
            return new_result(seat, (self.hands[seat],), "loss", _NOTHING)
        outcome: Outcome = "win" if len(winners) == 1 else "push"
        return new_result(seat, (self.hands[seat],), outcome, to_units(CHIPS // len(winners)))

    def _turn(self, seat: int, to_beat: int | None) -> Turn:
        if self._busts_to_tell:
            self._tell_busts()
        hand, number = self.hands[seat], next(self.question_numbers)
        others = () if seat == len(self.seats) == 1 else self.hands_beside(seat)
        rivals = None if self._has_dealer else self._rivals_of(seat, others)
        return new_turn(
            hand,
            HIT_OR_STAND,
            self.upcard,
            others,
            to_beat,
            rivals,
            self._stand_word,
            seat=seat,
            number=number,
        )

    def _rivals_of(self, seat: int, others: tuple[Hand, ...]) -> Rivals:
        if seat <= self._last_asked:
            self._hitters.clear()
        self._last_asked = seat
        have_hit = any(self._faces[hitter].total <= BLACKJACK for hitter in self._hitters)
        return rivals_among(others, seat, have_hit)

    def _tell_busts(self) -> None:
        """One that a face-down card has a part in waits until that is revealed."""
        for seat in sorted(self._busts_to_tell.difference(self._face_down)):
            self._busts_to_tell.remove(seat)
            self.announce(went_bust(seat, self.hands[seat].total))
