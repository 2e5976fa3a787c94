"""Duel: one player against the dealer, through a six-deck shoe to its last card."""

from pitboss.table.cards import Card
from pitboss.table.games.game import HOLE_CARD_DEALT, Game, Steps, outcome_of
from pitboss.table.hands import NO_CARDS, Hand
from pitboss.table.messages import DEALER, RoundEnded, new_result, new_round_ended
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
        self.deal_opening_cards()
        self.player = yield from self.hit_until_done(PLAYER, self.player)
        self.dealer = self.deal(DEALER, self.dealer, self.hole_card)
        if not self.player.bust:
            self.dealer = yield from self.hit_until_done(DEALER, self.dealer, self.player.total)
        return self.settle()

    def deal_opening_cards(self) -> None:
        self.player = self.deal(PLAYER, NO_CARDS)
        self.dealer = self.deal(DEALER, NO_CARDS)
        self.upcard = self.dealer.cards[0]
        self.player = self.deal(PLAYER, self.player)
        self.hole_card = self.draw()
        self.announce(HOLE_CARD_DEALT)

    def hands_of(self, seat: int) -> list[Hand]:
        return [self.player]

    def settle(self) -> RoundEnded:
        net = against_dealer(self.player.total, self.dealer.total)
        result = new_result(PLAYER, (self.player,), outcome_of(net), to_units(net * CHIPS))
        return new_round_ended(self.round, self.dealer, (result,))
