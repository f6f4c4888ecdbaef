"""The files of spreadsheet and statistics programs. pandas and openpyxl read them."""

import io
import re
import warnings
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_number
from dendrostep.reading.cells.text import normal
from dendrostep.reading.layout import Source
from dendrostep.wording import counted, did_you_mean, listing, quoted

# How each format starts, what it is called, and the package that reads it.
FORMATS = {
    "ods": (rb"PK\x03\x04.{,200}opendocument", "an OpenDocument workbook", "odfpy"),
    "xlsx": (rb"PK\x03\x04", "an Excel workbook", "openpyxl"),
    "xls": (rb"\xd0\xcf\x11\xe0", "an old Excel workbook", "xlrd"),
    "sav": (rb"\$FL[23]", "an SPSS file", "pyreadstat"),
    "dta": (rb"<stata_dta>|[n-s][\x01\x02]\x01", "a Stata file", "pandas"),
    "parquet": (rb"PAR1\x15", "a Parquet file", "pyarrow"),
}
ROWS_COMPARED, CLEAR_LEAD = 1000, 3
# openpyxl's quick mode tells of neither hidden cells nor formulas, so the sheet's XML is searched.
HIDDEN = re.compile(r'<(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')
FORMULA = re.compile(r'<c r="(\w+)"([^>]*)><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v>([^<]*)</v>)?')

Rows = dict[int, list[Any]]


def program_format(content: bytes) -> str | None:
    return next((name for name in FORMATS if re.match(FORMATS[name][0], content, re.S)), None)


