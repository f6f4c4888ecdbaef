"""Tell a matrix from a table of measurements."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from dendrostep.data import default_labels, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.cells import Source, scanned
from dendrostep.reading.columns.kinds import kinds_of
from dendrostep.reading.columns.values import values_of
from dendrostep.reading.layout import Kind, Layout, columns_with
from dendrostep.reading.matrices.forms import CLOSER, label_count
from dendrostep.reading.matrices.pairs import pairs_in
from dendrostep.reading.matrices.printed import AS_POINTS, Printed, keys, take_apart, trimmed
from dendrostep.reading.matrices.squares import (
    looks_like_matrix,
    noise_floor,
    possible_kinds,
    slip_in,
)
from dendrostep.reading.rows.totals import IS_SUMMARY, IS_TOTAL

FEW_ROWS = 40
MOST_OTHER_COLUMNS = 6


def matrix_in(
    source: Source, layout: Callable[[], Layout], options: Mapping[str, Any]
) -> Printed | None:
    """The matrix, if the user says so, its labels match, or it is a triangle or a list of pairs."""
    cells, is_declared = source.cells, options.get("kind") is not None
    height, width = cells.filled.shape

    def as_printed() -> Printed:
        found = take_apart(cells.at().tolist(), source.separator == " ", label_count(options))
        return replace(found, notation=(options.get("decimal"), source.separator))

    is_phylip = cells.filled[0].sum() == 1 and 1 < scanned(cells[:1, :1])[1][0, 0] <= min(
        height, width**3
    )
    may_fit = (is_phylip or width / 4 - 2 <= height <= width + 20) and cells[:99, :99].numbers.any()
    # A long full grid can only be a square, which is quicker to find in its table.
    is_full = may_fit and height > FEW_ROWS and cells.filled.mean() > 0.8 and not is_phylip
    printed, table = as_printed() if may_fit and not is_full else None, None
    if printed and _is_evident(printed):
        return printed
    with suppress(InputError):
        table = layout()
    square = square_in(table, is_declared) if table else None
    is_shaped = printed is not None and printed.shape is not None
    is_unlabelled = printed is not None and is_shaped and not (printed.side or printed.top)
    if square and square.top and not is_unlabelled:
        return square
    if table and (pairs := pairs_in(table, options.get("columns"), is_declared and not is_shaped)):
        return pairs
    if is_full and not square and keys(cells.at([-2], 0))[0] in keys(cells[:3].at().flat):
        printed = as_printed()
    if is_declared:
        printed = printed or as_printed()
        return square if square and not printed.shape else printed
    if square and not (printed and printed.labels_match):
        raise unproven(square)
    return printed if printed and printed.labels_match else None


def _is_evident(printed: Printed) -> bool:
    """Whether its labels match, or its rows grow or shrink one by one, but for a slip."""
    if printed.side and IS_TOTAL.fullmatch(str(printed.side[-1])):
        return False
    if printed.shape:
        is_dashed = "-" in (printed.stubs[0] or ())  # a first row with only its diagonal
        count = len(printed.body) + printed.shared_labels + is_dashed
        is_triangle = printed.shape != "square" and count > 2
        return printed.labels_match or is_triangle
    rows = [row for row in map(trimmed, printed.body) if row]
    lengths = [len(row) for row in rows]
    if len(rows) < 3 or max(lengths) < len(rows) - 1 or min(lengths[0], lengths[-1]) > 2:
        return False
    slips = (np.diff(lengths) != np.sign(lengths[-1] - lengths[0])).sum()
    has_diagonal = any(2 * len(set(keys(row[end] for row in rows))) <= len(rows) for end in (0, -1))
    return bool(slips <= 2 and lengths[0] != lengths[-1] and (len(rows) > 4 or has_diagonal))


def square_in(layout: Layout, is_declared: bool = False) -> Printed | None:
    """A square among a table's columns. It has `top` labels only if they match the rows'."""
    n, width = len(layout.table) - len(layout.totals), layout.table.shape[1]
    if not 2 <= n <= width <= n + MOST_OTHER_COLUMNS:
        return None
    table = layout.table.iloc[:n]

    def square(used: list[int], side: Any, top: Any = None) -> Printed:
        is_plain = set(used) <= numeric - layout.converted.keys()
        body = values_of(layout, used)[:n] if is_plain else table.iloc[:, used].to_numpy(object)
        return Printed(body, side, top, notation=(None if layout.doubts else layout.decimal, None))

    numeric = set(columns_with(layout.contents, Kind.NUMBER, Kind.EMPTY))
    places = {key: position for position, key in enumerate(keys(table.columns))}
    measured = {p for p in numeric - {0} if not IS_SUMMARY.fullmatch(str(table.columns[p]))}
    sides = {p: table.iloc[:, p].tolist() for p in range(width) if p == 0 or p not in numeric}
    sides |= {width: table.index.tolist()} if table.index.dtype.kind == "O" else {}
    for position, side in () if is_row_numbers(table.columns) else sides.items():
        used = [places.get(key, position) for key in keys(side)]
        if len(set(used) - {position}) == n and measured <= set(used):
            return square(used, side, side)
    measured = set(columns_with(kinds_of(layout), Kind.NUMBER, Kind.EMPTY))
    for used in map(sorted, (numeric, numeric - {0}, measured)):
        with np.errstate(all="ignore"):
            if len(used) == n and (is_declared or looks_like_matrix(values_of(layout, used)[:n])):
                others = [side for position, side in sides.items() if position not in used]
                return square(used, others[-1] if others else None)
    return None


def unproven(square: Printed) -> InputError:
    """The question about a square that looks like a matrix, and about any slip in it."""
    values = square.numbers[0]
    names, kinds = square.side or default_labels(len(values)), possible_kinds(values)
    ways: list[Any] = [(CLOSER[kind], {"kind": kind}) for kind in kinds]
    message = "This looks like a matrix that compares items with each other, not like points."
    has_both = all((np.abs(np.tril(half, -1)) > 0).any() for half in (values, values.T))
    letter, floor = "d" if "distances" in kinds else "s", noise_floor(values, np.float32)
    if has_both and (slip := slip_in(values, names, letter, floor)):
        message = f"{message} It has a slip: {slip.message}"
        if len(kinds) == 1:
            ways = [(label, {"kind": kinds[0], **options}) for label, options in slip.advice]
    return InputError(message, [*ways, AS_POINTS])
