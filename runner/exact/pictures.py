"""The picture of a chart."""

from matplotlib.figure import Figure

from pitboss.runner.exact.reports import (
    CODE_COLOURS,
    CODE_LEGEND,
    INDEX_LEGEND,
    ChartReport,
    CounterChart,
)
from pitboss.runner.output.pictures import label_for


def figure_of(report: ChartReport) -> Figure:
    is_counter = isinstance(report, CounterChart)
    figure = Figure((8, 15) if is_counter else (6, 10.5), layout="constrained")
    panel = figure.subplots()
    figure.suptitle(
        f"{label_for(report.agent)}, {report._setting()}\n{report._summary()}", weight="bold"
    )
    rows = report.cells.values()
    marked = set() if is_counter else {(cell.hand, cell.upcard) for cell in report.differences}
    for y, (hand, codes) in enumerate(report.cells.items()):
        for x, (upcard, cell) in enumerate(codes.items()):
            differs, steps = (hand, upcard) in marked, cell.split()
            weight, height = "bold" if differs else "normal", 1 / len(steps)
            for step, code in enumerate(steps):
                middle = y - 0.5 + (step + 0.5) * height
                panel.barh(middle, 1, height, x - 0.5, color=CODE_COLOURS[code[0]])
                style = {"weight": weight, "size": min(10, 24 * height) - 2 * is_counter}
                panel.text(
                    x,
                    middle,
                    code + ("*" if differs else ""),
                    style,
                    ha="center",
                    va="center_baseline",
                )
        if hand in ("soft 13", "pair 2"):
            panel.axhline(y - 0.5, color="black")
        elif is_counter:
            panel.axhline(y - 0.5, color="white")
    upcards = list(next(iter(rows)))
    panel.set_xticks(range(len(upcards)), upcards)
    panel.set_yticks(range(len(rows)), list(report.cells))
    panel.tick_params(length=0, labeltop=True, labelbottom=False)
    panel.set(xlim=(-0.5, len(upcards) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    legend = INDEX_LEGEND if is_counter else f"* differs from {report._standard()} strategy."
    panel.set_xlabel("\n".join([*CODE_LEGEND, legend]))
    return figure
