"""Pontoon, in which a card may be bought: pitboss play pontoon.py --agent pontoon.py"""

from pitboss import DEALER, Game


class Pontoon(Game):
    """To twist is free. To buy adds 1 to the stake, and is not allowed after a twist.

    A pontoon (21 with two cards) and a five-card trick pay double. The dealer wins ties.
    """

    default_dealer = "stand-on:17"
    default_player = "random"
    actions = ("stick", "twist", "buy")

    def play(self):
        for seat in (1, DEALER, 1, DEALER):
            self.deal(seat, face_down=True)
        stake, may_buy = 1, True
        while self.hands[1].total < 21 and len(self.hands[1].cards) < 5:
            options = ["twist", "buy"] if may_buy else ["twist"]
            if self.hands[1].total >= 15:
                options.append("stick")
            choice = yield from self.choose(1, options, info={"stake": stake})
            if choice == "stick":
                break
            may_buy = choice == "buy"
            stake += 1 if may_buy else 0
            self.deal(1, face_down=may_buy)
        if self.hands[1].bust:
            return {1: -stake}
        self.reveal(DEALER)
        yield from self.hit_until_done(DEALER)
        mine, theirs = rank(self.hands[1]), rank(self.hands[DEALER])
        if mine <= theirs:
            return {1: -stake}
        return {1: 2 * stake if mine > 21 else stake}


def rank(hand):
    if hand.bust:
        return 0
    if hand.total == 21 and len(hand.cards) == 2:
        return 23
    return 22 if len(hand.cards) >= 5 else hand.total


def bot(spot):
    if "buy" in spot.legal and spot.total in (10, 11):
        return "buy"
    return "stick" if spot.total >= (18 if spot.soft else 15) else "twist"
