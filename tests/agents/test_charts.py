"""Users' chart files, as they really save them."""

import re

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitboss import Action, InputError, Rules, Spot, chart
from pitboss.agents.charts.chart import ROWS as ALL_ROWS
from pitboss.agents.charts.chart import HandRow
from pitboss.agents.charts.reader import read_chart
from tests.support import DATA

CHARTS = DATA / "charts"
BASIC = (CHARTS / "basic-s17.csv").read_text()
HEADER, *ROWS = (line.split(",") for line in BASIC.splitlines())
AS_CSV = "chart --rules '6D S17 DAS LS' --format csv"


@pytest.mark.parametrize("file", sorted(CHARTS.glob("*layouts/*")), ids=lambda file: file.name)
def test_each_layout_is_the_same_chart(cli, file):
    assert cli(AS_CSV, file) == (0, BASIC, "")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("empty-cell", "line 23: soft 18 against upcard 3: the cell is empty"),
        ("missing-row", "missing for hard 13"),
        ("numeric-codes", "hard 5 against upcard 2: '0' is a number"),
        ("rows-disagree", "hard 16 against upcard 2 is 'H', which disagrees"),
        ("unknown-code", "hard 12 against upcard 4: 'Z' is not a play"),
    ],
)
def test_refusals_name_the_file_the_cell_and_the_cause(cli, name, complaint):
    status, out, err = cli(AS_CSV, CHARTS / "refused" / f"{name}.csv")
    assert (status, out) == (2, "")
    assert f"{name}.csv" in err
    assert complaint in err


def as_cards(label):
    kind, number = label.split()
    if kind == "pair":
        return f"{number}-{number}"
    return f"A-{int(number) - 11}" if kind == "soft" else number


CODE_STYLES = [
    {},
    {"Dh": "D/H", "Ds": "D/S", "Rh": "R/H", "P": "SP"},
    {"H": "Hit", "S": "Stand", "P": "Split", "Dh": "Double", "Rh": "SUR"},
]


@settings(max_examples=150)
@given(
    separator=st.sampled_from([",", ";", "\t", " | ", None]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    label=st.sampled_from([str, as_cards, lambda label: label.replace(" ", "")]),
    codes=st.sampled_from(CODE_STYLES),
    title=st.sampled_from([[], ["Ma stratégie, 6 decks", ""], ["Pairs, soft and hard totals"]]),
    footer=st.sampled_from([[], ["", "H = hit, S = stand, D = double if allowed"]]),
    rows=st.permutations(ROWS),
    columns=st.permutations(range(1, 11)),
)
def test_differences_mix_freely(
    tmp_path_factory,
    separator,
    encoding,
    line_end,
    case,
    label,
    codes,
    title,
    footer,
    rows,
    columns,
):
    grid = [["hand", *(HEADER[column] for column in columns)]]
    grid += [[label(row[0]), *(codes.get(row[c], row[c]) for c in columns)] for row in rows]
    lines = [
        separator.join(cells) if separator else "".join(cell.ljust(9) for cell in cells)
        for cells in grid
    ]
    file = tmp_path_factory.mktemp("chart") / "chart.txt"
    file.write_bytes(case(line_end.join([*title, *lines, *footer])).encode(encoding))
    rules = Rules("LS")
    assert read_chart(file, rules).cells == read_chart(CHARTS / "basic-s17.csv", rules).cells


@pytest.fixture
def edited(tmp_path):
    def write(old, new):
        assert old in BASIC
        (tmp_path / "mine.csv").write_text(BASIC.replace(old, new))
        return tmp_path / "mine.csv"

    return write


@pytest.mark.parametrize("note", ["VÉRIFIÉ", "Luë Déné-Siçlötô"])
def test_accented_notes_leave_utf_8_readable(cli, tmp_path, note):
    """Taken for Windows-1252, the "≥" would be lost."""
    header, *lines = BASIC.replace("hard 17", "≥17").splitlines()
    text = "\n".join([f"{header},note", *(f'{line},"{note}"' for line in lines)])
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    assert cli(AS_CSV, tmp_path / "mine.csv") == (0, BASIC, "")


def sections(hard, soft, pairs):
    lines = [",".join(HEADER)]
    for heading, rows in ((hard, ROWS[:16]), (soft, ROWS[16:24]), (pairs, ROWS[24:])):
        lines += [heading, *(",".join([row[0].split()[1], *row[1:]]) for row in rows)]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        sections("Hard", "Soft totals - dealer stands on soft 17", "Pairs: split or not"),
        sections("Hard", "Soft totals, excluding pairs", "Splits"),
        sections("Hard", "Soft", "Pairs").replace("\n12,", ",,P,Split\n12,"),
        BASIC.replace("Rh", "H") + "SURRENDER\n16,,,,,,,,SUR,SUR,SUR\n15,,,,,,,,,SUR,\n",
        BASIC + "4-8,decks\nSoft 17,dealer stands\nAces,always split\nS17\n",
        BASIC.replace("Rh", "Uh").replace("soft 13", "A2 (13)").replace("hard 5", "up to 5"),
        pandas.DataFrame(ROWS, columns=HEADER).to_string(),
        pandas.DataFrame(ROWS, columns=HEADER).replace("Dh", "Double Down").to_string(index=False),
        "\n".join("".join(map("{:9}".format, cells)) for cells in zip(HEADER, *ROWS, strict=True)),
    ],
    ids=range(9),
)
def test_more_layouts(cli, edited, text):
    assert cli(AS_CSV, edited(BASIC, text)) == (0, BASIC, "")


