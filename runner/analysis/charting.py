"""Any strategy as a chart, set against basic strategy."""

from dataclasses import replace
from functools import partial

from pitboss.agents.basic import basic_strategy
from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, code_for, row_of
from pitboss.agents.counting.playbook import Playbook
from pitboss.agents.strategies import House
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.chart import ChartReport, Codes, CounterChart, Difference
from pitboss.table.cards import DECK, VALUES, value_name
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Spot, Strategy


class Charting:
    def __init__(self, factory: AgentFactory, rules: Rules, give_up: GiveUp | None) -> None:
        self._rules = rules
        self._factory = factory
        self._strategy = CheckedStrategy(factory, 1)
        self._give_up = give_up
        source = self._factory.strategy
        self.notes = list(source.notes) if isinstance(source, Chart) else []

    def cells(self) -> Codes:
        """The grid alone, which needs no odds."""
        with self._strategy.checked(self._give_up):
            return {
                str(row): {value_name(up): self._code(self._strategy, (row, up)) for up in VALUES}
                for row in ROWS
            }

    def report(self) -> ChartReport:
        from pitboss.table.odds.casino import CasinoOdds

        cells, basic = self.cells(), basic_strategy(self._rules)
        odds = CasinoOdds(self._rules, House(self._rules.hit_soft_17))
        shares = {upcard: odds.share_of_expectation(upcard, basic) for upcard in VALUES}
        differences = []
        with self._strategy.checked(self._give_up):
            ev = odds.expectation(self._strategy)
            for row, upcard in ((row, upcard) for row in ROWS for upcard in VALUES):
                own, usual = (self._code(play, (row, upcard)) for play in (self._strategy, basic))
                if own != usual:
                    changed = _in_one_cell(self._strategy, (row, upcard), basic)
                    cost = shares[upcard] - odds.share_of_expectation(upcard, changed)
                    differences.append(Difference(str(row), value_name(upcard), own, usual, cost))
        differences.sort(key=lambda difference: -difference.cost)
        name, basic_ev = self._factory.name, sum(shares.values())
        return ChartReport(name, self._rules, cells, ev, basic_ev, differences, self.notes)

    def _code(self, strategy: Strategy, cell: Cell) -> str:
        row, upcard = cell
        return code_for(strategy, row.opening_spot(upcard, self._rules))


def _in_one_cell(strategy: Strategy, cell: Cell, elsewhere: Strategy) -> Strategy:
    def play(spot: Spot) -> Action:
        return (strategy if (row_of(spot), spot.upcard) == cell else elsewhere)(spot)

    return play


class CounterCharting:
    def __init__(self, name: str, book: Playbook, notes: list[str]) -> None:
        self._name = name
        self._book = book
        self.notes = notes

    def cells(self) -> Codes:
        return {str(row): {value_name(up): self._cell(row, up) for up in VALUES} for row in ROWS}

    def report(self) -> ChartReport:
        book = self._book
        count = book.scale.count(book.scale.start, book.rules.decks * len(DECK))
        at_first = AgentFactory.of(partial(book.strategy, count=count), self._name)
        plain = replace(Charting(at_first, book.rules, None).report(), cells=self.cells())
        plain.notes.extend(self.notes)
        return CounterChart(**vars(plain), insure=book.insure, bets=dict(book.bets))

    def _cell(self, row: HandRow, upcard: int) -> str:
        strategy, spot = self._book.strategy, row.opening_spot(upcard, self._book.rules)
        steps, last = [], None
        for count in strategy.turning_points(spot):
            code = code_for(partial(strategy, count=count), spot)
            if code != last:
                steps.append(f"{code}{count:+}" if last else code)
            last = code
        return " ".join(steps)
