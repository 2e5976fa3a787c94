"""`pitboss chart`."""

from pitboss.runner.api.chart import plan_chart
from pitboss.runner.cli.commands.options import command, spec_argument
from pitboss.runner.cli.display.exact import UPCARDS, chart_lines
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.results.outputs import draw


@command(
    spec_argument("agent"),
    options="game rules plot",
    data="csv",
    example='pitboss chart basic --rules "2D H17"',
)
def chart(
    screen: Screen, format: str, agent: str, game: str, rules: str | None, plot: str | None
) -> None:
    """Show a strategy or a counter as a chart. AGENT is a SPEC."""
    charting = plan_chart(agent, game, rules, plot, screen.give_up)
    for note in charting.notes:
        screen.note(f"Note: {note}")
    is_csv = format == "csv"
    report = None if is_csv and plot is None else charting.report()
    try:
        if report is None or is_csv:
            cells = report.cells if report else charting.cells()
            rows = [[hand, *codes.values()] for hand, codes in cells.items()]
            screen.write("\n".join(",".join(row) for row in [["hand", *UPCARDS], *rows]))
        else:
            screen.show(*chart_lines(report))
    finally:  # a closed pipe must not cost the picture
        screen.warn(draw(report, plot))
