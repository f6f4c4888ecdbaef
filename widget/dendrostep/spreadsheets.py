"""Files for a spreadsheet program, in which whatever people typed stays text."""

import csv
import re
from collections.abc import Iterable, Mapping
from io import BytesIO, StringIO
from typing import Any

import pandas as pd

from dendrostep.wording import printable

STARTS_FORMULA = re.compile(r"\s*[=@+-]")
# These call no function and name no cell: dashes and figures, or one signed number with its unit.
HARMLESS = re.compile(
    r"\s*[+-](?:[\d\s.,'%€£$¥-]*(?:[eE][+-]?\d+)?|[€£$¥]?[\d\s.,']*\d\s*(?:[^\W\d]|°)[\w /.]*)"
)
LONGEST_CELL = 32_000
WIDEST_COLUMN = 60


def delimited_file(
    rows: Iterable[Iterable[Any]],
    separator: str = ",",
    newline: str = "\r\n",
    encoding: str = "utf-8-sig",
) -> bytes:
    """A CSV file. It has no types, so only an apostrophe keeps text from running as a formula.

    >>> delimited_file([["=1+1", "-4.5", None, 2]], encoding="ascii")
    b"'=1+1,-4.5,,2\\r\\n"
    """
    text = StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(
        map(_defused, row) for row in rows
    )
    return text.getvalue().encode(encoding)


def _defused(cell: Any) -> Any:
    if not isinstance(cell, str):
        return "" if pd.isna(cell) else cell
    return f"'{cell}" if STARTS_FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell


def rows_of(table: pd.DataFrame) -> list[list[Any]]:
    """The header and the rows, without the index."""
    return [list(map(str, table.columns)), *table.astype(object).to_numpy().tolist()]


def workbook_file(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """An xlsx file with a sheet for each table."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, table in tables.items():
        sheet, rows = book.create_sheet(title), rows_of(table)
        sheet.freeze_panes = "B2"
        for column, values in enumerate(zip(*rows, strict=True), 1):
            widest = min(max(len(str(value)) for value in values) + 2, WIDEST_COLUMN)
            sheet.column_dimensions[get_column_letter(column)].width = widest
            for row, value in enumerate(values, 1):
                _fill_cell(sheet.cell(row, column), value)
            sheet.cell(1, column).font = Font(bold=True)
    book.save(file := BytesIO())
    return file.getvalue()


def _fill_cell(cell: Any, value: Any) -> None:
    """openpyxl would take text that starts with `=` for a formula."""
    if isinstance(value, str):
        cell.value = printable(value)[:LONGEST_CELL]
        cell.data_type, cell.number_format = "s", "@"
    elif not pd.isna(value):
        cell.value = value
