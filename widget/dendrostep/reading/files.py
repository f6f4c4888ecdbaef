"""CSV, TSV and Excel files as data."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import advance, progress
from dendrostep.reading import triangles
from dendrostep.reading.bare import holds_matrix
from dendrostep.reading.bulk import long_table
from dendrostep.reading.grid import from_text
from dendrostep.reading.matrices import from_printed, printed_in
from dendrostep.reading.notation import Notation
from dendrostep.reading.printed import Printed, shape_of
from dendrostep.reading.sheets import matrix_in, table_in, with_types
from dendrostep.reading.tables import Table
from dendrostep.reading.workbooks import from_workbook
from dendrostep.wording import did_you_mean

KINDS = ("points", "distances", "similarities")
POINTS_OPTIONS = ("labels", "columns", "metric", "scale", "missing")
FILE_OPTIONS = ("sheet", "header", "decimal", "encoding")
LARGEST_FILE = 500_000_000
MEMORY_PER_BYTE = 12
CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19]")
OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@progress("Reading", 3)  # to text, to cells, to data
def read(path: Any, kind: str | None = None, **options: Any) -> Data:
    """A CSV, TSV or xlsx file, as it was saved. Show the result to see how it was understood.

    path: a file's name, or an open file.
    kind: "points", "distances" or "similarities". By default a file is a matrix if its row and
        column labels match, and otherwise points.
    options: those of `ds.points`; and, where a file leaves doubt, `sheet` (a name, or a position
        from 0), `header` (its line, from 1, or False), `decimal` ("." or ",") and `encoding`.

    >>> from dendrostep import datasets
    >>> read(datasets.path("customers"), scale=True).columns
    ('income', 'spending')
    """
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind= must be one of {', '.join(KINDS)}.{did_you_mean(kind, KINDS)}")
    known = POINTS_OPTIONS + FILE_OPTIONS
    for name in options.keys() - known:
        raise InputError(
            f"ds.read has no option {name}=.{did_you_mean(name, known)} It has {', '.join(known)}, "
            "and finds the separator, titles and totals by itself."
        )
    sheet, header, decimal, encoding = (options.pop(name, None) for name in FILE_OPTIONS)
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal= must be '.' or ',', not {decimal!r}.")
    if not (header is None or header is False or (type(header) is int and header > 0)):
        raise InputError(
            "header= must be the line with the column names, counted from 1 (not from 0, as in "
            f"pandas), or False if there is none, not {header!r}."
        )
    content, notes = _decoded(_content(path), encoding)
    advance()
    if isinstance(content, bytes):
        grid, notes = from_workbook(content, sheet)
    elif kind in (None, "points") and (found := long_table(content, decimal, header)):
        advance()
        return _points(*found, notes, kind, options)
    else:
        grid = from_text(content)
    advance()
    if grid.cells.size == 0:
        raise InputError("There are no rows to cluster: the file is empty.")
    notation = Notation(decimal, grid.separator)

    printed = None if kind == "points" else matrix_in(grid, notation, header)
    if printed is None and kind in ("distances", "similarities"):
        printed = printed_in(grid)
    if printed:
        return replace(_matrix(printed, kind, notation, **options), notes=tuple(notes))
    return _points(*table_in(grid, notation, header), notes, kind, options)


def _points(
    table: Table, skipped: list[str], notes: list[str], kind: str | None, options: dict[str, Any]
) -> Data:
    if kind is None and holds_matrix(table):
        raise InputError(
            "This looks like a matrix that compares items with each other, but has no matching row "
            "and column labels to prove it. Pass kind='distances', kind='similarities' or "
            "kind='points'."
        )
    with_types(table)
    data = table.points(**options)
    return replace(data, notes=(*notes, *skipped, *data.notes))


def _matrix(
    printed: Printed, kind: str | None, notation: Notation, labels: Any = None, **others: Any
) -> Data:
    is_similarity = kind == "similarities" if kind else triangles.diagonal_says(printed, notation)
    if is_similarity is None and shape_of(printed.body):
        raise InputError(
            "This is a matrix, but has no diagonal of zeros (distances) or of its largest value "
            "(similarities) to tell which kind. Pass kind='distances' if smaller is closer, or "
            "kind='similarities' if larger is."
        )
    for name in others:
        raise InputError(
            f"This is a matrix, and {name}= is for points. Leave it out, or pass kind='points'."
        )
    return from_printed(printed, labels, bool(is_similarity), notation)


def _content(source: Any) -> bytes | str:
    if hasattr(source, "read"):
        try:
            content = source.read(LARGEST_FILE + 1)
        except UnicodeError as error:
            raise InputError(
                "The file was opened with the wrong encoding. Pass its name to ds.read instead."
            ) from error
        _check_size(len(content))
        return content
    if not isinstance(source, str | PathLike) or "\n" in str(source):
        raise InputError(
            "ds.read takes a file's name. For a table in Python use ds.points, and for a pasted "
            "matrix ds.distances or ds.similarities."
        )
    if "://" in str(source):
        raise InputError("ds.read opens files on this computer. Download the file first.")
    path = Path(source).expanduser()
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            return _content(file)
    except FileNotFoundError:
        folder = path.absolute().parent
        nearby = did_you_mean(path.name, (file.name for file in folder.glob("*.*")))
        raise InputError(f"There is no file {path.name!r} in {folder}.{nearby}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error


def _check_size(size: int) -> None:
    instead = "Read the rows and columns that you need with pandas, and pass them to ds.points."
    if size > LARGEST_FILE:
        raise InputError(f"The file is over the limit of {LARGEST_FILE / 1e6:.0f} MB. {instead}")
    require_memory(MEMORY_PER_BYTE * size, f"Reading a file of {size / 1e6:,.0f} MB", instead)


def _decoded(content: bytes | str, encoding: str | None) -> tuple[bytes | str, list[str]]:
    """A workbook as it is, and anything else as text, with a note if its encoding is a guess."""
    from ftfy import guess_bytes

    if isinstance(content, str) or content.startswith((b"PK\x03\x04", OLD_EXCEL)):
        return content, []
    try:
        text, guess = (content.decode(str(encoding)), "") if encoding else guess_bytes(content)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError as error:
        raise InputError(
            f"The file is not valid {encoding or 'UTF-16'}. Save it as .xlsx or as 'CSV UTF-8'."
        ) from error
    if len(CONTROL_CHARACTER.findall(text[:2000])) > 3:
        raise InputError("The file is not CSV, TSV or xlsx. Save it as .xlsx or as 'CSV UTF-8'.")
    note = "Text was read as Western European. If letters look wrong, pass encoding=."
    return text, [note] if guess and not guess.startswith("utf") else []
