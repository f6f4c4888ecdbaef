"""Bring each form of a matrix to a `Matrix`: printed, an array, a data frame, a list or a dict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import data as core
from dendrostep.data import Matrix, as_labels, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_word
from dendrostep.reading.matrices import squares
from dendrostep.reading.matrices.printed import Printed, keys, label_count, take_apart
from dendrostep.reading.matrices.spotting import CLOSER, pairs_in, square_of_pairs
from dendrostep.reading.matrices.triangles import not_square, on_diagonal, place
from dendrostep.reading.options import AS_POINTS
from dendrostep.reading.tables.frames import dense, is_row, layout_of_frame


def from_printed(printed: Printed, options: Mapping[str, Any], dtype: Any = float) -> Matrix:
    """`dtype` is the type that the numbers were rounded to."""
    says = options["kind"] == "similarities" if options.get("kind") else printed.is_similarity
    is_top = says is None and printed.shape and on_diagonal(printed.numbers[0], True).all()
    is_similarity = bool(says or (is_top and printed.numbers[0][0, 0] > 0))
    values, labels = place(printed, is_similarity, label_count(options))
    if says is None:  # only now are the columns in order, and is the diagonal known
        is_similarity = _has_similar_diagonal(printed, values)
    if options.get("labels") is not None:
        names = core.given_labels(options["labels"], len(values))
    else:
        names = core.default_labels(len(values)) if labels is None else as_labels(labels)
    rules = squares.noise_floor(values, dtype), printed.numbers[1], options.get("symmetrise")
    values = squares.complete(values, names, "ds"[is_similarity], *rules)
    values.flags.writeable = False
    index = pd.RangeIndex(len(values))
    return Matrix(names=names, index=index, values=values, is_similarity=is_similarity)


def _has_similar_diagonal(printed: Printed, values: Any) -> bool:
    if on_diagonal(values, False).mean() > 0.5:
        return False
    if not on_diagonal(values, True).all() and printed.numbers[1] is None:
        ways = [(CLOSER[kind], {"kind": kind}) for kind in squares.possible_kinds(values)]
        raise InputError(
            "This looks like a matrix, but has no diagonal of zeros (distances) or of its largest "
            "value (similarities) to tell which kind.",
            ways + [AS_POINTS] * (printed.shape == "square"),
        )
    return not np.isnan(values[0, 0])


def from_objects(matrix: Any, options: Mapping[str, Any]) -> Matrix:
    matrix = dense(_from_dict_of_pairs(matrix) if isinstance(matrix, Mapping) else matrix)
    if isinstance(matrix, pd.DataFrame):
        return _from_frame(matrix, options)
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iufb":
        _check_square(matrix)
        return from_printed(Printed(matrix), options, matrix.dtype)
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
    return pairs_in(layout_of_frame(frame), options.get("columns"), True) if may_be else None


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
    if not len(table):
        raise InputError("There are no rows to cluster.")
    if table.shape[0] != table.shape[1]:
        raise not_square(*table.shape)


def _side_of(frame: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    """The rows' labels, from a spare first or last column or else the index, and what is left."""
    for position in (0, -1) if frame.shape[1] == len(frame) + 1 > 1 else ():
        cells = frame.iloc[:, position].tolist()
        if all(map(is_word, cells)) or set(keys(cells)) <= set(keys(frame.columns)):
            return cells, frame.iloc[:, 1:] if position == 0 else frame.iloc[:, :-1]
    return None if is_row_numbers(frame.index) else as_labels(frame.index).tolist(), frame


def _from_frame(frame: pd.DataFrame, options: Mapping[str, Any]) -> Matrix:
    if pairs := _pairs(frame, options):
        return from_printed(pairs, options)
    side, frame = _side_of(frame)
    top = None if is_row_numbers(frame.columns) else as_labels(frame.columns).tolist()
    _check_square(frame)
    options = {**options, "labels": core.in_order_of(frame.index, options.get("labels"))}
    dtype = np.float32 if np.float32 in frame.dtypes.tolist() else float
    data = from_printed(Printed(frame.to_numpy(), side or top, side and top), options, dtype)
    return replace(data, index=frame.index.copy(deep=True)) if len(frame) == len(data) else data
