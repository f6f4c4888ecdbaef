"""A downloaded workbook's clusters are seen, and stay with their rows when it is sorted."""

import io

import pytest
import xlsxwriter
from openpyxl import load_workbook

HEADER = ["name", "x", "y"]
ROWS = [["Ann", 1, 2], ["Cy", 8, 9], ["Bo", 2, 1], ["Di", 9, 7]]
CLUSTERS = ["cluster", 0, 1, 0, 1]


def downloaded(me, *changes):
    """The sheet that comes back for a table in B3:D7, under a title."""
    book = xlsxwriter.Workbook(file := io.BytesIO())
    book.add_worksheet("Notes").autofilter("A1:B1")
    sheet = book.add_worksheet("People")
    sheet.write("B1", "People")
    for line, row in enumerate([HEADER, *ROWS], 2):
        sheet.write_row(line, 1, row)
    for change in changes:
        change(sheet)
    book.close()
    me.upload("people.xlsx", file.getvalue())
    me.do("count", "2")
    return load_workbook(io.BytesIO(me.download("rows")[1])).worksheets[-1]


def as_table(sheet):
    sheet.add_table("B3:D7", {"columns": [{"header": name} for name in HEADER]})


def test_an_excel_table_takes_the_column_in(me):
    sheet = downloaded(me, as_table, lambda sheet: sheet.write("H1", "Made in May"))
    (table,) = sheet.tables.values()
    assert table.ref == table.autoFilter.ref == "B3:E7"
    assert table.column_names == [*HEADER, "cluster"]
    assert len({column.id for column in table.tableColumns}) == 4
    assert [cell.value for cell in sheet["E"][2:]] == CLUSTERS


def test_a_filter_takes_the_column_in(me):
    sheet = downloaded(me, lambda sheet: sheet.autofilter("B3:D7"))
    assert (sheet.auto_filter.ref, sheet.parent["Notes"].auto_filter.ref) == ("B3:E7", "A1:B1")
    assert [cell.value for cell in sheet["E"][2:]] == CLUSTERS


@pytest.mark.parametrize("hidden", ["E:E", "E:XFD"])
def test_the_column_is_not_among_hidden_ones(me, hidden):
    sheet = downloaded(me, lambda sheet: sheet.set_column(hidden, None, None, {"hidden": True}))
    assert sheet["E3"].value == "cluster" and not sheet.column_dimensions["E"].hidden
    assert sheet.column_dimensions["F"].hidden == (hidden != "E:E")


def test_a_table_with_no_room_to_grow_comes_back_alone(me):
    sheet = downloaded(me, as_table, lambda sheet: sheet.write_column("E3", ["note", *"abab"]))
    assert not sheet.tables and [row[-1] for row in sheet.values] == CLUSTERS
    assert [row[0] for row in sheet.values] == ["name", "Ann", "Cy", "Bo", "Di"]
