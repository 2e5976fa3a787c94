"""`chart`."""

from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.analysis.charting import Charting, CounterCharting
from pitboss.runner.api.counters import read_counter
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import player_for
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.chart import ChartReport
from pitboss.runner.results.outputs import check_plot_file, draw
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.rules import Rules


def chart(
    agent: AgentSpec, *, rules: str | Rules | None = None, plot: FilePath | None = None
) -> ChartReport:
    """Chart a strategy for casino, with its exact expectation and what each odd cell costs.

    A counter's chart has each index in its cell.
    """
    report = plan_chart(agent, rules, plot).report()
    draw(report, plot)
    return report


def plan_chart(
    agent: AgentSpec,
    rules: str | Rules | None,
    plot: FilePath | None,
    give_up: GiveUp | None = None,
) -> Charting | CounterCharting:
    check_plot_file(plot)
    game = GameConfig(Casino, 1, Rules(rules))
    factory = player_for(agent, game)
    if issubclass(factory.kind, CardCounter):
        return CounterCharting(factory.name, *read_counter(factory, game.rules))
    return Charting(factory, game.rules, give_up)
