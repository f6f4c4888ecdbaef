"""Notice when a file has one table under another."""

from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells import Cells
from dendrostep.reading.rows.headers import Top
from dendrostep.wording import sentence_list

MOST_BLOCKS, ROWS_SEEN = 30, 12


def check_one_table(cells: Cells, header: int, start: int, told: Container[int]) -> None:
    """Ask if a blank line sets another table apart from the one with this header and first row."""
    others = _others(cells, header, start)
    firsts = {header: header} | {row: at for row, at in others if cells.lines[row] not in told}
    if len(firsts) == 1:
        return
    rows = sorted(firsts)
    lines = cells.lines[rows].tolist()
    starts: list[Any] = [{}, *({"header": line} for line in lines[1:])]
    ends = [*({"lines": {int(cells.lines[firsts[row]]): "end"}} for row in rows[1:]), {}]
    ways: list[Any] = [
        (f"Read the one at line {line}", top | end)
        for line, top, end in zip(lines[:8], starts, ends, strict=False)
    ]
    if rows[0] == header and (cells.filled[rows] == cells.filled[header]).all():
        between = [cells.lines[firsts[row] : row + 1] for row in rows[1:]]
        skipped = dict.fromkeys(np.concatenate(between).tolist(), "skip")
        ways.append(("They are one table", {"lines": skipped}))
    where = sentence_list(list(map(str, lines)))
    raise InputError(f"There are {len(rows)} tables here, which start in lines {where}.", ways)


def _others(cells: Cells, header: int, start: int) -> Iterator[tuple[int, int]]:
    """The top row of each other table, and the row where its titles begin."""
    edges = np.r_[0, np.flatnonzero(np.diff(cells.lines) > 1) + 1, len(cells)].tolist()
    blocks = [(a, b) for a, b in pairwise(edges) if b - a > 2 and (b <= header or a > start)]
    for first, stop in blocks[:MOST_BLOCKS]:
        top = Top(cells[first : min(stop, first + ROWS_SEEN)].without_empty())
        row = int((top.filled > 1).argmax()) if first < header else _header_of(top)
        if row is None or np.count_nonzero(top.numbers[row + 1 :]) < 2:
            continue
        names, own = cells.at(first + row), cells.at(header)
        is_settings = len(top.numeric) == 1 and names[0] not in ("", own[0])  # such as "Gain, 2"
        if not (is_settings if first < header else row == 0 and (names == own).all()):
            yield first + row, first


def _header_of(top: Top) -> int | None:
    """Below the first table, numbers go on being its rows until there is a clear header."""
    with suppress(InputError):
        row = top.header(None)[0]
        if row is not None and (top.cells.words[row].any() or top.is_years(row)):
            return row
    return None
