"""Clear ways to name a hand are read, and a legend that changes a code's meaning is not."""

import pytest

from pitboss import InputError, Rules, chart
from pitboss.agents.charts.reader import read_chart
from tests.support import DATA

CHARTS = DATA / "charts"
BASIC = (CHARTS / "basic-s17.csv").read_text()


def cells_of(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.csv").write_text(text, encoding)
    return read_chart(str(tmp_path / "mine.csv"), Rules("6D LS")).cells


@pytest.mark.parametrize("file", sorted((CHARTS / "labels").iterdir()), ids=lambda file: file.name)
def test_a_clear_chart_is_read(file):
    assert chart(file, rules="6D LS").differences == []


@pytest.mark.parametrize("label", ["8 or 18", "18/8", "soft 8/18", "soft 18 (A,7)", "A7-7"])
def test_more_ways_to_name_a_soft_hand(tmp_path, label):
    assert cells_of(tmp_path, BASIC.replace("soft 18", f'"{label}"')) == cells_of(tmp_path, BASIC)


def test_a_label_that_contradicts_itself_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read the row '17"):
        cells_of(tmp_path, BASIC.replace("soft 18", '"17 (A,7)"'))
    long = (CHARTS / "labels" / "pairs-in-their-own-column.csv").read_text()
    assert cells_of(tmp_path, long.replace("pair,NA,8,", "pair,16,8,")) == cells_of(tmp_path, long)
    with pytest.raises(InputError, match="a pair of 8 with another total"):
        cells_of(tmp_path, long.replace("pair,NA,8,", "pair,14,8,"))


def test_a_legend_that_tells_codes_by_their_case_is_refused():
    with pytest.raises(InputError, match="line 39: its legend says that 'h' means surrender"):
        chart(CHARTS / "own-legend.txt", rules="6D LS")


@pytest.mark.parametrize("legend", ["h=aufgeben", "Lower-case h is half", "'h' is for giving in"])
def test_it_is_refused_in_any_words(tmp_path, legend):
    with pytest.raises(InputError, match="its legend tells 'h' from 'H'"):
        cells_of(tmp_path, f"{BASIC.replace(',Rh', ',h')}\n{legend}\n")


@pytest.mark.parametrize(
    "legend",
    [
        "S = split",
        "S,Surrender",
        "H = hit; S = surrender; P = split",
        "Dh: double if allowed, otherwise stand",
        "Ds = Double, or hit if not allowed",
        "Dh = double or stand",
        "Ds: double if allowed; if not, hit",
        "Rh = surrender (if not allowed, then stand)",
        "Dh = double, otherwise stand instead",
        "P - stand pat",
        "Split = S, Stand = P",
        "H = Hold (take no card)",
        "H means surrender or else hit",
    ],
)
def test_a_legend_with_a_meaning_of_its_own_is_refused(tmp_path, legend):
    with pytest.raises(InputError, match="its legend says"):
        cells_of(tmp_path, f"{BASIC}\n{legend}\n")


@pytest.mark.parametrize(
    "legend",
    [
        "H = hit; S = stand; Dh = double if allowed otherwise hit; Rh = give up half, else hit",
        "Ds,Stand if doubling is not allowed",
        "P = split (double after split is allowed)",
        "Dh = Dbl, otherwise hit",
        "Dh / Ds: double, else hit / stand",
        "Ds = Double, or stand if not allowed; Dh = Double, or hit if not allowed",
        "Rh = surrender (if not allowed, then hit)",
        "S = Don't hit",
        "S. Wong says: double 11",
        "H = Karte\nS = keine Karte",
        "U = a code that is not used: stand",
    ],
)
def test_a_legend_that_agrees_is_passed_over(tmp_path, legend):
    assert cells_of(tmp_path, f"{BASIC}\n{legend}\n") == cells_of(tmp_path, BASIC)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_dash_is_read_in_any_encoding(tmp_path, encoding):
    text = BASIC.replace("hard 17,", "hard 17\N{EN DASH}18,")
    assert cells_of(tmp_path, text, encoding) == cells_of(tmp_path, BASIC)


def test_the_column_of_pairs_may_stand_anywhere(tmp_path):
    lines = (CHARTS / "labels" / "pairs-in-their-own-column.csv").read_text().splitlines()
    mirrored = "\n".join(",".join(reversed(line.split(","))) for line in lines)
    assert cells_of(tmp_path, mirrored) == cells_of(tmp_path, "\n".join(lines))
