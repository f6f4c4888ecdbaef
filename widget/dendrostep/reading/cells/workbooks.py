"""An Excel workbook's sheet as cells, as they show on the screen."""

import io
import re
import warnings
from itertools import islice
from typing import Any
from zipfile import ZipFile

import numpy as np

from dendrostep.errors import InputError
from dendrostep.progress import report
from dendrostep.reading.cells.grid import Cells, Source, padded
from dendrostep.reading.cells.numerals import is_number
from dendrostep.reading.cells.text import normal
from dendrostep.wording import counted, did_you_mean, listing, quoted

ROWS_COMPARED = 1000
# openpyxl's quick mode tells of neither hidden cells nor formulas, so the sheet's XML is searched.
HIDDEN = re.compile(r'<(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')
FORMULA = re.compile(r'<c r="(\w+)"([^>]*)><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v>([^<]*)</v>)?')


def from_workbook(content: bytes, sheet: Any, hidden: Any, largest: int) -> Source:
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl's, about styles and extensions
            return _sheet(content, sheet, hidden, largest)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            "The file is not an Excel workbook that can be read. Open it in a spreadsheet "
            "program and save it as .xlsx or .csv."
        ) from error


def _sheet(content: bytes, sheet: Any, hidden: Any, largest: int) -> Source:
    from openpyxl import load_workbook
    from openpyxl.utils import coordinate_to_tuple, get_column_letter

    archive = ZipFile(io.BytesIO(content))
    if (size := sum(member.file_size for member in archive.infolist())) > largest:
        raise InputError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{largest / 1e6:.0f} MB. Save the sheet that you need as .csv."
        )
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets: dict[str, Any] = {page.title: page for page in book.worksheets}
    for page in sheets.values():
        page.reset_dimensions()  # many programs write them wrongly
    title = _title(sheets, sheet)
    found = []
    for line, row in enumerate(sheets[title].iter_rows(), 1):
        found.append(list(map(_as_it_reads, row)))
        report(f"row {line:,}")
    written = padded(found)

    xml = archive.read(sheets[title]._worksheet_path).decode()
    formulas = FORMULA.findall(xml) if "<f" in xml else []
    # A program that writes formulas does not work them out: it stores nothing, or 0 for each.
    is_stale = all(value in ("", "0") for *_, value in formulas)
    is_stale &= bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
    for place, attributes, formula, value in formulas:
        if is_stale or (not value and 't="str"' not in attributes):
            written[tuple(np.subtract(coordinate_to_tuple(place), 1))] = f"={formula or '…'}"

    rows, columns = np.zeros(written.shape[0], bool), np.zeros(written.shape[1], bool)
    for tag, attributes in HIDDEN.findall(xml) if "hidden=" in xml else []:
        span = [int(number) for number in re.findall(r'\b(?:r|min|max)="(\d+)"', attributes)]
        (rows if tag == "row" else columns)[min(span) - 1 : max(span)] = True
    rows &= (written != "").any(axis=1)
    columns &= (written != "").any(axis=0)
    lines, letters = (
        np.flatnonzero(rows) + 1,
        [get_column_letter(c + 1) for c in np.flatnonzero(columns).tolist()],
    )
    unseen = " and ".join(
        f"{counted(len(names), f'hidden {noun}')} ({listing(names)})"
        for noun, names in (("row", lines.tolist()), ("column", letters))
        if names
    )
    if unseen and hidden is None:
        ways = [("Use them", {"hidden": "use"}), ("Leave them out", {"hidden": "skip"})]
        raise InputError(f"Sheet {quoted(title)} has {unseen}.", ways)
    notes = [f"{'Used' if hidden == 'use' else 'Left out'} {unseen}."] if unseen else []
    if hidden == "skip":
        written[rows] = written[:, columns] = ""
    if others := [name for name in sheets if name != title]:
        notes.append(f"Sheet {quoted(title)} was read, and not {listing(others)}.")
    shown = Cells.of(written).without_empty()
    return Source("xlsx", shown, sheet=title, sheets=tuple(sheets), notes=tuple(notes))


def _as_it_reads(cell: Any) -> Any:
    """A percentage counts as it reads, and as the sheet's CSV has it: 45, not 0.45."""
    value = cell.value
    if isinstance(value, str) or value is None:
        return normal(value or "").strip()
    if "%" in cell.number_format and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return float(f"{value * 100:.15g}") if is_number(value) else value
    return value


def _title(sheets: dict[str, Any], sheet: Any) -> str:
    """The sheet asked for, or the first with rows of numbers unless a later one has more."""
    titles = list(sheets)
    if sheet is not None:
        if sheet in titles or (isinstance(sheet, int) and 0 <= sheet < len(titles)):
            return sheet if sheet in titles else titles[sheet]
        raise InputError(
            f"There is no sheet {quoted(sheet)}.{did_you_mean(sheet, titles)} "
            f"The sheets are {listing(titles, 30)}."
        )
    shown = [title for title in titles if sheets[title].sheet_state == "visible"] or titles[:1]
    rows = {t: islice(sheets[t].values, ROWS_COMPARED * (len(shown) > 1)) for t in shown}
    sizes = {title: sum(any(map(is_number, row)) for row in rows[title]) for title in shown}
    tables = [title for title in shown if sizes[title] > 1] or [max(shown, key=sizes.__getitem__)]
    if sizes[tables[0]] < max(sizes.values()):
        ways = [(f"Read {quoted(title)}", {"sheet": title}) for title in tables[:8]]
        raise InputError(f"Several sheets hold numbers: {listing(tables)}.", ways)
    return tables[0]
