"""Showdown with aces that count 1 where 11 would bust: pitboss play soft_showdown.py"""

from pitboss import Game, GameEnded


class SoftShowdown(Game):
    default_players = 3
    stand_word = "stick"

    def play(self):
        for seat in (*self.seats, *self.seats):
            self.deal(seat)
        stuck = set()
        while not self.reason_to_end(stuck):
            stuck = set()
            for seat in self.still_in():
                if (yield from self.ask(seat)) == "hit":
                    self.deal(seat)
                else:
                    stuck.add(seat)
                if self.reason_to_end(stuck):
                    break
        self.announce(GameEnded(self.reason_to_end(stuck)))
        totals = self.still_in()
        return [seat for seat in totals if totals[seat] == max(totals.values())]

    def reason_to_end(self, stuck):
        totals = self.still_in()
        if 21 in totals.values():
            return "a player holds exactly 21"
        if len(totals) == 1:
            return "only one player is left"
        return "every player still in has stuck" if stuck.issuperset(totals) else None

    def still_in(self):
        return {seat: hand.total for seat, hand in self.hands.items() if not hand.bust}
