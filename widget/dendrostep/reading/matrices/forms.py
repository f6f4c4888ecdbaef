"""Bring each form of a matrix to a `Matrix`: printed, an array, a data frame, a list or a dict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import data as core
from dendrostep.data import Matrix, as_labels, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import is_word
from dendrostep.reading.matrices import squares
from dendrostep.reading.matrices.pairs import pairs_in, square_of_pairs
from dendrostep.reading.matrices.printed import AS_POINTS, Printed, key, take_apart
from dendrostep.reading.matrices.triangles import Placed, align, diagonal_says, not_square, place
from dendrostep.reading.tables.frames import dense, is_row, layout_of_frame

CLOSER = {"distances": "Smaller is closer", "similarities": "Larger is closer"}


def label_count(options: Mapping[str, Any]) -> int | None:
    return None if options.get("labels") is None else len(core.listed_labels(options["labels"]))


def from_printed(printed: Printed, options: Mapping[str, Any]) -> Matrix:
    says = options["kind"] == "similarities" if options.get("kind") else printed.is_similarity
    says = diagonal_says(printed) if says is None else says
    if says is None and printed.shape:
        ways = [(label, {"kind": kind}) for kind, label in CLOSER.items()]
        raise InputError(
            "This looks like a matrix, but has no diagonal of zeros (distances) or of its largest "
            "value (similarities) to tell which kind.",
            [*ways, AS_POINTS] if printed.shape == "square" else ways,
        )
    return _finish(place(printed, bool(says), label_count(options)), bool(says), options)


def from_objects(matrix: Any, options: Mapping[str, Any]) -> Matrix:
    matrix = dense(_from_dict_of_pairs(matrix) if isinstance(matrix, Mapping) else matrix)
    if isinstance(matrix, pd.DataFrame):
        return _from_frame(matrix, options)
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iufb":
        _check_square(matrix)
        is_similarity = options["kind"] == "similarities"
        if not is_similarity and (values := squares.copy_if_sound(matrix)) is not None:
            return _frozen(values, _item_names(Placed(values, None), options), is_similarity)
        placed = Placed(np.array(matrix, float, order="C"), None)
        return _finish(placed, is_similarity, options, matrix.dtype)
    rows = list(matrix) if np.iterable(matrix) else [matrix]
    if not all(map(is_row, rows)):
        raise InputError(
            "A matrix is a list of rows, such as [[2], [6, 5]], and a flat list does not say where "
            "its rows end. If it comes from SciPy's pdist, pass squareform(...) of it."
        )
    rows = [list(row) for row in rows]
    pairs = _pairs(pd.DataFrame(rows), options) if set(map(len, rows)) == {3} else None
    return from_printed(pairs or take_apart(rows, count=label_count(options)), options)


def _pairs(frame: pd.DataFrame, options: Mapping[str, Any]) -> Printed | None:
    n, width = frame.shape
    may_be = n > 2 < width and (n > width or is_word(frame.iloc[-1, 1]))
    return pairs_in(layout_of_frame(frame), options["columns"], True) if may_be else None


def _from_dict_of_pairs(matrix: Mapping[Any, Any]) -> Any:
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


def _from_frame(frame: pd.DataFrame, options: Mapping[str, Any]) -> Matrix:
    if pairs := _pairs(frame, options):
        return from_printed(pairs, options)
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
        values, side = align(values, side, top, label_count(options))
    options = {**options, "labels": core.in_order_of(frame.index, options["labels"])}
    placed, is_similarity = Placed(values, side or top, bad_cell), options["kind"] == "similarities"
    dtype = np.float32 if np.float32 in frame.dtypes.tolist() else float
    data = _finish(placed, is_similarity, options, dtype)
    return replace(data, index=frame.index.copy(deep=True)) if len(frame) == len(data) else data


def _finish(
    placed: Placed, is_similarity: bool, options: Mapping[str, Any], dtype: Any = float
) -> Matrix:
    names, floor = _item_names(placed, options), squares.noise_floor(placed.values, dtype)
    rules = (is_similarity, floor, placed.bad_cell, options.get("symmetrise"))
    return _frozen(squares.complete(placed.values, names, *rules), names, is_similarity)


def _item_names(placed: Placed, options: Mapping[str, Any]) -> pd.Index:
    n = len(placed.values)
    if options.get("labels") is not None:
        return core.given_labels(options["labels"], n)
    return core.default_labels(n) if placed.labels is None else as_labels(placed.labels)


def _frozen(values: Any, names: pd.Index, is_similarity: bool) -> Matrix:
    values.flags.writeable = False
    index = pd.RangeIndex(len(values))
    return Matrix(names=names, index=index, values=values, is_similarity=is_similarity)
