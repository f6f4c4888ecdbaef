"""Tell a matrix from a table, and bring each form of one to a `Matrix`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import (
    Matrix,
    as_labels,
    default_labels,
    given_labels,
    in_order_of,
    is_row_numbers,
    listed_labels,
)
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.grid import Source
from dendrostep.reading.cells.numerals import is_word
from dendrostep.reading.layout import Layout
from dendrostep.reading.matrices import squares
from dendrostep.reading.matrices.printed import Printed, key, take_apart, trimmed
from dendrostep.reading.matrices.tabular import AS_POINTS, pairs_in, square_in, square_of_pairs
from dendrostep.reading.matrices.triangles import Placed, align, diagonal_says, not_square, place
from dendrostep.reading.tables.frames import dense, is_row, layout_of_frame
from dendrostep.reading.tables.totals import IS_TOTAL

FEW_ROWS = 40
CLOSER = {"distances": "Smaller is closer", "similarities": "Larger is closer"}


def matrix_in(
    source: Source, layout: Callable[[], Layout], options: Mapping[str, Any]
) -> Printed | None:
    """The matrix, if the user says so, its labels match, or it is a triangle or a list of pairs."""
    cells, is_declared = source.cells, options.get("kind") is not None
    height, width = cells.forms.shape

    def as_printed() -> Printed:
        labels = options.get("labels")
        count = None if labels is None else len(listed_labels(labels))
        found = take_apart(cells.at().tolist(), source.separator == " ", count)
        return replace(found, decimal=options.get("decimal"), separator=source.separator)

    is_phylip = (
        cells.filled[0].sum() == 1
        and height >= cells.values[0].max(initial=0, where=cells.filled[0]) > 1
    )
    may_fit = is_phylip or width / 4 - 2 <= height <= width + 20
    # A long full table is quicker to read as a table, and can only be a square.
    is_full = may_fit and height > FEW_ROWS and cells.filled.mean() > 0.8 and not is_phylip
    printed, table = None, None
    if may_fit and not is_full and cells.numbers.any():
        printed = as_printed()
        has_totals = printed.side and IS_TOTAL.fullmatch(str(printed.side[-1]))
        if not has_totals and (printed.labels_match and printed.shape or _is_triangle(printed)):
            return printed
    with suppress(InputError):
        table = layout()
    square = table and square_in(table, is_declared)
    is_shaped = printed is not None and printed.shape is not None
    if square and square.top and not (is_shaped and printed and printed.side is printed.top):
        return square
    if table and (pairs := pairs_in(table, options, is_declared and not is_shaped)):
        return pairs
    if is_full and key(cells.at([-2], 0)[0]) in map(key, cells.at(slice(3)).flat) and not square:
        printed = as_printed()
    if is_declared:
        printed = printed or as_printed()
        return printed if printed.shape or not square else square
    if printed and printed.labels_match:
        return printed
    if square:
        raise unproven(square)
    return None


def _is_triangle(printed: Printed) -> bool:
    """Whether the rows grow or shrink one by one, but for a slip."""
    if printed.shape:
        return printed.shape != "square" and len(printed.body) >= 3 - bool(printed.shared_labels)
    lengths = [len(trimmed(row)) for row in printed.body]
    steps = np.diff(lengths) * np.sign(lengths[-1] - lengths[0])
    is_wide = max(lengths) >= len(lengths) - 1 >= 2 >= min(lengths[0], lengths[-1])
    return bool(
        is_wide
        and (steps != 1).sum() <= 2
        and (steps == 1).sum() + (len(steps) < 4) >= 2
        and (len(lengths) > 4 or _ends_alike(printed))
    )


def _ends_alike(printed: Printed) -> bool:
    rows = [row for row in map(trimmed, printed.body) if row]
    return any(len({key(row[end]) for row in rows}) <= len(rows) / 2 for end in (0, -1))


def unproven(square: Printed) -> InputError:
    """The question about a square that looks like a matrix."""
    values = np.array(square.numbers[0])
    diagonal = values.diagonal()
    kinds = ["distances"] * (not (diagonal > 1e-6).any()) + ["similarities"] * (
        not (diagonal == 0).any()
    )
    ways: list[Any] = [(CLOSER[kind], {"kind": kind}) for kind in kinds]
    message = "This looks like a matrix that compares items with each other, not like points."
    is_whole = (
        np.tril(values, -1).any()
        and np.triu(values, 1).any()
        and not np.isnan(values[0, 1] + values[1, 0])
    )
    letter, names = "d" if "distances" in kinds else "s", square.side or default_labels(len(values))
    if is_whole and (
        slip := squares.slip_in(values, names, letter, squares.noise_floor(values, np.float32))
    ):
        message = f"{message} It has a slip: {slip.message}"
        if len(kinds) == 1:
            ways = [(label, ways[0][1] | options) for label, options in slip.advice]
    return InputError(message, [*ways, AS_POINTS])


def from_printed(printed: Printed, options: Mapping[str, Any]) -> Matrix:
    kind, labels = options.get("kind"), options.get("labels")
    is_similarity = kind == "similarities" if kind else printed.is_similarity
    is_similarity = diagonal_says(printed) if is_similarity is None else is_similarity
    if is_similarity is None and printed.shape:
        raise InputError(
            "This is a matrix, but has no diagonal of zeros (distances) or of its largest value "
            "(similarities) to tell which kind.",
            [(label, {"kind": kind}) for kind, label in CLOSER.items()],
        )
    count = None if labels is None else len(listed_labels(labels))
    return _finish(place(printed, bool(is_similarity), count), bool(is_similarity), options)


def from_objects(matrix: Any, options: Mapping[str, Any]) -> Matrix:
    """An array, a data frame, a dict, or a list of rows or of (item, item, number)."""
    is_similarity = options["kind"] == "similarities"
    matrix = dense(_from_mapping(matrix) if isinstance(matrix, Mapping) else matrix)
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iufb":
        _check_square(matrix)
        if not is_similarity and (values := squares.copy_if_sound(matrix)) is not None:
            return _finish(Placed(values, None), False, options, is_sound=True)
        return _finish(
            Placed(np.array(matrix, float, order="C"), None), is_similarity, options, matrix.dtype
        )
    if not isinstance(matrix, pd.DataFrame):
        rows = list(matrix) if np.iterable(matrix) else [matrix]
        if not all(map(is_row, rows)):
            raise InputError(
                "A matrix is a list of rows, such as [[2], [6, 5]], and a flat list does not say "
                "where its rows end. If it comes from SciPy's pdist, pass squareform(...) of it."
            )
        rows = [list(row) for row in rows]
        is_pairs = len(rows) > 2 and all(
            len(row) == 3 and (len(rows) > 3 or is_word(row[1])) for row in rows
        )
        pairs = is_pairs and pairs_in(layout_of_frame(pd.DataFrame(rows)), options, True)
        count = None if options["labels"] is None else len(listed_labels(options["labels"]))
        return from_printed(pairs or take_apart(rows, count=count), options)
    is_long = len(matrix) > matrix.shape[1] or (
        matrix.shape[1] > 1 and is_word(matrix.iloc[-1:, 1].tolist()[0] if len(matrix) else 0)
    )
    if is_long and (pairs := pairs_in(layout_of_frame(matrix), options, True)):
        return from_printed(pairs, options)
    placed, labels = _place_frame(matrix), in_order_of(matrix.index, options["labels"])
    dtype = np.float32 if any(dtype == np.float32 for dtype in matrix.dtypes) else float
    data = _finish(placed, is_similarity, {**options, "labels": labels}, dtype)
    return replace(data, index=matrix.index.copy(deep=True)) if len(matrix) == len(data) else data


def _from_mapping(matrix: Mapping[Any, Any]) -> Any:
    """{"A": {"B": 2}}, {("A", "B"): 2} and {"B": [2]} all give d(A, B) = 2."""
    if all(isinstance(row, Mapping) for row in matrix.values()):
        matrix = {(a, b): value for a, row in matrix.items() for b, value in row.items()}
    if not matrix or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in matrix):
        return [[str(label), *(row if is_row(row) else [row])] for label, row in matrix.items()]
    codes, labels = pd.factorize(np.fromiter((end for pair in matrix for end in pair), object))
    square = square_of_pairs(codes[::2], codes[1::2], np.fromiter(matrix.values(), object))
    return pd.DataFrame(square, pd.Index(list(labels)), pd.Index(list(labels)))


def _check_square(table: Any) -> None:
    rows, columns = table.shape
    if rows != columns or rows == 0:
        raise not_square(rows, columns) if rows else InputError("There are no rows to cluster.")
    require_memory(10 * rows * rows, f"A copy of a {rows:,} x {rows:,} matrix", "Use fewer items.")


def _place_frame(frame: pd.DataFrame) -> Placed:
    side = None if is_row_numbers(frame.index) else as_labels(frame.index).tolist()
    if frame.shape[1] == len(frame) + 1 > 1:
        headers = set(map(key, frame.columns))
        for position in (0, -1):
            cells = frame.iloc[:, position].tolist()
            if all(is_word(cell) or key(cell) in headers for cell in cells):
                side, frame = cells, frame.iloc[:, 1:] if position == 0 else frame.iloc[:, :-1]
                break
    top = None if is_row_numbers(frame.columns) else as_labels(frame.columns).tolist()
    _check_square(frame)
    is_plain = all(isinstance(dtype, np.dtype) and dtype.kind in "iufb" for dtype in frame.dtypes)
    rows, bad_cell = Printed(frame.to_numpy(float if is_plain else object)).numbers
    values = np.array(rows)
    if side and top:
        values, side = align(values, side, top)
    return Placed(values, side or top, bad_cell)


def _finish(
    placed: Placed,
    is_similarity: bool,
    options: Mapping[str, Any],
    dtype: Any = float,
    is_sound: bool = False,
) -> Matrix:
    values, n = placed.values, len(placed.values)
    if options.get("labels") is not None:
        names = given_labels(options["labels"], n)
    else:
        names = default_labels(n) if placed.labels is None else as_labels(placed.labels)
    if not is_sound:
        floor, symmetrise = squares.noise_floor(values, dtype), options.get("symmetrise")
        values = squares.complete(values, names, is_similarity, floor, placed.bad_cell, symmetrise)
    values.flags.writeable = False
    return Matrix(names=names, index=pd.RangeIndex(n), values=values, is_similarity=is_similarity)
