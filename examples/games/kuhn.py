"""Poker with three cards: pitboss play kuhn.py --agent kuhn.py --agent human"""

from pitboss import Agent, Game


class Kuhn(Game):
    """Each has put 1 in the pot, and may bet 1 more. The higher card wins, unless it folds."""

    deck = "JS QS KS"
    values = {"J": 1, "Q": 2, "K": 3}
    target = None
    stakes = True
    player_counts = range(2, 3)
    default_player = "random"
    actions = ("check", "bet", "fold", "call")

    def play(self):
        for seat in self.seats:
            self.deal(seat, face_down=True)
        high, low = sorted(self.seats, key=lambda seat: -self.hands[seat].total)
        for bettor, other in (1, 2), (2, 1):
            if (yield from self.choose(bettor, ["check", "bet"], info={"seat": bettor})) == "bet":
                reply = yield from self.choose(other, ["fold", "call"], info={"seat": other})
                return {bettor: 1, other: -1} if reply == "fold" else {high: 2, low: -2}
        return {high: 1, low: -1}


class Equilibrium(Agent):
    """One of Kuhn's own solutions (1950). Against itself, seat 1 loses 1/18 a round."""

    async def decide(self, turn):
        card = turn.hand.cards[0].rank
        if "call" in turn.legal:
            chance = {"J": 0, "Q": 1 / 3, "K": 1}[card]
            return "call" if self.rng.random() < chance else "fold"
        chance = 0 if turn.seat == 1 else {"J": 1 / 3, "Q": 0, "K": 1}[card]
        return "bet" if self.rng.random() < chance else "check"
