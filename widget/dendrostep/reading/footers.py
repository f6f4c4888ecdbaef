"""Find the totals and footnotes among a file's rows."""

import re
from collections.abc import Container
from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Ints
from dendrostep.reading.grid import Grid
from dendrostep.reading.notation import Notation
from dendrostep.reading.numerals import is_blank, is_number, is_word
from dendrostep.reading.totals import IS_STATISTIC, Suspect, summaries, summary_labels

IS_NOTE = re.compile(r"[*#©†(].*|.*:.*|(source|note)s?\b.*|(\S+ ){3}.*\.|(\S+ ){6}.*", re.I | re.S)


def rows_to_skip(grid: Grid, start: int, numeric: list[int], notation: Notation) -> Bools:
    """Which rows, from `start` on, are no items."""
    cells, filled, lines = grid.cells[start:], grid.filled[start:], grid.lines[start:]
    texts = [column for column in range(cells.shape[1]) if column not in numeric]
    naming = texts or [0]
    suspects = _suspects(cells, texts)
    end = _start_of_notes(cells, lines, numeric, suspects)
    suspects = {row: suspect for row, suspect in suspects.items() if row < end}
    if end > 2:  # a total may have no label
        lacks_label = not filled[end - 1, naming].any() and filled[end - 2, naming].any()
        if lacks_label or (end > 3 and not texts and lines[end - 1] > lines[end - 2] + 1):
            suspects.setdefault(end - 1, Suspect(""))
    skip = np.arange(len(cells)) >= end
    if numeric and (suspects or IS_STATISTIC.fullmatch(str(cells[end - 1, naming[0]]))):
        values = [notation.numbers(cells[:end, c], f"column {c + 1}") for c in numeric]
        skip[:end] = summaries(np.column_stack(values), suspects, cells[:end, naming[0]], lines)
    return skip


def _suspects(cells: Any, texts: list[int]) -> dict[int, Suspect]:
    suspects = {}
    for column in sorted({0, *texts[:2]}, reverse=True):
        labels = summary_labels(cells[:, column])
        others = sorted({0, *texts} - {column})
        for row, cell in enumerate(cells[:, column]) if labels else ():
            if cell in labels:
                suspects[row] = Suspect(cell, not all(map(is_blank, cells[row, others])))
    return suspects


def _start_of_notes(cells: Any, lines: Ints, numeric: list[int], totals: Container[int]) -> int:
    """Where the footnotes begin. A bare name at the end is an item whose numbers are missing."""
    start, width = cells.shape
    for number in range(len(cells) - 1, 0, -1):
        row = [cell for cell in cells[number] if cell != ""]
        if any(map(is_number, cells[number, numeric])):
            break
        is_apart = lines[number] > lines[number - 1] + 1 and " " in str(row[0])
        is_by_total = (number in totals or number - 1 in totals) and len(row) == 1
        is_note = is_apart or is_by_total or IS_NOTE.fullmatch(str(row[0]))
        if is_note and is_word(row[0]) and len(row) < width:
            start = number
    return start
