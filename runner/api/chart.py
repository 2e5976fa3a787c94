"""Any strategy as a chart, set against basic strategy: the Python form of `pitboss chart`."""

from dataclasses import dataclass, field

from pitboss.agents.basic import basic_strategy
from pitboss.agents.charts.chart import ROWS, Cell, Chart, code_for, row_of
from pitboss.agents.strategies import House
from pitboss.runner.bots.checked import CheckedStrategy
from pitboss.runner.checks import AgentSpec, FilePath, Options
from pitboss.runner.engines.config import GameConfig
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.plots import check_plot_file, draw
from pitboss.runner.results.tabular import Row, Tabular
from pitboss.table.cards import VALUES, value_name
from pitboss.table.rules import Rules
from pitboss.table.spots import Action, Spot, Strategy

Codes = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Difference:
    """A cell that is not basic strategy. `cost` is what it alone loses a round, in units."""

    hand: str
    upcard: str
    play: str
    basic: str
    cost: float


@dataclass(frozen=True)
class ChartReport(Tabular):
    """`cells["hard 16"]["10"]` is a code such as "Rh". The differences come costliest first."""

    agent: str
    rules: Rules
    cells: Codes = field(repr=False)
    ev: float
    basic_ev: float
    differences: list[Difference] = field(repr=False)
    notes: list[str]

    def to_rows(self) -> list[Row]:
        """One row for each hand, with a column for each upcard."""
        return [{"hand": hand, **codes} for hand, codes in self.cells.items()]

    def _caption(self) -> str:
        return f"{self.agent} under {self.rules}: {self.ev:+.3%} a round"


def chart(
    agent: AgentSpec, *, rules: str | Rules | None = None, plot: FilePath | None = None
) -> ChartReport:
    """Chart a strategy for casino, with its exact expectation and what each odd cell costs."""
    check_plot_file(plot)
    report = Charting(Options("casino", agents=[agent], rules=rules), Hooks()).report()
    draw(report, plot)
    return report


class Charting:
    def __init__(self, options: Options, hooks: Hooks) -> None:
        game = GameConfig.read(options)
        self._rules = game.rules
        self._factory = game.player(options.agents[0])
        self._strategy = CheckedStrategy(self._factory, 1)
        self._give_up = hooks.give_up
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
