"""A short cut for long files: read the two ends with care, and let pandas parse all the rows.

It gives what the careful way would, or None, and the file is then read the careful way.
"""

import io
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.reading.columns import Kind, cells_of
from dendrostep.reading.grid import from_text, plain_text
from dendrostep.reading.notation import Notation
from dendrostep.reading.numerals import has_fragile_digits
from dendrostep.reading.sheets import table_in
from dendrostep.reading.tables import Table
from dendrostep.reading.totals import summary_labels

LONG = 5000
HEAD, TAIL = 400, 30
BLANKS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"]


def long_table(text: str, decimal: str | None, header: Any) -> tuple[Table, list[str]] | None:
    """The table and its notes, if below its header the file has nothing but plain rows."""
    text = plain_text(text).rstrip("\n")
    last_line = text.count("\n") + 1
    if last_line < LONG or len(text) > last_line**2:  # so wide a file may be a matrix
        return None
    with suppress(ValueError):  # InputError is one, and so is each of pandas' complaints
        grid = from_text("\n".join(text.split("\n", HEAD)[:HEAD] + text.rsplit("\n", TAIL)[1:]))
        ends, notes = table_in(grid, Notation(decimal, grid.separator), header)
        lines = np.asarray(ends.lines)
        is_unbroken = lines.tolist() == list(range(lines[0], HEAD + TAIL + 1))
        mark = decimal or ends.notation.elsewhere or ("." if grid.separator == "," else None)
        if not is_unbroken or mark is None or grid.separator == " ":
            return None

        numeric = ends.of_kind(Kind.NUMBER)
        if any(has_fragile_digits(cells_of(ends.frame, position)) for position in numeric):
            return None
        others = [position for position in range(len(ends.kinds)) if position not in numeric]
        blanks: Any = dict.fromkeys(numeric, BLANKS)
        frame = pd.read_csv(
            io.BytesIO(text.split("\n", lines[0] - 1)[-1].encode(errors="replace")),
            header=None,
            sep=grid.separator,
            decimal=mark,
            dtype=dict.fromkeys(numeric, float) | dict.fromkeys(others, object),
            na_values=blanks,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        if frame.shape != (last_line + 1 - lines[0], len(ends.kinds)) or not numeric:
            return None
        if frame[numeric].isna().all(axis=1).any():  # a blank line, or a comment
            return None
        for position in others:
            cells = [cell.strip() if cell == cell else "" for cell in cells_of(frame, position)]
            if summary_labels(cells):
                return None
            frame[position] = pd.Series(cells, dtype=object)
        frame.columns = ends.frame.columns
        table = Table(frame, ends.notation, np.arange(lines[0], last_line + 1))
        head = HEAD + 1 - lines[0]
        if np.array_equal(
            table.values(numeric)[:head], ends.values(numeric)[:head], equal_nan=True
        ):
            return table, notes
    return None
