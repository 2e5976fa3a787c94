"""Duel: one player against the dealer, through a six-deck shoe to its last card."""

from pitboss.table.cards import Card
from pitboss.table.games.game import Game, Steps, card_shown, outcome_of
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import DEALER, CardHidden, RoundEnded, SeatResult
from pitboss.table.money import CHIPS, to_units
from pitboss.table.settlement import against_dealer

PLAYER = 1


class Duel(Game):
    name = "duel"
    player_counts = range(1, 2)
    default_players = 1
    default_player = "stand-on:16"
    default_dealer = "chase"
    scored_by = "success rate"
    stand_word = "stay"
    decks = 6

    player: Hand
    dealer: Hand
    hole_card: Card

    def deal_and_settle(self) -> Steps[RoundEnded]:
        yield from self.deal_opening_cards()
        self.player = yield from self.hit_until_done(PLAYER, self.player)
        yield from self.reveal_hole_card()
        if not self.player.bust:
            self.dealer = yield from self.hit_until_done(DEALER, self.dealer, self.player.total)
        return self.settle()

    def deal_opening_cards(self) -> Steps[None]:
        self.player = yield from self.deal(PLAYER, NO_CARDS)
        self.dealer = yield from self.deal(DEALER, NO_CARDS)
        self.upcard = self.dealer.cards[0]
        self.player = yield from self.deal(PLAYER, self.player)
        self.hole_card = self.shoe.draw()
        yield CardHidden(DEALER)

    def reveal_hole_card(self) -> Steps[None]:
        self.dealer = self.dealer.with_card(self.hole_card)
        yield card_shown(self.hole_card, DEALER)

    def hands_of(self, seat: int) -> list[Hand]:
        return [self.player]

    def settle(self) -> RoundEnded:
        net = against_dealer(self.player.total, self.dealer.total)
        result = SeatResult(PLAYER, (self.player,), outcome_of(net), to_units(net * CHIPS))
        return RoundEnded(self.round, self.dealer, (result,))
