"""Tell a matrix from a table of measurements: a triangle, a square, or a list of pairs."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import default_labels, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import is_number
from dendrostep.reading.layout import Kind, Layout, Source, columns_with
from dendrostep.reading.matrices import squares
from dendrostep.reading.matrices.printed import Printed, keys, label_count, take_apart, trimmed
from dendrostep.reading.options import AS_POINTS
from dendrostep.reading.tables.contents import values_of
from dendrostep.reading.tables.faults import measured
from dendrostep.reading.tables.kinds import header_words, kinds_of, suggestions
from dendrostep.reading.tables.roles import positions_of
from dendrostep.reading.tables.totals import IS_SUMMARY
from dendrostep.wording import counted, listing, quoted

CLOSER = {"distances": "Smaller is closer", "similarities": "Larger is closer"}
ENDS = re.compile(r"from to|source target|i j|origin dest\w*|row col\w*|(\D+?) ?[1a] \1 ?[2b]")
MEASURE = re.compile(
    r"\b(?:dist(?:an\w+)?|diss(?:im\w*)?|km|miles|entfernung|abstand"
    r"|(?P<alike>sim(?:il\w+)?|corr?(?:elation)?|identity|ani))\b"
)


def matrix_in(source: Source, layout: Callable[[], Layout], options: Any) -> Any:
    """What is `Printed` there, if it is a matrix or the user says so."""
    is_declared, table = options.get("kind") is not None, None
    printed = _as_printed(source, options) if _may_fit(source) else Printed([])
    if printed.body and _is_evident(printed):
        return printed
    with suppress(InputError):
        table = layout()
    square = table and square_in(table, is_declared)
    if square and square.top and not (printed.shape and not (printed.side or printed.top)):
        return square
    pairs = table and pairs_in(table, options.get("columns"), is_declared and not printed.shape)
    return pairs or _undecided(source, printed, square, options)


def _undecided(source: Source, printed: Printed, square: Any, options: Any) -> Any:
    if options.get("kind"):
        printed = printed if printed.body else _as_printed(source, options)
        return square if square and not printed.shape else printed
    if square and not printed.labels_match:
        raise unproven(square)
    return printed if printed.labels_match else None


def _may_fit(source: Source) -> bool:
    """Whether it is about square, though the labels may have a line each above it."""
    height, width = source.filled.shape
    is_square = width / 4 - 2 <= height <= 2 * width + 20
    return is_square and any(map(is_number, source.cells[:99, :99].flat))


def _as_printed(source: Source, options: Any) -> Printed:
    found = take_apart(source.cells.tolist(), source.separator == " ", label_count(options))
    return replace(found, notation=(options.get("decimal"), source.separator))


def _is_evident(printed: Printed) -> bool:
    """Whether its labels match, or its rows grow or shrink one by one, but for a slip."""
    if printed.side and IS_SUMMARY.fullmatch(str(printed.side[-1])):
        return False
    if printed.shape:
        count = len(printed.body) + printed.shared_labels + ("-" in (printed.stubs[0] or ()))
        is_hollow = count > 3 and all(row[n : n + 1] == [""] for n, row in enumerate(printed.body))
        return printed.labels_match or (printed.shape != "square" and count > 2) or is_hollow
    return _is_nearly_triangle(list(filter(None, map(trimmed, printed.body))))


def _is_nearly_triangle(rows: list[Any]) -> bool:
    lengths = list(map(len, rows))
    if len(rows) < 3 or max(lengths) < len(rows) - 1 or min(lengths[0], lengths[-1]) > 2:
        return False
    slips = (np.diff(lengths) != np.sign(lengths[-1] - lengths[0])).sum()
    has_diagonal = any(2 * len(set(keys(row[end] for row in rows))) <= len(rows) for end in (0, -1))
    return bool(slips <= 2 and lengths[0] != lengths[-1] and (len(rows) > 4 or has_diagonal))


def square_in(layout: Layout, is_declared: bool = False) -> Printed | None:
    """A square among a table's columns. It has `top` labels only if they match the rows'."""
    n, width = len(layout.table) - len(layout.totals), layout.table.shape[1]
    if not 2 <= n <= width <= n + 6:
        return None
    table, numeric = layout.table.head(n), {*columns_with(layout.contents, Kind.NUMBER, Kind.EMPTY)}
    sides = {p: table.iloc[:, p].tolist() for p in sorted({*range(width)} - numeric | {0})}
    sides |= {width: table.index.tolist()} if table.index.dtype.kind == "O" else {}
    if not is_row_numbers(table.columns) and (matched := _by_labels(table, sides, numeric)):
        return _square(layout, n, matched[0], matched[1], matched[1])
    measures = {*columns_with(kinds_of(layout)[0], Kind.NUMBER, Kind.EMPTY)}
    for used in (sorted(part) for part in (numeric, numeric - {0}, measures) if len(part) == n):
        with np.errstate(all="ignore"):
            if is_declared or squares.looks_like_matrix(values_of(layout, used)[:n]):
                others = [side for position, side in sides.items() if position not in used]
                return _square(layout, n, used, [None, *others][-1], None)
    return None


def _by_labels(table: pd.DataFrame, sides: dict[int, Any], numeric: set[int]) -> Any:
    """The columns that one of these lists of labels names, and that list."""
    places = {key: position for position, key in enumerate(keys(table.columns))}
    measures = {p for p in numeric - {0} if not IS_SUMMARY.fullmatch(str(table.columns[p]))}
    for position, side in sides.items():
        used = [places.get(key, position) for key in keys(side)]
        if len(set(used) - {position}) == len(table) and measures <= set(used):
            return used, side
    return None


def _square(layout: Layout, n: int, used: list[int], side: Any, top: Any) -> Printed:
    is_sure = not any(numbers.two_ways for numbers in layout.numbers.values())
    notation = (layout.decimal if is_sure and layout.lines is not None else None, None)
    return Printed(layout.table.iloc[:n, used].to_numpy(), side, top, notation=notation)


def unproven(square: Printed) -> InputError:
    """The question about a square that looks like a matrix, and about any slip in it."""
    values = square.numbers[0]
    names, kinds = square.side or default_labels(len(values)), squares.possible_kinds(values)
    ways: list[Any] = [(CLOSER[kind], {"kind": kind}) for kind in kinds]
    message = "This looks like a matrix that compares items with each other, not like points."
    has_both = all((np.abs(np.tril(half, -1)) > 0).any() for half in (values, values.T))
    letter, floor = "sd"["distances" in kinds], squares.noise_floor(values, np.float32)
    if has_both and (slip := squares.slip_in(values, names, letter, floor)):
        message = f"{message} It has a slip: {slip.message}"
        if len(kinds) == 1:
            ways = [(label, {"kind": kinds[0], **options}) for label, options in slip.advice]
    return InputError(message, [*ways, AS_POINTS])


def pairs_in(layout: Layout, columns: Any, is_declared: bool) -> Printed | None:
    """Two columns of the same items, and one of numbers, which `columns` may name."""
    table, headers = layout.table, layout.table.columns.tolist()
    a = int(3 < len(headers) <= 12 and suggestions(layout)[0] == "rows")
    numeric = [p for p in layout.numeric if p >= a + 2]
    if len(table) < 3 or len(headers) > 12 or not numeric:
        return None
    words = list(map(header_words, headers))
    signs = [ENDS.fullmatch(" ".join(words[a : a + 2])), MEASURE.search(" ".join(words[a + 2 :]))]
    is_worded = layout.contents[a : a + 2] == (Kind.TEXT, Kind.TEXT)
    may_be = is_worded or all(signs) or (is_declared, len(headers)) == (True, 3)
    found = may_be and _pairs(table.iloc[:, a : a + 2], any([*signs, is_declared & is_worded]))
    if not found:
        return None
    chosen = numeric if columns is None else positions_of(headers, columns)
    if len(chosen) != 1:
        names = table.columns[numeric].tolist()
        ways: Any = [*((f"Use {quoted(name)}", {"columns": [name]}) for name in names), AS_POINTS]
        raise InputError(f"This is a list of pairs. Which of {listing(names)} compares them?", ways)
    (first, second, labels), named = found, MEASURE.search(words[chosen[0]])
    square = square_of_pairs(first, second, measured(layout, chosen, table.index, {})[:, 0])
    return Printed(square, labels, labels, is_similarity=named and bool(named[1]), is_list=True)


def _pairs(ends: pd.DataFrame, is_sure: bool) -> Any:
    """Each row's two items by number, and their labels, if both columns draw on one small set."""
    some = ends.iloc[:: len(ends) // 5000 + 1].astype(str)
    if not some.iloc[:, 1].isin(some.iloc[:, 0]).any() or ends.astype(str).duplicated().any():
        return None
    codes, labels = pd.factorize(ends.to_numpy().ravel())
    first, second, n = codes[::2], codes[1::2], len(labels)
    if codes.min() < 0 or n * n > 100 * len(ends):
        return None
    absent = np.argwhere(np.triu(square_of_pairs(first, second, np.ones(len(first))) != 1, 1))
    is_near = len(absent) <= len(first) and 2 * len(np.intersect1d(first, second)) >= n
    if len(absent) and (is_sure or is_near):
        a, b = map(quoted, labels[absent[0]])
        lack = f"{counted(len(absent), 'pair')}, such as {a} with {b}"
        raise InputError(f"This looks like a list of pairs, but it lacks {lack}.", [AS_POINTS])
    return None if len(absent) else (first, second, labels.tolist())


def square_of_pairs(first: Any, second: Any, values: Any) -> Any:
    """NaN marks a pair that is given in neither order."""
    n = int(max(first.max(), second.max())) + 1
    require_memory(10 * n * n, f"A {n:,} x {n:,} matrix", "Use fewer items.")
    square = np.full((n, n), np.nan, values.dtype)
    square[second, first] = values
    square[first, second] = values
    return square
