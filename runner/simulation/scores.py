"""Watches the messages of each round, and adds each shoe to a tally."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import groupby
from operator import itemgetter, mul, sub

from pitboss.agents.counting.counter import CountedBet, ReportedCounts
from pitboss.runner.simulation.tally import SeatTally, Tally
from pitboss.table.luck import GRAINS_A_CHIP, Meter, Yardstick
from pitboss.table.messages import BetPlaced, CasinoResult, Message, RoundEnded
from pitboss.table.money import to_chips


class SeatScore:
    """One seat's rounds in the shoe being played. Money is for a bet of 1."""

    def __init__(self, seat: int, reported: ReportedCounts) -> None:
        self._seat = seat
        self._reported = reported
        self._bets: list[int] = []
        self._chips: list[int] = []
        self._grains_of_luck: list[int] = []
        self._by_count: dict[int, list[int]] = defaultdict(list)  # places in those lists
        self._outcomes: list[str] = []  # of the finished rounds
        self._winning_totals: list[int] = []

    def add_round(self, messages: list[Message], luck: Mapping[int, int] | None) -> None:
        """An abandoned round wins nothing. Its luck must still count, or there would be a bias."""
        ended, bet, chips = messages[-1], 1, 0
        if type(ended) is RoundEnded:
            result = ended.seats[self._seat - 1]
            chips = to_chips(result.unit_net if type(result) is CasinoResult else result.net)
            self._outcomes.append(result.outcome)
            self._winning_totals += result.winning_totals
        if type(ended) is not RoundEnded or type(result) is CasinoResult:
            bet = self._note_bet(messages)
        self._bets.append(bet)
        self._chips.append(chips)
        if luck:
            self._grains_of_luck.append(luck[self._seat])

    def with_hands(self, others: Sequence["SeatScore"]) -> "SeatScore":
        """With the money of other seats that made the same bets. The outcomes stay its own."""
        joined, seats = copy(self), [self, *others]
        joined._chips = list(map(sum, zip(*(it._chips for it in seats), strict=True)))
        joined._grains_of_luck = list(
            map(sum, zip(*(it._grains_of_luck for it in seats), strict=True))
        )
        return joined

    def winnings(self) -> list[list[int]]:
        """Each ledger's result in each round."""
        return [list(map(mul, ledger, self._bets)) for ledger in self._ledgers()]

    def add_to(self, tally: SeatTally, firsts: list[list[int]]) -> None:
        """`firsts` are the winnings of the tally's first seat."""
        rounds = len(self._outcomes)
        bets = self._bets[:rounds]  # only a shoe's last round can be abandoned
        tally.outcomes.add_shoe(rounds, self._outcomes.count("win"), self._outcomes.count("push"))
        squares = list(map(mul, bets, bets))
        tally.add_bets((rounds - bets.count(0), sum(squares), sum(map(mul, squares, squares))))
        for total in self._winning_totals:
            tally.winning_totals[total] += 1
        for count, places in self._by_count.items():
            tally.count_squares[count] += sum(self._chips[place] ** 2 for place in places)
        for ledger, units, first in zip(tally.ledgers, self._ledgers(), firsts, strict=False):
            nets = list(map(mul, units, self._bets))
            gaps = list(map(sub, nets, first))
            ledger.shoes.add_shoe(rounds, sum(nets), sum(bets), sum(first))
            ledger.add_rounds(
                [sum(map(mul, *p)) for p in ((nets, nets), (nets, bets), (gaps, gaps))]
            )
            for count, places in self._by_count.items():
                finished, net = len(places) - (places[-1] == rounds), sum(units[p] for p in places)
                if finished or net:
                    ledger.by_count[count].add_shoe(finished, net)

    def _ledgers(self) -> list[list[int]]:
        if not self._grains_of_luck:
            return [self._chips]
        rounds = zip(self._chips, self._grains_of_luck, strict=True)
        adjusted = [chips * GRAINS_A_CHIP - luck for chips, luck in rounds]
        return [self._chips, adjusted, self._grains_of_luck]

    def _note_bet(self, messages: list[Message]) -> int:
        for message in messages:
            if isinstance(message, CountedBet) and message.seat == self._seat:
                self._by_count[self._reported.hold(message.true_count)].append(len(self._bets))
            elif type(message) is BetPlaced and message.seat == self._seat:
                return message.bet
        return 1


class ShoeScore:
    """`scored` holds the rival, seat and counts of each row of the report."""

    def __init__(
        self, scored: Sequence[tuple[int, int, ReportedCounts]], luck: Yardstick | None = None
    ) -> None:
        self.rounds = self._abandoned = 0
        self.seats = [(rival, SeatScore(seat, counts)) for rival, seat, counts in scored]
        self._meters: dict[int, Meter] = {}
        if luck:
            for rival, rows in groupby(scored, itemgetter(0)):
                self._meters[rival] = luck.meter([seat for _, seat, _ in rows])

    def add_round(self, rivals: list[list[Message]]) -> None:
        """Take each rival's messages of a round. All rivals finish it, or none does."""
        lucks = {}
        for rival, meter in self._meters.items():
            lucks[rival] = meter.follow(rivals[rival])
        for rival, score in self.seats:
            score.add_round(rivals[rival], lucks.get(rival))
        if type(rivals[0][-1]) is RoundEnded:
            self.rounds += 1
        else:
            self._abandoned += 1

    def add_to(self, tally: Tally, hands: int = 1) -> None:
        """The first row takes the money of the first `hands` rows together."""
        tally.abandoned += self._abandoned
        scores = [score for _, score in self.seats]
        if hands > 1:
            scores[0] = scores[0].with_hands(scores[1:hands])
        firsts = scores[0].winnings()
        for score, seat in zip(scores, tally.seats, strict=True):
            score.add_to(seat, firsts)


class Scorekeeper:
    """Adds each shoe to a tally as it ends.

    `by_table` also keeps sums over tables, for bots or games whose shoes may depend on each other.
    """

    def __init__(
        self,
        rows: Sequence[tuple[int, int, ReportedCounts]],
        luck: Yardstick | None,
        hands: int = 1,
        by_table: bool = False,
    ) -> None:
        self._rows, self._luck, self._hands, self._by_table = rows, luck, hands, by_table
        self._tally = Tally.empty(len(rows))
        self._open: set[ShoeScore] = set()
        self._open_tables: set[Scorekeeper] = set()

    @contextmanager
    def open_table(self) -> Iterator["Scorekeeper"]:
        """Gives the keeper of one table's shoes."""
        if not self._by_table:
            yield self
            return
        table = Scorekeeper(self._rows, self._luck, self._hands)
        self._open_tables.add(table)
        yield table
        self._open_tables.remove(table)
        self._tally.add_table(table._tally)

    @contextmanager
    def open_shoe(self) -> Iterator[ShoeScore]:
        """A shoe that is cut short stays open, for the partial results."""
        shoe = ShoeScore(self._rows, self._luck)
        self._open.add(shoe)
        yield shoe
        self._open.remove(shoe)
        shoe.add_to(self._tally, self._hands)

    def so_far(self) -> Tally:
        """With the rounds of unfinished shoes: a slow bot's may be all that a stopped run has."""
        tally = Tally.merged([self._tally], len(self._rows))
        for shoe in list(self._open):
            if shoe.rounds:
                shoe.add_to(tally, self._hands)
                tally.unfinished_shoes += 1
        for table in list(self._open_tables):
            tally.add_table(table.so_far())
        return tally
