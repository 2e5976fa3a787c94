"""`pitboss compare`."""

from rich.console import RenderableType
from rich.text import Text

from pitboss.runner.api.run import Run
from pitboss.runner.checks import Options
from pitboss.runner.cli.display.log import Log
from pitboss.runner.cli.display.progress import follow
from pitboss.runner.cli.display.screen import Screen
from pitboss.runner.cli.display.tables import casino_details, heading, new_table, seat_table, shown
from pitboss.runner.results.estimates import Estimate
from pitboss.runner.results.reports import Report, entries
from pitboss.runner.results.seats import SeatReport


def run(options: Options, screen: Screen) -> None:
    comparison = Run(options, rivals=True)
    log = None
    if options.given("table", "shoe") and options.format == "text":
        log = Log(screen, options.game, "messages", lambda _, rival: f"[rival {rival + 1}]")
    follow(comparison, screen, log, _layout)


def _layout(report: Report) -> list[RenderableType]:
    parts = heading(report)
    first, *others = entries(report)
    for number, rival in enumerate(entries(report), start=1):
        parts += ["", Text(f"Rival {number}: {rival.agent}", "bold cyan")]
        parts += [seat_table(rival, report), *casino_details(rival)]
    unit = "wins a round" if report.game == "showdown" else "units a round"
    table = new_table("On the same cards", "Difference", "95% interval", "Unit", numbers=2)
    for number, rival in enumerate(others, start=2):
        difference = shown(rival.difference or Estimate(), sign="+")
        table.add_row(f"Rival {number} minus rival 1", *difference, unit)
    return [*parts, "", table, "", *(_verdict(rival, first.agent) for rival in others)]


def _verdict(rival: SeatReport, first: str) -> Text:
    if rival.verdict in ("better", "worse"):
        style = "bold green" if rival.verdict == "better" else "bold red"
        return Text(f"{rival.agent} is {rival.verdict} than {first}.", style)
    if rival.difference and rival.difference.margin == 0:
        advice = "They won exactly the same in every shoe."
    elif rival.rounds_to_settle:
        advice = f"If this gap is real, about {rival.rounds_to_settle:,} rounds would settle it."
    else:
        advice = "It needs more rounds."
    return Text(f"{rival.agent} against {first} is too close to call. {advice}", "bold yellow")
