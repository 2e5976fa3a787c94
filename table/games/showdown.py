"""Showdown: 2 to 6 players against each other, one deck, and an ace is always 11."""

from pitboss.table.games.game import Game, Steps
from pitboss.table.hands import BLACKJACK
from pitboss.table.messages import GameEnded
from pitboss.table.spots import Action


class Showdown(Game):
    name = "showdown"
    default_players = 3
    aces_drop = False
    stand_word = "stick"

    def play(self) -> Steps[list[int]]:
        for seat in (*self.seats, *self.seats):
            self.deal(seat)
        reason = self.reason_to_end(stuck=set())
        while not reason:
            reason = yield from self.play_lap()
        self.announce(GameEnded(reason))
        totals = self.still_in()
        best = max(totals.values(), default=None)
        return [seat for seat, total in totals.items() if total == best]

    def play_lap(self) -> Steps[str | None]:
        stuck: set[int] = set()
        for seat in self.still_in():
            if (yield from self.ask(seat)) is Action.HIT:
                self.deal(seat)
            else:
                stuck.add(seat)
            if reason := self.reason_to_end(stuck):
                return reason
        return None

    def reason_to_end(self, stuck: set[int]) -> str | None:
        totals = self.still_in()
        if BLACKJACK in totals.values():
            return "a player holds exactly 21"
        if len(totals) <= 1:
            return "only one player is left" if totals else "every player is bust"
        if stuck.issuperset(totals):
            return "every player still in has stuck"
        return None

    def still_in(self) -> dict[int, int]:
        return {seat: hand.total for seat, hand in self.hands.items() if not hand.bust}
