"""`chart`."""

from pitboss.agents.counting.counter import CardCounter
from pitboss.runner.analysis.charting import Charting, CounterCharting
from pitboss.runner.api.counters import read_counter
from pitboss.runner.api.inputs import TableOptions, read_game
from pitboss.runner.bots.factory import AgentSpec, FilePath
from pitboss.runner.bots.specs import player_for
from pitboss.runner.checks import one_of
from pitboss.runner.hooks import GiveUp
from pitboss.runner.results.chart import ChartReport
from pitboss.runner.results.outputs import check_plot_file, draw
from pitboss.table.rules import Rules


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
