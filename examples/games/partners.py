"""Sealed bids, and talk between partners: pitboss play partners.py --agent partners.py"""

from pitboss import Agent, Game, RoundStarted, Said

PARTNER = {1: 3, 2: 4, 3: 1, 4: 2}


class Partners(Game):
    """The lot is worth the sum of four hidden cards, of which each player holds one.

    Each may whisper to its partner, and then all bid at once. The highest bidder's team buys the
    lot from the other team at that price.
    """

    deck = "2 3 4 5 6"
    target = None
    stakes = True
    player_counts = range(4, 5)
    default_player = "random"
    actions = range(8, 25)

    def play(self):
        for seat in self.seats:
            self.deal(seat, face_down=True)
        for seat in self.seats:
            yield from self.say(seat, to=[PARTNER[seat]], question="A word before the bids?")
        offers = dict.fromkeys(self.seats, self.actions)
        bids = yield from self.choose_all(offers, question="Your bid?", secret=True)
        price = max(bids.values())
        buyer = self.rng.choice([seat for seat in bids if bids[seat] == price])
        self.tell(f"Player {buyer} buys the lot for {price}.")
        gain = sum(hand.total for hand in self.hands.values()) - price
        return {seat: gain if seat in (buyer, PARTNER[buyer]) else -gain for seat in self.seats}


class Honest(Agent):
    """Tells its partner its card, and bids what the lot is worth on average."""

    async def speak(self, request):
        return str(request.hand.total)

    async def observe(self, message):
        if isinstance(message, RoundStarted):
            self.cards = dict.fromkeys(PARTNER, 4)  # the average, for a card that it is not told
        elif isinstance(message, Said) and message.text in ("2", "3", "4", "5", "6"):
            self.cards[message.seat] = int(message.text)

    async def decide(self, turn):
        return sum(self.cards.values())
