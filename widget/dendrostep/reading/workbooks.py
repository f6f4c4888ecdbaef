"""An Excel workbook's sheet as a grid of cells."""

import io
import warnings
from itertools import islice
from typing import Any
from zipfile import ZipFile

from dendrostep.errors import InputError
from dendrostep.reading.grid import Grid, from_rows
from dendrostep.reading.numerals import is_number
from dendrostep.wording import did_you_mean, listing, quoted

LARGEST_UNPACKED = 500_000_000
ROWS_COMPARED = 1000


def from_workbook(content: bytes, sheet: Any) -> tuple[Grid, list[str]]:
    """The sheet's cells, and a note of which sheet it was if there are others."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl's, about styles and extensions
            return _read(content, sheet)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            "The file is not an Excel workbook that can be read. Open it in a spreadsheet "
            "program and save it as .xlsx or .csv."
        ) from error


def _read(content: bytes, sheet: Any) -> tuple[Grid, list[str]]:
    from openpyxl import load_workbook

    size = sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist())
    if size > LARGEST_UNPACKED:
        raise InputError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{LARGEST_UNPACKED / 1e6:.0f} MB. Save the sheet that you need as .csv."
        )
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets: dict[str, Any] = {page.title: page for page in book.worksheets}
    for page in sheets.values():
        page.reset_dimensions()  # many programs write them wrongly
    title = _sheet_with_data(sheets) if sheet is None else _named_sheet(list(sheets), sheet)
    grid = from_rows(enumerate(sheets[title].iter_rows(values_only=True), 1))
    if not grid.filled[1:].any(axis=0).all() or not grid.filled.all():
        _refuse_formulas_without_values(
            load_workbook(io.BytesIO(content), read_only=True)[title], grid
        )
    others = [name for name in sheets if name != title]
    note = f"Sheet {quoted(title)} was read. For another ({listing(others)}), pass sheet=."
    return grid, [note] if others else []


def _refuse_formulas_without_values(page: Any, grid: Grid) -> None:
    """A program that writes formulas does not work them out, and their column would look empty."""
    page.reset_dimensions()
    counts = dict(zip(grid.lines[:50].tolist(), grid.filled[:50].sum(axis=1).tolist(), strict=True))
    unworked = []
    for line, row in enumerate(islice(page.iter_rows(), 50), 1):
        formulas = [cell for cell in row if cell.data_type == "f" and '""' not in str(cell.value)]
        written = sum(
            cell.data_type != "f" and bool(str(cell.value or "").strip() or cell.value == 0)
            for cell in row
        )
        if formulas and counts.get(line, 0) <= written:
            unworked.append(formulas[0].coordinate)
    if len(unworked) > 1:  # a single row of them is the totals
        raise InputError(
            f"Cell {unworked[0]} holds a formula whose value was never saved. Open the workbook in "
            "a spreadsheet program and save it again."
        )


def _named_sheet(titles: list[str], sheet: Any) -> str:
    if isinstance(sheet, int) and 0 <= sheet < len(titles):
        return titles[sheet]
    if sheet not in titles:
        raise InputError(
            f"There is no sheet {quoted(sheet)}.{did_you_mean(sheet, titles)} "
            f"The sheets are {listing(titles, 30)}."
        )
    return sheet


def _sheet_with_data(sheets: dict[str, Any]) -> str:
    """The first with rows of numbers, unless a later one has more."""
    shown = [title for title, page in sheets.items() if page.sheet_state == "visible"]
    if len(shown) < 2:
        return (shown or list(sheets))[0]
    sizes = {
        title: sum(
            any(map(is_number, row))
            for row in islice(sheets[title].iter_rows(values_only=True), ROWS_COMPARED)
        )
        for title in shown
    }
    tables = [title for title in shown if sizes[title] > 1] or [max(shown, key=sizes.__getitem__)]
    if sizes[tables[0]] < max(sizes.values()):
        raise InputError(
            f"Several sheets hold numbers: {listing(tables)}. Choose one, as in "
            f"sheet={quoted(max(tables, key=sizes.__getitem__))}."
        )
    return tables[0]
