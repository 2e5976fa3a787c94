"""Whole kinds of chart in text: surrenders apart, pairs by total, and one cell a line."""

import re
from itertools import permutations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pitboss import InputError
from pitboss.agents.charts.chart import HandRow
from pitboss.agents.charts.reader import read_chart
from tests.agents.basic_chart import (
    BASIC,
    HEADER,
    PLAIN,
    PLAIN_ROWS,
    ROWS,
    RULES,
    UPCARDS,
    as_text,
    codes_of,
    printed,
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "mine.txt").write_text(text, encoding="utf-8")
        return tmp_path / "mine.txt"

    return save


def surrenders(label="{}", yes="R", no=""):
    rows = [[label.format(15), *[no] * 8, yes, no], [label.format(16), *[no] * 7, *[yes] * 3]]
    return as_text(rows)


def pairs_called(*names, rows=ROWS[24:]):
    pairs = [[f"pair {name}", *row[1:]] for name, row in zip(names, rows, strict=True)]
    return as_text([HEADER, *ROWS[:24], *pairs])


def cells_of(rows):
    """Each cell as its kind, its number, its upcard and its code."""
    return [
        [*row[0].split(), upcard, code]
        for row in rows
        for upcard, code in zip(HEADER[1:], row[1:], strict=True)
    ]


def as_cards(kind, number):
    if kind == "soft":
        return f"A,{int(number) - 11}"
    return number if kind == "hard" else f"{number},{number}"


def markdown(text):
    return "".join(f"| {line.replace(',', ' | ')} |\n" for line in text.splitlines())


def lined_up(text):
    rows = (line.split(",") for line in text.splitlines())
    return as_text([[row[0].ljust(13), *(cell.ljust(3) for cell in row[1:])] for row in rows], " ")


def turned(rows):
    return as_text(zip(*rows, strict=True))


def with_suffixes(text):
    return re.sub(r"(?m)^(hard|soft|pair) (\w+)", lambda m: m[2] + m[1][0].upper(), text)