def test_a_bare_double_on_soft_18_stands_and_says_so(cli, edited):
    status, out, err = cli(AS_CSV, edited("Ds", "D"))
    assert (status, out) == (0, BASIC)
    assert "soft 18 v 3 is a bare 'D'" in err


def test_a_conditional_split_follows_the_rules(edited):
    file = edited("pair 4,H,H,H,P,P", "pair 4,N,N,N,Ph,Y/N")
    for rules, code in (("DAS", "P"), ("NDAS", "H")):
        cells = chart(file, rules=rules).cells["pair 4"]
        assert [cells["4"], cells["5"], cells["6"]] == ["H", code, code]


@pytest.mark.parametrize(
    ("code", "otherwise"),
    [
        *((code, "Dh") for code in ("Pd", "P/D", "P/Dh", "SP/D", "Split/Double")),
        *((code, "S") for code in ("Ps", "P/S", "p / s", "Split if DAS else stand")),
        ("P/Ds", "Ds"),
    ],
)
def test_a_conditional_split_may_double_or_stand_instead(cli, edited, code, otherwise):
    row = "pair 4,H,H,H,P,{},"
    file = edited(row.format("P"), row.format(code))
    with_das, without = (read_chart(str(file), Rules(it)).cells for it in ("DAS", "NDAS"))
    assert with_das == read_chart(str(edited(row.format("P"), row.format("P"))), Rules()).cells
    plain = edited(row.format("P"), row.format(otherwise))
    assert without == read_chart(str(plain), Rules("NDAS")).cells


def test_a_pair_that_may_neither_split_nor_double_hits(edited):
    file = edited("pair 4,H,H,H,P,P", "pair 4,H,H,H,P,Pd")
    spot = HandRow("pair", 4).opening_spot(6, rules := Rules("NDAS D10"))
    assert read_chart(file, rules)(spot) is Action.HIT


NO_PAIRS = CHARTS / "no-pairs.csv"


@pytest.mark.parametrize(
    "command",
    [
        "chart --format csv",
        "odds casino --agent",
        "simulate casino --rounds 2000 --seed 1 --engine compiled --agent",
    ],
)
def test_pairs_may_be_left_out_where_none_is_split(cli, edited, command):
    command = command.replace(" --", " --rules '1D SPL0' --", 1)
    whole = cli(command, edited(BASIC, BASIC))
    status, out, _ = cli(command, edited(BASIC, NO_PAIRS.read_text()))
    assert status == 0
    assert without_timing(out) == without_timing(whole.out)


def without_timing(report):
    return re.sub(r"engine, .*", "engine", report)


@pytest.mark.parametrize("file", [NO_PAIRS, CHARTS / "basic-s17.csv"])
def test_with_no_rules_a_chart_only_hits_and_stands(file):
    with_rules, without = read_chart(CHARTS / "basic-s17.csv", Rules()), read_chart(file, None)
    legal = frozenset({Action.HIT, Action.STAND})
    for total, soft, pair in [(*row.total, row.number * (row.kind == "pair")) for row in ALL_ROWS]:
        for spot in (Spot(total, soft, pair or None, up, legal) for up in range(2, 12)):
            assert without(spot) is with_rules(spot)


def test_pairs_are_needed_where_one_may_be_split():
    with pytest.raises(InputError, match=r"missing for pair 2, .* rules let a pair be split"):
        read_chart(NO_PAIRS, Rules("SPL1"))


def test_soft_totals_are_needed_in_any_game(edited):
    with pytest.raises(InputError, match="needs soft totals as well"):
        read_chart(edited(BASIC, BASIC.partition("soft")[0]), None)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("hard 12,H", "hard 12,P", "not a pair"),
        ("hard 12,H", "hard 12,Ps", "not a pair"),
        ("pair 2,P", "pair 2,Splits", "'Splits' is not a play"),
        ("hard 12,H", "hard 12,H,H", "more plays than"),
        ("hard 12,", "hard 32,", "there is no hard 32"),
        ("hard 12,", ",", "no hand beside them"),
        (",9,10,A", ",9,10,", "no column for upcard A"),
        ("hard 8" + ",H" * 10, "hard 8" + "," * 10, "missing for hard 8"),
        ("hard 8" + ",H" * 10, "hrad 8,,,,Dh,Dh", "cannot read the row 'hrad 8'"),
        (BASIC, BASIC + "Sixteen,,,,,,,,R,R,R", "cannot read the row 'Sixteen'"),
        (BASIC, "", "no header"),
        (BASIC, "PK\3\4\0\0\0 zipped", "not text"),
        (BASIC, BASIC + " " * 2**20, "over 1 MB"),
    ],
    ids=lambda text: text[:15].replace("\0", ""),
)
def test_nothing_is_guessed(edited, old, new, complaint):
    with pytest.raises(InputError, match=f"mine.csv.*{complaint}"):
        read_chart(edited(old, new), Rules())


@pytest.mark.parametrize("name", ["a.json", "a.xls", "a.ods", "a.numbers", r"C:\charts\a.pdf"])
def test_any_other_file_is_told_which_formats_are_read(cli, name):
    status, out, err = cli(AS_CSV, name)
    assert (status, out) == (2, "")
    assert "Markdown (.md) or an Excel workbook (.xlsx)" in " ".join(err.split())
