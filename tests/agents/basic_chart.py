"""The published chart as text and rows, and a way to print any chart file like it."""

from pitboss import Rules
from pitboss.agents.charts.chart import ROWS as ALL_ROWS
from pitboss.agents.charts.chart import code_for
from pitboss.agents.charts.reader import read_chart
from tests.support import DATA

RULES = Rules("6D S17 DAS LS")
CHARTS = DATA / "charts"
BASIC = (CHARTS / "basic-s17.csv").read_text()
PLAIN = BASIC.replace("Rh", "H")  # with no surrenders
HEADER, *ROWS = (line.split(",") for line in BASIC.splitlines())
PLAIN_ROWS = [line.split(",") for line in PLAIN.splitlines()[1:]]
UPCARDS = ",".join(HEADER[1:])
UPCARD_VALUES = range(2, 12)


def codes_of(chart, row):
    return [code_for(chart, row.opening_spot(upcard, RULES)) for upcard in UPCARD_VALUES]


def printed(file):
    chart = read_chart(file, RULES)
    return as_text([HEADER, *([str(row), *codes_of(chart, row)] for row in ALL_ROWS)])


def as_text(rows, separator=","):
    return "".join(separator.join(cells) + "\n" for cells in rows)
