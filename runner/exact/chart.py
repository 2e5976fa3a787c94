"""`chart`: any strategy as a grid, set against the best play."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, code_for, row_of
from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.counting.playbook import Playbook
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory, AgentSpec, FilePath
from pitboss.runner.bots.playbooks import read_counter
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.caller import GiveUp
from pitboss.runner.checks import one_of
from pitboss.runner.exact.reports import ChartReport, Codes, CounterChart, Difference
from pitboss.runner.judges import judge_of
from pitboss.runner.output.files import check_plot_file, draw
from pitboss.runner.simulation.inputs import TableOptions, read_game
from pitboss.table.cards import DECK, VALUES, value_name
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.rules import Rules
from pitboss.table.spots import HIT_OR_STAND, Action, Spot, Strategy


def chart(
    agent: AgentSpec,
    *,
    rules: str | Rules | None = None,
    plot: FilePath | None = None,
    game: str = "casino",
) -> ChartReport:
    """Chart a strategy for casino or duel, with its exact expectation and what each odd cell costs.

    A counter's chart has each index in its cell.
    """
    report = plan_chart(agent, game, rules, plot).report()
    draw(report, plot)
    return report


def plan_chart(
    agent: AgentSpec,
    name: str,
    rules: str | Rules | None,
    plot: FilePath | None,
    give_up: GiveUp | None = None,
) -> Charting | CounterCharting:
    check_plot_file(plot)
    game = read_game(
        TableOptions(one_of(name, "The game for chart", ("casino", "duel")), rules=rules), [agent]
    )
    factory = player_for(agent, game)
    if issubclass(factory.kind, CardCounter):
        return CounterCharting(factory.name, *read_counter(agent, factory, game.rules))
    return Charting(factory, game, give_up)


class Charting:
    def __init__(self, factory: AgentFactory, game: GameConfig, give_up: GiveUp | None) -> None:
        self._game = game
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
        game, cells, differences = self._game, self.cells(), []
        dealer = dealer_for(None, game)
        judge: Any = judge_of(game, "chart")(game, dealer and dealer.strategy)
        best = judge.best()
        shares = {upcard: judge.share_of_expectation(upcard, best) for upcard in VALUES}
        with self._strategy.checked(self._give_up):
            ev = judge.expectation(self._strategy)
            for row, upcard in ((row, upcard) for row in ROWS for upcard in VALUES):
                own, usual = (self._code(play, (row, upcard)) for play in (self._strategy, best))
                if own != usual:
                    changed = self._in_one_cell((row, upcard), best)
                    cost = shares[upcard] - judge.share_of_expectation(upcard, changed)
                    differences.append(Difference(str(row), value_name(upcard), own, usual, cost))
        differences.sort(key=lambda difference: -difference.cost)
        name, best_ev = self._factory.name, sum(shares.values())
        found = (name, game.house_rules, cells, ev, best_ev, differences, self.notes)
        return ChartReport(*found, game=game.name)

    def _code(self, strategy: Strategy, cell: Cell) -> str:
        row, upcard = cell
        spot = row.opening_spot(upcard, self._game.rules)
        return code_for(
            strategy, spot if self._game.has_bets else replace(spot, legal=HIT_OR_STAND)
        )

    def _in_one_cell(self, cell: Cell, elsewhere: Strategy) -> Strategy:
        def play(spot: Spot) -> Action:
            is_pair = spot.pair and not self._game.has_bets  # which has its row, though never split
            row = HandRow("pair", spot.pair or 0) if is_pair else row_of(spot)
            return (self._strategy if (row, spot.upcard) == cell else elsewhere)(spot)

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
        plain = replace(
            Charting(at_first, GameConfig(Casino, 1, book.rules), None).report(), cells=self.cells()
        )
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
