"""A file's grid of cells as a table or a matrix, less its titles, units, totals and footnotes."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.progress import report
from dendrostep.reading.columns import Kind, cells_of
from dendrostep.reading.footers import rows_to_skip
from dendrostep.reading.grid import Grid
from dendrostep.reading.headers import find_header, number_columns
from dendrostep.reading.matrices import printed_in
from dendrostep.reading.notation import Notation
from dendrostep.reading.numerals import has_fragile_digits, is_blank
from dendrostep.reading.printed import Printed, counts_up, key, shape_of
from dendrostep.reading.tables import Table
from dendrostep.reading.totals import IS_SUMMARY, IS_TOTAL
from dendrostep.wording import listing, quoted


def table_in(grid: Grid, notation: Notation, header_line: Any) -> tuple[Table, list[str]]:
    """The table, its cells still as the file has them, and notes on what was passed over."""
    numeric = number_columns(grid)
    header, start = find_header(grid, numeric, header_line)
    if start >= len(grid.cells):
        raise InputError("There are no rows to cluster: the file has only a header.")
    notation = notation.informed_by(grid.cells[start:, column] for column in numeric)
    is_item = np.zeros(len(grid.cells), bool)
    is_item[start:] = ~rows_to_skip(grid, start, numeric, notation)
    if header is not None:  # files that were joined repeat their header
        again = np.flatnonzero(grid.cells[:, -1] == grid.cells[header, -1])
        is_item[again[(grid.cells[again] == grid.cells[header]).all(axis=1)]] = False

    in_use: Any = grid.filled[is_item].any(axis=0)
    names: list[Any] = list(range(len(in_use)))
    if header is not None:
        names = _names(grid, header, is_item)
        in_use |= [name != "" for name in names]
        names = _distinct([name for name, used in zip(names, in_use, strict=True) if used])
    cells = grid.cells[np.ix_(is_item, in_use)]
    frame = pd.DataFrame(cells, columns=None if header is None else names, dtype=object, copy=False)

    notes = []
    skipped = [row for row in np.flatnonzero(~is_item).tolist() if row != header]
    if skipped:
        shown = [
            f"line {grid.lines[row]} ({quoted(grid.cells[row, grid.filled[row]][0])})"
            for row in skipped[:8]
        ]
        more = f" and {len(skipped) - 8:,} more" if len(skipped) > 8 else ""
        notes.append(f"Passed over as titles, units, totals or notes: {', '.join(shown)}{more}.")
    if header is None:
        notes.append("The file has no header, so its columns are numbered from 0.")
    return Table(frame, notation, grid.lines[is_item]), notes


def matrix_in(grid: Grid, notation: Notation, header_line: Any) -> Printed | None:
    """The matrix, if the row and column labels match or the cells form a triangle."""
    rows, columns = grid.cells.shape
    if not columns / 4 - 2 <= rows <= columns + 20:
        return None
    printed = None
    with suppress(InputError):
        printed = printed_in(grid)
        shape = shape_of(printed.body)
        is_triangle = shape in ("lower", "upper") and len(printed.body) >= (
            2 if printed.shared_labels else 3
        )
        if shape and (printed.labels_match or is_triangle) and not _has_totals(printed):
            return printed
    with suppress(InputError):
        if in_table := _matrix_in_table(table_in(grid, notation, header_line)[0]):
            return in_table
    return printed if printed and printed.labels_match else None


def _has_totals(printed: Printed) -> bool:
    return bool(printed.side and IS_TOTAL.fullmatch(str(printed.side[-1])))


def _matrix_in_table(table: Table) -> Printed | None:
    """A matrix that has totals, units or a column of remarks around it."""
    frame = table.frame
    places = {key(header): position for position, header in enumerate(table.headers)}
    measured = {
        p for p in table.of_kind(Kind.NUMBER) if not IS_SUMMARY.fullmatch(str(frame.columns[p]))
    }
    for position in {0, *table.of_kind(Kind.TEXT), *table.of_kind(Kind.NAME)}:
        labels = cells_of(frame, position).tolist()
        used = [places.get(key(label), position) for label in labels]
        if (
            position not in used
            and len(set(used)) == len(used) > 1
            and measured - {position} <= set(used)
        ):
            return Printed(frame.to_numpy()[:, used].tolist(), labels, labels)
    return None


def _names(grid: Grid, header: int, is_item: Any) -> list[str]:
    """The header's cells, once it is clear that every row's cells lie under the right ones."""
    names = [" ".join(str(cell).split()) for cell in grid.cells[header]]
    for column in np.flatnonzero(~grid.filled[header]) if header else ():
        is_stacked = grid.lines[header - 1] == grid.lines[header] - 1
        if is_stacked and grid.filled[header - 1].sum() > 1:  # a cell merged over two header rows
            names[column] = " ".join(str(grid.cells[header - 1, column]).split())
    spilled = is_item & grid.filled[:, -1] & (grid.lengths > grid.lengths[header])
    if grid.separator is None or names[-1] != "" or not spilled.any():
        return names
    is_one_short = (grid.lengths[is_item] == grid.lengths[header] + 1).all() and names[-2] != ""
    if is_one_short and (grid.separator != "," or counts_up(grid.cells[is_item, 0])):
        return ["", *names[:-1]]  # R writes no header for the row names
    row = int(spilled.argmax())
    raise InputError(
        f"Line {grid.lines[row]} has more cells than the header has names: "
        f"{listing(grid.cells[row, grid.filled[row]], 12)}. If a number or a name has "
        f"{grid.separator!r} in it, put it in quotation marks. Otherwise name every column."
    )


def _distinct(names: list[str]) -> list[str]:
    """Blank and repeated headers are told apart by their column's number."""
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        if name == "" and number > 1:
            name = f"column {number}"
        while name in seen:
            name = f"{name} ({number})"
        seen[name] = None
    return list(seen)


def with_types(table: Table) -> None:
    """Store each column of the table as numbers where that loses nothing."""
    columns = {position: _typed(table, position) for position in range(len(table.kinds))}
    headers = table.frame.columns
    table.frame = pd.DataFrame(columns, copy=False)
    table.frame.columns = headers


def _typed(table: Table, position: int) -> Any:
    report(f"column {position + 1}")
    column: Any = table.frame.iloc[:, position].to_numpy()
    if table.kinds[position] is Kind.NUMBER and not has_fragile_digits(column):
        with suppress(InputError):  # it is raised again if the column is used
            values = table.values([position])[:, 0]
            bad = [row for row in np.flatnonzero(~np.isfinite(values)) if not is_blank(column[row])]
            if bad:
                mixed = values.astype(object)
                mixed[bad] = column[bad]
                return mixed
            is_whole = (np.abs(values) < 2**53).all() and (values == np.rint(values)).all()
            return values.astype(np.int64) if is_whole else values
    # An ID such as 007 stays text: as a number it would no longer match the user's other tables.
    with suppress(ValueError, TypeError, OverflowError):
        whole = column.astype(np.int64)
        if list(map(str, whole.tolist())) == [str(cell).removesuffix(".0") for cell in column]:
            return whole
    return pd.Series(np.where(column == "", None, column)).infer_objects()
