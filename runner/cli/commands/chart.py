"""`pitboss chart`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.api.chart import Charting, ChartReport
from pitboss.runner.checks import Options
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.tables import new_table
from pitboss.runner.hooks import Hooks
from pitboss.runner.results.plots import CODE_COLOURS, CODE_LEGEND, check_plot_file, draw
from pitboss.runner.results.reports import counted
from pitboss.table.cards import VALUES, value_name

_COSTLIEST = 10
_UPCARDS = [value_name(value) for value in VALUES]


def run(options: Options, screen: Screen) -> None:
    check_plot_file(options.plot)
    charting = Charting(options, Hooks(give_up=screen.give_up))
    for note in charting.notes:
        screen.note(f"Note: {note}")
    is_csv = options.format == "csv"
    report = None if is_csv and options.plot is None else charting.report()
    try:
        if report is None or is_csv:
            cells = report.cells if report else charting.cells()
            rows = [[hand, *codes.values()] for hand, codes in cells.items()]
            screen.write("\n".join(",".join(row) for row in [["hand", *_UPCARDS], *rows]))
        else:
            screen.show(*_grid(report), "", *_costs(report))
    finally:  # a closed pipe must not cost the picture
        draw(report, options.plot)


def _grid(report: ChartReport) -> list[RenderableType]:
    marked = {(cell.hand, cell.upcard) for cell in report.differences}
    lines: list[RenderableType] = [Text(f"{report.agent}, under {report.rules}", "bold")]
    kind = None
    for hand, codes in report.cells.items():
        if kind != (kind := hand.split()[0]):
            lines += ["", Text(" " * 9 + "".join(f" {up:4}" for up in _UPCARDS).rstrip(), "bold")]
        line = Text(f"{hand:9}")
        for upcard, code in codes.items():
            differs = (hand, upcard) in marked
            style = f"{'bold underline ' * differs}black on {CODE_COLOURS[code[0]]}"
            line.append(f" {code + '*' * differs:4}", style)
        lines.append(line)
    return [*lines, "", *(Text(line, "dim") for line in CODE_LEGEND)]


def _costs(report: ChartReport) -> list[RenderableType]:
    expectation = Text(
        f"Exact expectation: {report.ev:+.7f} units a round from a fresh shoe ({report.ev:+.4%})",
        "bold",
    )
    if not report.differences:
        return ["No cell differs from basic.", expectation]
    table = new_table("Costliest", "Plays", "Basic", "Units lost a round", numbers=3)
    for cell in report.differences[:_COSTLIEST]:
        table.add_row(f"{cell.hand} v {cell.upcard}", cell.play, cell.basic, f"{cell.cost:.7f}")
    count = f"* Differs from basic, in {counted(len(report.differences), 'cell')}."
    basic = f"Basic strategy:    {report.basic_ev:+.7f} units a round ({report.basic_ev:+.4%})"
    return [count, "", table, "", expectation, basic]
