"""Showdown with each player's first card face down: pitboss play hidden_showdown.py

Nobody knows who is bust, or who holds 21, until a whole lap has passed without a hit.
"""

from pitboss import Game, GameEnded


class HiddenShowdown(Game):
    default_players = 3
    aces_drop = False
    stand_word = "stick"

    def play(self):
        for seat in self.seats:
            self.deal(seat, face_down=True)
        for seat in self.seats:
            self.deal(seat)
        self.announce(GameEnded((yield from self.play_laps())))
        totals = {seat: hand.total for seat, hand in self.hands.items() if not hand.bust}
        return [seat for seat in totals if totals[seat] == max(totals.values())]

    def play_laps(self):
        someone_hit = True
        while someone_hit:
            someone_hit = False
            for seat in self.seats:
                if (yield from self.ask(seat)) == "hit":
                    self.deal(seat)
                    someone_hit = True
                # Everyone can tell that a hand is bust once its face-up cards are.
                if sum(h.total - h.cards[0].value <= 21 for h in self.hands.values()) == 1:
                    return "only one player is left"
        return "nobody hit in that lap"
