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
        someone_hit = True
        while someone_hit:
            someone_hit = False
            for seat in self.seats:
                if (yield from self.ask(seat)) == "hit":
                    self.deal(seat)
                    someone_hit = True
        self.announce(GameEnded("nobody hit in that lap"))
        totals = {seat: hand.total for seat, hand in self.hands.items() if not hand.bust}
        return [seat for seat in totals if totals[seat] == max(totals.values())]
