"""Watches the messages of each round, and adds each shoe to a tally."""

from collections.abc import Sequence

from pitboss.agents.counting.counter import CountedBet
from pitboss.runner.results.tally import COUNT_LIMIT, SeatTally, Tally
from pitboss.table.messages import CasinoResult, Message, RoundEnded
from pitboss.table.money import to_chips


class SeatScore:
    """One seat's running score in the shoe being played."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self.net = self._wins = self._pushes = self._bets = self._squared_net = 0
        self._winning_totals: list[int] = []
        self._by_count: dict[int, tuple[int, int]] = {}

    def add_round(self, messages: list[Message], ended: RoundEnded) -> None:
        result = ended.seats[self._seat - 1]
        net = to_chips(result.net)
        self.net += net
        self._squared_net += net * net
        self._wins += result.outcome == "win"
        self._pushes += result.outcome == "push"
        self._winning_totals += result.winning_totals
        if not isinstance(result, CasinoResult):
            self._bets += 1
            return
        self._bets += result.bet
        for message in messages:
            if type(message) is CountedBet and message.seat == self._seat:
                count = max(-COUNT_LIMIT, min(message.true_count, COUNT_LIMIT))
                rounds, won = self._by_count.get(count, (0, 0))
                self._by_count[count] = (rounds + 1, won + to_chips(result.unit_net))

    def add_to(self, tally: SeatTally, rounds: int, first_net: int) -> None:
        tally.moments.add_shoe(rounds, self.net, self._wins, self._pushes, self._bets, first_net)
        tally.squared_net += self._squared_net
        for total in self._winning_totals:
            tally.winning_totals[total] += 1
        for count, sums in self._by_count.items():
            tally.by_count[count].add_shoe(*sums)


class ShoeScore:
    """`scored` holds the (rival, seat) of each row of the tally."""

    def __init__(self, scored: Sequence[tuple[int, int]]) -> None:
        self.rounds = self._abandoned = 0
        self._seats = [(rival, SeatScore(seat)) for rival, seat in scored]

    def add_round(self, rivals: list[list[Message]]) -> None:
        """Take each rival's messages of a round. All rivals finish it, or none does."""
        for rival, score in self._seats:
            if not isinstance(ended := rivals[rival][-1], RoundEnded):
                self._abandoned += 1
                return
            score.add_round(rivals[rival], ended)
        self.rounds += 1

    def add_to(self, tally: Tally) -> None:
        tally.abandoned += self._abandoned
        for (_, score), seat in zip(self._seats, tally.seats, strict=True):
            score.add_to(seat, self.rounds, self._seats[0][1].net)