def from_program(content: bytes, format: str, options: Any, largest: int) -> Source:
    _, title, package = FORMATS[format]
    instead = "Open it in its own program and save it as .xlsx or .csv."
    try:
        members = ZipFile(io.BytesIO(content)).infolist() if content[:2] == b"PK" else []
        if (size := sum(member.file_size for member in members)) > largest:
            raise InputError(f"The workbook unpacks to {size / 1e6:,.0f} MB, over the limit.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            if format in ("sav", "dta", "parquet"):
                return Source(format, frame=_frame(content, format))
            return _from_workbook(content, format, options.get("sheet"), options.get("hidden"))
    except (InputError, MemoryError):
        raise
    except ImportError as error:
        hint = f"Or install it: pip install {package}"
        raise InputError(f"To read {title} takes {package}. {instead}", hint=hint) from error
    except Exception as error:  # they pass on whatever their zip and XML readers raise
        raise InputError(f"The file is not {title} that can be read. {instead}") from error


def _frame(content: bytes, format: str) -> pd.DataFrame:
    """Codes give way to their labels where all have one. A scale may name only its two ends."""
    if format == "parquet":
        return pd.read_parquet(io.BytesIO(content))
    read: Any = pd.read_spss if format == "sav" else pd.read_stata
    with TemporaryDirectory() as folder:
        (path := Path(folder, "table")).write_bytes(content)
        frame, labelled = (read(path, convert_categoricals=wanted) for wanted in (False, True))
    for name, column in labelled.select_dtypes("category").items():
        if all(isinstance(level, str) for level in column.cat.categories):
            frame[name] = column.cat.as_unordered()
    return frame


def _from_workbook(content: bytes, format: str, sheet: Any, hidden: Any) -> Source:
    engines: Any = {"xlsx": "openpyxl", "xls": "xlrd", "ods": "odf"}
    file: Any = pd.ExcelFile(io.BytesIO(content), engines[format])
    titles = shown = list(map(str, file.sheet_names))
    if format == "xlsx":
        shown = [page.title for page in file.book.worksheets if page.sheet_state == "visible"]
    title = _title(file, shown or titles, sheet)
    rows, notes = dict(_rows(file, title)), []
    if format == "xlsx":
        archive = ZipFile(io.BytesIO(content))
        xml = archive.read(file.book[title]._worksheet_path).decode()
        _show_uncalculated(rows, xml, archive.read("xl/workbook.xml"))
        notes += _settle_hidden(rows, xml, title, hidden) if "hidden=" in xml else []
    if others := [name for name in titles if name != title]:
        notes.append(f"Sheet {quoted(title)} was read, and not {listing(others)}.")
    source = Source.of(format, chain(*rows.values()), [*map(len, rows.values())], [*rows])
    source.lengths[:] = source.cells.shape[1]
    return replace(source, sheet=title, sheets=tuple(titles), notes=tuple(notes))


def _rows(file: Any, title: str) -> Any:
    """Each row's number, and its cells. pandas would not tell which are percentages."""
    if file.engine != "openpyxl":
        table = file.parse(title, header=None, dtype=object, na_filter=False).fillna("")
        return enumerate((list(map(_tidy, row)) for row in table.to_numpy()), 1)
    (page := file.book[title]).reset_dimensions()  # many programs write them wrongly
    return ((n, list(map(_as_it_reads, row))) for n, row in enumerate(page.iter_rows(), 1) if row)


def _tidy(value: Any) -> Any:
    return normal(value or "").strip() if isinstance(value, str | None) else value


def _as_it_reads(cell: Any) -> Any:
    """A percentage counts as it reads, and as the sheet's CSV has it: 45, not 0.45."""
    style = cell.number_format if isinstance(cell.value, int | float) else ""
    is_percent = "%" in style and "%" in re.sub(r'"[^"]*"|\\.', "", style)
    return float(f"{cell.value * 100:.15g}") if is_percent else _tidy(cell.value)


def _show_uncalculated(rows: Rows, xml: str, settings: bytes) -> None:
    """A program that writes formulas does not work them out: it stores nothing, or 0 for each."""
    from openpyxl.utils import coordinate_to_tuple

    formulas = FORMULA.findall(xml) if "<f" in xml else []
    is_stale = all(value in ("", "0") for *_, value in formulas)
    is_stale &= bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
    for place, attributes, formula, value in formulas:
        if is_stale or (not value and 't="str"' not in attributes):
            line, column = coordinate_to_tuple(place)
            rows[line][column - 1] = f"={formula or '…'}"


def _hidden(xml: str, kind: str) -> set[int]:
    """The numbers of the rows that are hidden, or of the columns. Those come in runs."""
    found = (attributes for tag, attributes in HIDDEN.findall(xml) if tag == kind)
    runs = (list(map(int, re.findall(r'\b(?:r|min|max)="(\d+)"', each))) for each in found)
    return {n for ends in runs for n in range(min(ends), max(ends) + 1)}


def _settle_hidden(rows: Rows, xml: str, title: str, hidden: Any) -> list[str]:
    """Ask about hidden cells that hold something, or act on the answer and return a note of it."""
    from openpyxl.utils import get_column_letter

    lines, columns = _hidden(xml, "row"), _hidden(xml, "col")
    used = ((line, n) for line in rows for n, cell in enumerate(rows[line], 1) if cell != "")
    if not (unseen := [(line, n) for line, n in used if line in lines or n in columns]):
        return []
    down, across = zip(*unseen, strict=True)
    letters = list(map(get_column_letter, sorted(columns.intersection(across))))
    parts: Any = [("hidden row", sorted(lines.intersection(down))), ("hidden column", letters)]
    cells = " and ".join(f"{counted(len(s), noun)} ({listing(s)})" for noun, s in parts if s)
    if hidden is None:
        ways = [("Use them", {"hidden": "use"}), ("Leave them out", {"hidden": "skip"})]
        raise InputError(f"Sheet {quoted(title)} has {cells}.", ways)
    for line, column in unseen if hidden == "skip" else ():
        rows[line][column - 1] = ""
    return [f"{'Used' if hidden == 'use' else 'Left out'} {cells}."]


def _title(file: Any, shown: list[str], sheet: Any) -> str:
    """The sheet asked for, or of those `shown` the one that clearly has the most numbers."""
    titles = file.sheet_names
    if sheet in titles or sheet in range(len(titles)):
        return sheet if sheet in titles else titles[sheet]
    if sheet is not None:
        known = f"{did_you_mean(sheet, titles)} The sheets are {listing(titles, 30)}."
        raise InputError(f"There is no sheet {quoted(sheet)}.{known}")
    sizes = [_size(_rows(file, title)) for title in shown] if shown[1:] else [(0, 0)]
    best = sizes.index(max(sizes))
    # An earlier sheet of as many rows may be the data, and the larger one worked out from it.
    rivals = [
        shown[place]
        for place, (numbers, rows) in enumerate(sizes)
        if CLEAR_LEAD * numbers > sizes[best][0] or (place < best and rows >= sizes[best][1] > 0)
    ]
    if rivals[1:]:
        ways = [(f"Read {quoted(title)}", {"sheet": title}) for title in rivals[:12]]
        raise InputError(f"Several sheets hold numbers: {listing(rivals)}.", ways)
    return shown[best]


def _size(rows: Any) -> tuple[int, int]:
    """How many numbers a sheet has, and how many of its rows have more than one."""
    counts = [sum(map(is_number, row)) for _, row in islice(rows, ROWS_COMPARED)]
    return sum(counts), sum(count > 1 for count in counts)
