"""`chart`: any strategy as a grid, set against the best play."""

from dataclasses import replace
from functools import partial
from typing import Any

from pitboss.agents.charts.chart import ROWS, Cell, Chart, HandRow, code_for, row_of
from pitboss.agents.counting.counter import CardCounter
from pitboss.agents.counting.playbook import Playbook
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.bots.factory import AgentFactory, AgentSpec
from pitboss.runner.bots.playbooks import read_counter
from pitboss.runner.bots.specs import dealer_for, player_for
from pitboss.runner.caller import with_notes
from pitboss.runner.checks import FilePath, one_of
from pitboss.runner.exact.reports import ChartReport, CounterChart, Difference
from pitboss.runner.judges import judge_of
from pitboss.runner.output.files import check_plot_file, save_picture, writing_files_of
from pitboss.runner.simulation.inputs import one_run, read_game
from pitboss.table.cards import DECK, VALUES, value_name
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.rules import Rules
from pitboss.table.spots import HIT_OR_STAND, Action, Spot, Strategy


@one_run()
def chart(
    agent: AgentSpec,
    *,
    game: str = "casino",
    rules: str | Rules | None = None,
    plot: FilePath | None = None,
) -> ChartReport:
    """Chart a strategy for casino or duel, with its exact expectation and what each odd cell costs.

    A counter's chart has each index in its cell.
    """
    check_plot_file(plot)
    name = one_of(game, "The game for chart", ("casino", "duel"))
    config = read_game(name, rules=rules, counters=[agent])
    factory = player_for(agent, config)
    if issubclass(factory.kind, CardCounter):
        report: ChartReport = _counters_chart(factory.name, read_counter(factory, config.rules))
    else:
        report = _Charting(factory, config).report()
    if plot is not None:
        from pitboss.runner.exact.pictures import figure_of

        with writing_files_of(report):
            save_picture(figure_of(report), plot)
    return with_notes(report)


class _Charting:
    def __init__(self, factory: AgentFactory, game: GameConfig) -> None:
        self._game = game
        self._factory = factory
        self._strategy = CheckedStrategy(factory, 1)

    def report(self) -> ChartReport:
        game, differences = self._game, []
        with self._strategy.checked():
            cells = {
                str(row): {value_name(up): self._code(self._strategy, (row, up)) for up in VALUES}
                for row in ROWS
            }
        dealer = dealer_for(None, game)
        judge: Any = judge_of(game, "chart")(game, dealer and dealer.strategy)
        best = judge.best()
        shares = {upcard: judge.share_of_expectation(upcard, best) for upcard in VALUES}
        with self._strategy.checked():
            ev = judge.expectation(self._strategy)
            for row, upcard in ((row, upcard) for row in ROWS for upcard in VALUES):
                own, usual = (self._code(play, (row, upcard)) for play in (self._strategy, best))
                if own != usual:
                    changed = self._in_one_cell((row, upcard), best)
                    cost = shares[upcard] - judge.share_of_expectation(upcard, changed)
                    differences.append(Difference(str(row), value_name(upcard), own, usual, cost))
        differences.sort(key=lambda difference: -difference.cost)
        name, best_ev = self._factory.name, sum(shares.values())
        source = self._factory.strategy
        notes = list(source.notes) if isinstance(source, Chart) else []
        return ChartReport(
            name, game.name, game.house_rules, cells, ev, best_ev, differences, notes
        )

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


def _counters_chart(name: str, book: Playbook) -> CounterChart:
    count = book.scale.count(book.scale.start, book.rules.decks * len(DECK))
    at_first = AgentFactory.of(partial(book.strategy, count=count), name)
    plain = _Charting(at_first, GameConfig(Casino, 1, book.rules)).report()
    cells = {
        str(row): {value_name(up): _counters_cell(book, row, up) for up in VALUES} for row in ROWS
    }
    figures = vars(replace(plain, cells=cells))
    return CounterChart(**figures, insure=book.insure, bets=dict(book.bets))


def _counters_cell(book: Playbook, row: HandRow, upcard: int) -> str:
    spot = row.opening_spot(upcard, book.rules)
    steps, last = [], None
    for count in book.strategy.turning_points(spot):
        code = code_for(partial(book.strategy, count=count), spot)
        if code != last:
            steps.append(f"{code}{count:+}" if last else code)
        last = code
    return " ".join(steps)
