"""Duel: one player against the dealer, through a six-deck shoe to its last card."""

from pitboss.table.games.game import Game, Steps
from pitboss.table.messages import DEALER
from pitboss.table.settlement import against_dealer

PLAYER = 1


class Duel(Game):
    name = "duel"
    default_player = "stand-on:16"
    default_dealer = "chase"
    decks = 6
    whole_shoe = True
    stand_word = "stay"

    def play(self) -> Steps[dict[int, int]]:
        self.deal(PLAYER)
        self.deal(DEALER)
        self.deal(PLAYER)
        self.deal(DEALER, face_down=True)
        yield from self.hit_until_done(PLAYER)
        self.reveal(DEALER)
        player = self.hands[PLAYER]
        if player.bust:
            return {PLAYER: -1}
        yield from self.hit_until_done(DEALER, to_beat=player.total)
        return {PLAYER: against_dealer(player.total, self.hands[DEALER].total)}
