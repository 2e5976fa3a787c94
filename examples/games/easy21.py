"""Easy21, from David Silver's course: pitboss simulate easy21.py --agent easy21.py"""

from pitboss import DEALER, Game

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10"]


class Easy21(Game):
    """Black cards add, red cards subtract, and a hand above 21 or below 1 loses."""

    deck = " ".join(rank + suit for suit in "SCH" for rank in RANKS)
    values = {"A": 1} | {f"{rank}H": -value for value, rank in enumerate(RANKS, start=1)}
    endless = True
    default_dealer = "stand-on:17"

    def play(self):
        for seat in (1, DEALER):
            self.deal_a_black_card(seat)
        for seat in (1, DEALER):
            while self.is_in(seat) and (yield from self.ask(seat)) == "hit":
                self.deal(seat)
            if not self.is_in(seat):
                return {1: 1 if seat == DEALER else -1}
        lead = self.hands[1].total - self.hands[DEALER].total
        return {1: (lead > 0) - (lead < 0)}

    def deal_a_black_card(self, seat):
        self.deal(seat)
        while self.hands[seat].total < 0:
            self.discard(seat, self.hands[seat].cards[0])
            self.deal(seat)

    def is_in(self, seat):
        return 1 <= self.hands[seat].total <= 21


# The totals on which the best play hits, from the first to the second, against each upcard.
HITS = dict.fromkeys((1, 2, 3), (10, 12)) | dict.fromkeys((4, 5, 6), (9, 13))
HITS |= {7: (9, 14), 8: (8, 15), 9: (8, 16), 10: (7, 16)}


def bot(spot):
    least, most = HITS[spot.upcard]
    return "hit" if least <= spot.total <= most else "stand"
