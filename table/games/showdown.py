"""Showdown: 2 to 6 players against each other, one deck, and an ace is always 11."""

from fractions import Fraction

from pitboss.table.games.game import Game, Steps
from pitboss.table.hands import BLACKJACK, NO_CARDS, Hand
from pitboss.table.messages import GameEnded, RoundEnded, SeatResult, WentBust
from pitboss.table.spots import Action


class Showdown(Game):
    name = "showdown"
    player_counts = range(2, 7)
    default_players = 3
    default_player = "stand-on:17"
    default_dealer = None
    scored_by = "shared wins"
    stand_word = "stick"
    aces_drop = False
    decks = 1
    cut = 0

    hands: dict[int, Hand]

    @property
    def shoe_is_over(self) -> bool:
        return self.round > 0

    def deal_and_settle(self) -> Steps[RoundEnded]:
        self.deal_opening_cards()
        reason = self.reason_to_end(stuck=set())
        while not reason:
            reason = yield from self.play_lap()
        self.announce(GameEnded(reason))
        return self.settle()

    def deal_opening_cards(self) -> None:
        self.hands = dict.fromkeys(self.seats, NO_CARDS)
        for seat in (*self.seats, *self.seats):
            self.hands[seat] = self.deal(seat, self.hands[seat])
        for seat, hand in self.hands.items():
            if hand.bust:
                self.announce(WentBust(seat, hand.total))

    def play_lap(self) -> Steps[str | None]:
        stuck: set[int] = set()
        for seat in self.still_in():
            if (yield from self.ask(seat, self.hands[seat])) is Action.HIT:
                self.hands[seat] = self.hit(seat, self.hands[seat])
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

    def hands_of(self, seat: int) -> list[Hand]:
        return [self.hands[seat]]

    def settle(self) -> RoundEnded:
        totals = self.still_in()
        best = max(totals.values(), default=None)
        winners = [seat for seat, total in totals.items() if total == best]

        def result(seat: int) -> SeatResult:
            hands = (self.hands[seat],)
            if seat not in winners:
                return SeatResult(seat, hands, "loss", Fraction(0))
            share = Fraction(1, len(winners))
            return SeatResult(seat, hands, "win" if share == 1 else "push", share)

        return RoundEnded(self.round, None, tuple(map(result, self.seats)))
