"""Charts that are saved as Excel workbooks."""

import datetime
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.styles import PatternFill

from pitboss import InputError
from pitboss.agents.charts.reader import read_chart
from tests.agents.basic_chart import (
    BASIC,
    CHARTS,
    PLAIN_ROWS,
    ROWS,
    RULES,
    printed,
)


@pytest.fixture
def workbook(tmp_path):
    """Sheets named for their hands, with a merged title, a margin and numeric cells."""

    def save(edit):
        book = Workbook()
        book.active.append(["Made for six decks"])
        sheets = {"Pairs": ROWS[24:], "Hard": PLAIN_ROWS[:16], "Soft": ROWS[16:24]}
        sheets["Surrender"] = [["hard 15", *[None] * 8, "Y"], ["hard 16", *[None] * 7, "Y"]]
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.append([None, None, "Dealer shows"])
            sheet.merge_cells("C1:L1")
            sheet.append([None, None, *range(2, 11), "A"])
            for label, *codes in rows:
                number = label.split()[1]
                sheet.append([None, int(number) if number.isdigit() else number, *codes])
        book["Surrender"].merge_cells("J4:L4")
        edit(book)
        book.save(tmp_path / "mine.xlsx")
        return tmp_path / "mine.xlsx"

    return save


def put(sheet, cell, value):
    return lambda book: book[sheet].__setitem__(cell, value)


def replace_in_archive(file, old, new):
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return file


def test_a_workbook_is_read_from_all_its_sheets_and_saved_values(workbook):
    file = workbook(put("Hard", "C3", "=D3"))
    replace_in_archive(file, b'"C3"><f>D3</f>', b'"C3" t="str"><f>D3</f><v>H</v>')
    assert printed(file) == BASIC


@pytest.mark.parametrize("far", ["A1048576", "XFD3", "XFD1048576", "Z50000"])
def test_empty_cells_add_nothing_to_a_workbook_s_size(workbook, far):
    def style(book):
        book["Hard"][far].fill = PatternFill("solid", fgColor="FFFF00")
        book["Soft"].merge_cells("AA20000:AB20001")

    assert printed(workbook(style)) == BASIC


def test_a_formula_hidden_by_a_merge_is_not_read(workbook):
    file = workbook(put("Soft", "N3", "=C3"))
    merges = b'<mergeCell ref="C1:L1"'
    replace_in_archive(file, merges, b'<mergeCell ref="M3:N3"/>' + merges)
    assert printed(file) == BASIC


def test_a_strict_workbook_is_told_how_to_be_saved(workbook):
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = b"purl.oclc.org/ooxml/spreadsheetml/main"
    file = replace_in_archive(workbook(lambda book: None), usual, strict)
    with pytest.raises(InputError, match=r"mine.xlsx: it is a Strict Open XML .* save it as"):
        read_chart(file, RULES)


def colour_a_surrender(book):
    book["Surrender"]["K3"] = None
    book["Surrender"]["K3"].fill = PatternFill("solid", fgColor="FF0000")


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (put("Soft", "D4", "Z"), "sheet 'Soft', row 4: soft 14 against upcard 3: 'Z'"),
        (put("Surrender", "J3", "=K3"), "sheet 'Surrender', cell J3: the formula has no saved"),
        (put("Hard", "B3", datetime.date(2024, 5, 8)), "row 3: .* has made a date of it"),
        (put("Hard", "XFD1048576", "x"), "over 100,000 cells"),
        (colour_a_surrender, "hard 15 against upcard 10: the cell has only a colour"),
    ],
)
def test_a_workbook_names_its_fault(workbook, edit, complaint):
    with pytest.raises(InputError, match=f"mine.xlsx.*{complaint}"):
        read_chart(workbook(edit), RULES)


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        (b"J4:XFD1048576", "over 100,000 cells"),
        (b" " * 2**23, "unpacks to over 4 MB"),
        (b"<", "not a workbook that can be opened. A chart is read from"),
    ],
    ids=["merged", "packed", "damaged"],
)
def test_a_huge_or_damaged_workbook_is_refused(workbook, new, complaint):
    file = replace_in_archive(workbook(lambda book: None), b"J4:L4", new)
    with pytest.raises(InputError, match=f"mine.xlsx.*{complaint}"):
        read_chart(file, RULES)


def test_text_is_read_without_importing_openpyxl():
    script = (
        "import sys, pitboss, pitboss.agents.charts.reader as reader;"
        "reader.read_chart(sys.argv[1], pitboss.Rules()); print('openpyxl' in sys.modules)"
    )
    command = [sys.executable, "-c", script, CHARTS / "basic-s17.csv"]
    assert subprocess.check_output(command, text=True) == "False\n"
