"""A duel in which five cards that are not bust win double: pitboss play five_card.py"""

from pitboss import DEALER, Game


class FiveCardDuel(Game):
    default_dealer = "stand-on:17"
    decks = 2

    def play(self):
        self.deal(1)
        self.deal(DEALER)
        self.deal(1)
        self.deal(DEALER, face_down=True)
        yield from self.hit_until_done(1)
        self.reveal(DEALER)
        mine = self.hands[1]
        if mine.bust:
            return {1: -1}
        if len(mine.cards) >= 5:
            return {1: 2}
        yield from self.hit_until_done(DEALER, to_beat=mine.total)
        theirs = self.hands[DEALER]
        return {1: 1 if theirs.bust or theirs.total < mine.total else -1}
