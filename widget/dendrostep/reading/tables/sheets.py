"""A file's cells as a table, less its titles, units, totals and footnotes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import Numbers, is_number, joined, numbers_in, plain_numbers
from dendrostep.reading.layout import Kind, Layout, Source, columns_with
from dendrostep.reading.tables.contents import content_of
from dendrostep.reading.tables.rows import find_table
from dendrostep.reading.tables.totals import totals_of
from dendrostep.wording import listing

LEADING_ZERO = re.compile(r"\n0\d+\n")


def layout_of_sheet(source: Source, line: Any, decimal: Any, told: Mapping[int, str]) -> Layout:
    """`line` is the header's, and `told` has the user's verdict on some other lines."""
    whole = source if line or len(source.lines) > 1 else _as_column(source)
    block, header, is_item = find_table(whole, line, told)
    names, rows = _header_names(block, header, is_item), np.flatnonzero(is_item)
    layout = _typed(block.part(is_item), names, decimal)
    totals, doubtful = totals_of(layout, np.flatnonzero(np.isin(block.lines[rows], list(told))))
    for row, label in doubtful.items():
        n = int(block.lines[rows[row]])
        ways = [("Leave it out", {"lines": {n: "skip"}}), ("Keep it", {"lines": {n: "item"}})]
        raise InputError(f"Line {n} says {label!r}, but these are not the sums or means.", ways)
    if 0 < len(totals) < len(rows):
        is_item[rows[list(totals)]] = False
        layout = _typed(block.part(is_item), names, decimal)
    line = None if header is None else int(block.lines[header])
    rest = whole.part(~np.isin(whole.lines, block.lines[is_item]) & (whole.lines != (line or 0)))
    firsts = {number: next(cell for cell in row if cell != "") for number, row in rest.rows()}
    passed_over = dict(sorted({**source.comments, **firsts}.items()))
    return replace(layout, source=source, header=line, passed_over=passed_over)


def _as_column(source: Source) -> Source:
    """One line of numbers is points on a line."""
    if not all(map(is_number, cells := source.cells[0])):
        raise InputError(f"There are no rows to cluster, only the one line {listing(cells)}.")
    return Source.of(source.format, cells, [1] * len(cells), source.lines.repeat(len(cells)))


def _header_names(block: Source, header: int | None, is_item: Any) -> list[str] | None:
    """The header's cells, once it is clear that every row's cells lie under the right ones."""
    names, width = None, np.bincount(block.lengths[is_item]).argmax()
    if header is not None:
        cells, width, above = block.cells[header], block.lengths[header], header - 1
        if block.lines[above] == block.lines[header] - 1 and block.filled[above].sum() > 1:
            cells = np.where(cells == "", block.cells[above], cells)  # merged over two rows
        names = [" ".join(str(cell).split()) for cell in cells]
    spills = is_item & block.filled[:, -1] & (block.lengths > width)
    if (names and names[-1]) or not spills.any():
        return names
    if names and (block.lengths[is_item] == width + 1).all() and _has_row_names(block, is_item):
        return ["", *names[:-1]]
    row, separator = int(spills.argmax()), block.separator
    raise InputError(
        f"Line {block.lines[row]} has more cells than the {'header' if names else 'others'}: "
        f"{listing(block.cells[row], 12)}. Look for a doubled {separator!r}, or one inside a "
        "number or name, which then needs quotation marks.",
        [("Take a run of tabs as one", {"separator": " "})] * (separator == "\t"),
    )


def _has_row_names(block: Source, is_item: Any) -> bool:
    """R writes no header for them. With commas, the extra cell could be a number's decimals."""
    return block.separator != "," or (np.diff(plain_numbers(block.cells[is_item, 0])) == 1).all()


def _typed(items: Source, names: list[str] | None, decimal: Any) -> Layout:
    in_use = items.filled.any(axis=0) | (np.array(names) != "" if names else False)
    items = items if in_use.all() else items.part(slice(None), in_use)
    headers = _unique(np.array(names)[in_use].tolist()) if names else range(in_use.sum())
    cells = items.cells.T.tolist()
    contents = tuple(map(content_of, cells))
    numeric = columns_with(contents, Kind.NUMBER)
    found, decimal = numbers_in([cells[p] for p in numeric], decimal, items.separator)
    numbers = dict(zip(numeric, found, strict=True))
    columns = {p: _stored(cells[p], numbers[p], p) for p in numeric}
    for p in range(len(cells)):
        if columns.get(p) is None:
            columns[p] = pd.Series(np.where(items.filled[:, p], items.cells[:, p], np.nan))
            columns[p] = columns[p].infer_objects()
    table = pd.DataFrame(dict(sorted(columns.items()))).set_axis(headers, axis=1)
    return Layout(table, lines=items.lines, decimal=decimal, contents=contents, numbers=numbers)


def _stored(cells: list[Any], numbers: Numbers, position: int) -> Any:
    """A column as numbers where that loses nothing, or None to keep it as written: 007, 1.200."""
    values = numbers.values
    is_whole = bool((values == np.rint(values)).all())
    if is_whole and np.abs(values).max() >= 2**53:  # a float would lose digits
        are_digits = all(re.fullmatch(r"[1-8]\d{0,18}|9\d{0,17}", str(cell)) for cell in cells)
        return np.array(list(map(int, cells)), np.int64) if are_digits else None
    may_be_codes = not (values[:999] % 1 > 0).any()
    if numbers.two_ways or (may_be_codes and LEADING_ZERO.search(f"\n{joined(cells)}\n")):
        return None
    if numbers.odd:  # a first column may turn out to be the labels
        mixed = values.astype(object)
        mixed[list(numbers.odd)] = [cells[row] for row in numbers.odd]
        return mixed if position else None
    return values.astype(np.int64) if is_whole else values


def _unique(names: list[str]) -> list[str]:
    """Blank and repeated headers are told apart by their column's number."""
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}" * (number > 1)
        while name in seen:
            name = f"{name} ({number})"
        seen[name] = None
    return list(seen)