LONG = as_text(cells_of(ROWS))
YES_NO_PAIRS = as_text(
    [row[0].split()[1], *("Y" if code == "P" else "N" for code in row[1:])] for row in ROWS[24:]
)
SAME_CHART = {
    "corner": PLAIN + f"Late surrender,{UPCARDS}\n" + surrenders(yes="Y", no="N"),
    "subheading": PLAIN + f"Surrender\nHard,{UPCARDS}\n" + surrenders(yes="Y", no="N"),
    "foreign heading": PLAIN + "Pairs\nAufgeben\n" + surrenders(no="-"),
    "foreign heading, noes": PLAIN + "Pairs\nAufgeben\n" + surrenders(no="N"),
    "surrenders first": f"Surrender,{UPCARDS}\n" + surrenders(yes="Y") + PLAIN,
    "short header": PLAIN + "Surrender\nHand,9,10,A\n15,,R,\n16,R,R,R\n",
    "pair in surrenders": PLAIN + "Surrender\n" + surrenders() + "8,8" + ",N" * 10,
    "surrenders lined up": lined_up(PLAIN + "Surrender\n" + surrenders(yes="SUR")),
    "surrenders twice": BASIC + "Surrender\n" + surrenders(yes="Rh"),
    "surrender as a type": as_text([["type", *HEADER], *(r[0].split() + r[1:] for r in PLAIN_ROWS)])
    + surrenders("surrender,{}", "Y", "N"),
    "title": "Six decks with late surrender\n" + BASIC,
    "note over splits": as_text([HEADER, *ROWS[:24]]) + "Pairs (no surrender)\n" + YES_NO_PAIRS,
    "prose that agrees": BASIC + "Surrender 16 vs 9, 10 or A\n",
    "legends": BASIC + "Key,H,Hit,S,Stand,D,Double\nDAS,Yes\nSurrender,Yes\nInsurance" + ",N" * 10,
    "legends of splits": BASIC
    + "P/D,Split if DAS else double\nPh,Pd,Ps\nNines,split or stand\nP.S.,Good luck",
    "rules after surrenders": PLAIN + "Surrender\n" + surrenders() + "S17,Yes",
    "never asked": BASIC
    + as_text([hand, *"-?" * 5] for hand in ("hard 0", "soft 11", "21", "22", "hard 26", "22+")),
    "aces as 2": pairs_called(*range(4, 21, 2), 2),
    "aces as 12": pairs_called(*range(4, 21, 2), 12),
    "aces as 22": pairs_called(*range(4, 21, 2), 22),
    "aces as A": pairs_called(*range(4, 21, 2), "A"),
    "aces as 12, first": pairs_called(12, *range(4, 21, 2), rows=[ROWS[-1], *ROWS[24:-1]]),
    "long, cards": as_text([as_cards(*cell[:2]), *cell[2:]] for cell in cells_of(ROWS)),
    "long, spaces": LONG.replace(",", " "),
    "long, letters": as_text([kind[0].upper(), *rest] for kind, *rest in cells_of(ROWS)),
    "long, index": ",type,hand,dealer,action\n"
    + as_text([str(n), *cell] for n, cell in enumerate(cells_of(ROWS))),
    "long, flags": "total,dealer,action,soft,pair\n"
    + as_text([*rest, str(k == "soft"), str(k == "pair")] for k, *rest in cells_of(ROWS)),
    "long, surrenders": as_text(cells_of(PLAIN_ROWS))
    + "".join(f"surrender,{cell},Y\n" for cell in ("15,10", "16,9", "16,10", "16,A")),
    "long, markdown": markdown("Kind,Hand,Upcard,Preference\n" + LONG),
    "markdown": markdown(BASIC.replace("A\n", "A\n" + ":-:," * 10 + "--:\n", 1))
    .replace("Dh", r"D\|H")
    .replace("| S ", "| **S** ")
    .replace("| P ", "| _P_ ")
    .replace("| hard 15", "hard 15"),
    "suffixes": with_suffixes(BASIC),
    "suffixes, small": with_suffixes(BASIC).lower(),
    "suffixes, lined up": lined_up(with_suffixes(BASIC)),
    "suffixes, turned": turned(line.split(",") for line in with_suffixes(BASIC).splitlines()),
    "suffixes, long": as_text([n + kind[0], *rest] for kind, n, *rest in cells_of(ROWS)),
    "suffixes, ranges": re.sub(r"14[HS],.*\n", "", with_suffixes(BASIC))
    .replace("13H", "13-14H")
    .replace("13S", "13S-14S")
    .replace("17H", "17H+")
    .replace("19S", "19+S"),
    "suffixes, surrenders": with_suffixes(PLAIN) + "Surrender\n" + surrenders("{}H"),
    "suffixes, pairs as plurals": re.sub(r"pair (\w+)", r"\1s", BASIC).replace("soft 18", "18s"),
    "plurals in prose": BASIC + "12s vs 2 hit\n17S,Yes\n",
    "turned sections": turned([HEADER, *ROWS[:16]]) + turned([HEADER, *ROWS[16:]]),
}


@pytest.mark.parametrize("name", SAME_CHART)
def test_each_kind_is_the_same_chart(saved, name):
    assert printed(saved(SAME_CHART[name])) == BASIC


@pytest.mark.parametrize(
    "heading",
    ["## Late Surrender", "# surrender (if allowed)", "When to surrender", "Give up"],
)
@pytest.mark.parametrize(("yes", "no"), [("Y", "N"), ("SUR", "\u2014"), ("\u2713", "")])
def test_surrenders_under_any_heading(saved, heading, yes, no):
    text = f"{PLAIN}Pairs\n{heading}\nYou,{UPCARDS}\n{surrenders(yes=yes, no=no)}"
    assert printed(saved(text)) == BASIC


@pytest.mark.parametrize("label", ["Surrender {}", "{} surrender", "R{}", "hard {} (SUR)"])
def test_surrender_rows_need_no_heading(saved, label):
    assert printed(saved(PLAIN + "Pairs\n" + surrenders(label, "Y", "N"))) == BASIC


@pytest.mark.parametrize("table", ["Surrender\n8-8", "Surrender pairs\n8", "Surrender 8,8"])
def test_a_pair_surrenders_or_else_splits(saved, table):
    chart = read_chart(saved(BASIC + table + ",N" * 9 + ",Y"), RULES)
    assert codes_of(chart, HandRow("pair", 8)) == [*"P" * 9, "Rp"]


@pytest.mark.parametrize("order", list(permutations(range(4)))[::3])
def test_one_cell_a_line_has_its_columns_in_any_order(saved, order):
    assert printed(saved(as_text([cell[n] for n in order] for cell in cells_of(ROWS)))) == BASIC


