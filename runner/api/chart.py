"""`chart`."""

from pitboss.runner.analysis.charting import Charting
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import player_for
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.chart import ChartReport
from pitboss.runner.results.plots import check_plot_file, draw
from pitboss.table.games.casino import Casino
from pitboss.table.games.game import GameConfig
from pitboss.table.rules import Rules


def chart(
    agent: AgentSpec, *, rules: str | Rules | None = None, plot: FilePath | None = None
) -> ChartReport:
    """Chart a strategy for casino, with its exact expectation and what each odd cell costs."""
    report = plan_chart(agent, rules, plot).report()
    draw(report, plot)
    return report


def plan_chart(
    agent: AgentSpec,
    rules: str | Rules | None,
    plot: FilePath | None,
    give_up: GiveUp | None = None,
) -> Charting:
    check_plot_file(plot)
    game = GameConfig(Casino, 1, Rules(rules))
    return Charting(player_for(agent, game), game.rules, give_up)
