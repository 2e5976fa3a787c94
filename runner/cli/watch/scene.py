"""What lies on one table, as its messages have told it."""

from collections import deque
from dataclasses import dataclass

from pitboss.table import messages as m
from pitboss.table.cards import Card
from pitboss.table.choices import Option
from pitboss.table.games.game import GameConfig
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.questions import Answer, BetRequest, Question
from pitboss.table.spots import Action

_MESSAGES_KEPT = 200


@dataclass
class SeatArea:
    """One seat's part of the table."""

    hands: list[Hand]
    face_down: int = 0
    bet: int | None = None
    insured: bool = False
    last_action: Option | None = None
    result: m.SeatResult | None = None

    @property
    def in_play(self) -> int:
        """A split hand waits with one card until its turn comes."""
        return max((i for i, hand in enumerate(self.hands) if hand.cards[1:]), default=0)


class Scene:
    def __init__(self, table: int, game: GameConfig, names: dict[int, str]) -> None:
        self.table, self.game, self.names = table, game, names
        self.areas = self._cleared()
        self.shoe = self.round = 1
        self.turn: int | None = None
        self.messages: deque[m.Message] = deque(maxlen=_MESSAGES_KEPT)
        self._is_stale = False  # the last round stays in view while the first bet is pondered
        self._draws = False

    def follow(self, message: m.Message) -> None:
        self.messages.append(message)
        if self._is_stale and not isinstance(message, BetRequest | Answer):
            self.areas, self._is_stale = self._cleared(), False
        match message:
            case m.ShoeStarted():
                self.shoe = message.shoe
            case m.RoundStarted(number):
                self.round, self._is_stale = number, True
            case Question():
                self.turn = message.seat
            case m.BetPlaced(seat, bet):
                self.areas[seat].bet, self.turn = bet, None
            case m.InsuranceTaken(seat):
                self.areas[seat].insured = True
            case m.CardHidden(seat):
                self.areas[seat].face_down += 1
            case m.CardShown(_, int(seat)):
                self._deal(seat, message)
            case m.CardDiscarded(seat, card):
                self._discard(self.areas[seat], card)
            case m.ActionTaken(seat, action):
                self._act(self.areas[seat], action)
            case m.RoundEnded():
                self.turn = None
                for result in message.seats:
                    self.areas[result.seat].result = result
            case m.RoundAbandoned() | m.GameEnded() | m.DealerPeeked() | m.WentBust():
                self.turn = None

    def _cleared(self) -> dict[int, SeatArea]:
        return {seat: SeatArea([self.game.scoring.hand()]) for seat in sorted(self.names)}

    def _discard(self, area: SeatArea, card: Card | None) -> None:
        if card is None:
            area.face_down -= 1
            return
        cards = list(area.hands[0].cards)
        cards.remove(card)
        area.hands[0] = self.game.scoring.hand(cards)

    def _deal(self, seat: int, shown: m.CardShown) -> None:
        area = self.areas[seat]
        waiting = (i for i, hand in enumerate(area.hands) if len(hand.cards) == 1)
        index = area.in_play if self._draws else next(waiting, 0)
        area.hands[index] = area.hands[index].with_card(shown.card, self.game.kind.aces_drop)
        area.face_down -= shown.was_face_down
        self._draws = False
        if seat != self.turn:
            self.turn = None

    def _act(self, area: SeatArea, action: Option | None) -> None:
        area.last_action = action
        self._draws = action in (Action.HIT, Action.DOUBLE)
        if action is Action.SPLIT:
            index = area.in_play
            area.hands[index : index + 1] = map(NO_CARDS.with_card, area.hands[index].cards)