REFUSED = {
    "it has only hard rows": as_text([HEADER, *ROWS[:16]]),
    "line 2: hard 5 against upcard 2: 'green' is a colour": BASIC.replace(",H", ",green"),
    "no codes beside them, and colours": as_text([HEADER, *([row[0]] for row in ROWS)]),
    "there is no pair that totals 7": pairs_called(4, 6, 7, *range(10, 21, 2), 2),
    "there is no pair 12": pairs_called(*range(2, 11), 12),
    "pair 6 against upcard 7 is 'P', which": pairs_called(4, 6, 8, 10, 12, 12, 14, 16, 18, 20)
    + "pair 12"
    + ",P" * 10,
    "could be hard 15 or soft 15": PLAIN + surrenders("Surrender {}s"),
    "the plays in '18S v 2 Ds' are not under": BASIC + "18S v 2 Ds",
    "cannot read the row '13H-14S'": BASIC.replace("hard 13", "13H-14S"),
    "could be hard 8 or pair 8": BASIC + "Pairs\n8,,,,,,,,,,R",
    "line 36: the plays in '16;;;;;;;;R;R;R' are not under": PLAIN + "16;;;;;;;;R;R;R",
    "line 36: 'Surrender 16 vs 10' says when to surrender in": PLAIN + "Surrender 16 vs 10",
    "line 38: '16, 9, 10, A' says when": PLAIN + 'Surrender\nHand,Against\n16,"9, 10, A"',
    "upcard 10: 'X' is in a table of surrenders": PLAIN + "Surrender\n" + surrenders(yes="X"),
    "upcard 10 is 'N', which disagrees": BASIC + "Surrender 15" + ",N" * 10,
    "upcard 10 is 'Rs', which disagrees": PLAIN + surrenders(yes="Rs"),
    "a play is missing for hard 5 against upcard 2": LONG.partition("\n")[2],
    "line 341: 'X' is not an upcard": LONG + "hard,5,X,H",
    "line 341: 'sfot' is not hard": LONG + "sfot,5,2,H",
    "a spreadsheet has made a date of it": BASIC.replace("hard 5", "8-May"),
    "over 10,000 lines": BASIC + "more\n" * 10_000,
    "no header row.*Markdown": '{"hard": {"5": {"2": "H"}}}',
}


@pytest.mark.parametrize("complaint", REFUSED)
def test_what_cannot_be_read_is_named(saved, complaint):
    with pytest.raises(InputError, match=f"mine.txt.*{complaint}"):
        read_chart(saved(REFUSED[complaint]), RULES)


def test_a_remark_stands_in_for_a_row_that_is_left_out(saved):
    chart = read_chart(saved(re.sub("pair 10.*", "Tens,always split", BASIC)), RULES)
    assert codes_of(chart, HandRow("pair", 10)) == ["P"] * 10


@settings(max_examples=150)
@given(
    separator=st.sampled_from([",", ";", "\t", "|"]),
    stray_separator=st.sampled_from([None, None, None, ",", ";", "\t", " "]),
    heading=st.sampled_from(["", "## Surrender", "Give up", "Notes", "Hard totals", "Key"]),
    repeats_header=st.booleans(),
    label=st.sampled_from(["{}", "hard {}", "Surrender {}", "R{}", "my {}!", "sixteen", "", "R"]),
    total=st.integers(12, 20),
    upcards=st.sets(st.integers(0, 9), min_size=1),
    yes=st.sampled_from(["R", "SUR", "Rh"]),
    no=st.sampled_from(["", "-", "N", "S"]),
    position=st.integers(0, len(ROWS) + 1),
)
def test_a_line_of_plays_is_used_or_named(
    tmp_path_factory,
    separator,
    stray_separator,
    heading,
    repeats_header,
    label,
    total,
    upcards,
    yes,
    no,
    position,
):
    """The chart has no surrenders but those of one more line, written anyhow and put anywhere."""
    assume("{}" in label or len(upcards) > 2)  # or else it could be a legend, such as "R, SUR"
    cells = [label.format(total), *(yes if column in upcards else no for column in range(10))]
    lines = [separator.join(row) for row in (HEADER, *PLAIN_ROWS)]
    added = [heading, *lines[:repeats_header], (stray_separator or separator).join(cells)]
    lines[position:position] = added
    file = tmp_path_factory.mktemp("chart") / "chart.txt"
    file.write_text("\n".join(lines))
    try:
        codes = codes_of(read_chart(file, RULES), HandRow("hard", total))
        outcome = {column for column, code in enumerate(codes) if code.startswith("R")}
    except InputError as error:
        outcome = "named" if re.search(rf"line {position + len(added)}\b", str(error)) else error
    assert outcome in (upcards, "named")
