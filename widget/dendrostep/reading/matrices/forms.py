"""Bring each form of a matrix to a `Matrix`: printed, an array, a data frame, a list or a dict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import data as core
from dendrostep.data import Matrix, as_labels, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.cells import is_word
from dendrostep.reading.matrices import squares
from dendrostep.reading.matrices.pairs import pairs_in, square_of_pairs
from dendrostep.reading.matrices.printed import AS_POINTS, Printed, keys, take_apart
from dendrostep.reading.matrices.triangles import not_square, on_diagonal, place
from dendrostep.reading.tables.frames import dense, is_row, layout_of_frame

CLOSER = {"distances": "Smaller is closer", "similarities": "Larger is closer"}


def label_count(options: Mapping[str, Any]) -> int | None:
    return None if options.get("labels") is None else len(core.listed_labels(options["labels"]))


def from_printed(printed: Printed, options: Mapping[str, Any], dtype: Any = float) -> Matrix:
    """`dtype` is the type that the numbers were rounded to."""
    says = options["kind"] == "similarities" if options.get("kind") else printed.is_similarity
    if is_guess := says is None and printed.shape is not None:
        says = on_diagonal(printed.numbers[0], True).all() and printed.numbers[0][0, 0] > 0
    values, labels = place(printed, bool(says), label_count(options))
    # Only now are the columns in order, and is it known whether the rows' ends are a diagonal.
    is_unsure = is_guess and on_diagonal(values, False).mean() <= 0.5
    if is_unsure and not on_diagonal(values, True).all() and printed.numbers[1] is None:
        ways = [(CLOSER[kind], {"kind": kind}) for kind in squares.possible_kinds(values)]
        raise InputError(
            "This looks like a matrix, but has no diagonal of zeros (distances) or of its largest "
            "value (similarities) to tell which kind.",
            [*ways, AS_POINTS] if printed.shape == "square" else ways,
        )
    is_similarity = bool(is_unsure and not np.isnan(values[0, 0]) if is_guess else says)
    names, floor = _item_names(labels, len(values), options), squares.noise_floor(values, dtype)
    rules = (is_similarity, floor, printed.numbers[1], options.get("symmetrise"))
    return _frozen(squares.complete(values, names, *rules), names, is_similarity)


def from_objects(matrix: Any, options: Mapping[str, Any]) -> Matrix:
    matrix = dense(_from_dict_of_pairs(matrix) if isinstance(matrix, Mapping) else matrix)
    if isinstance(matrix, pd.DataFrame):
        return _from_frame(matrix, options)
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iufb":
        _check_square(matrix)
        if options["kind"] == "distances" and (values := squares.copy_if_sound(matrix)) is not None:
            return _frozen(values, _item_names(None, len(values), options), False)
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
    if table.shape[0] != table.shape[1] or not len(table):
        raise (
            not_square(*table.shape) if len(table) else InputError("There are no rows to cluster.")
        )


def _from_frame(frame: pd.DataFrame, options: Mapping[str, Any]) -> Matrix:
    if pairs := _pairs(frame, options):
        return from_printed(pairs, options)
    side = None if is_row_numbers(frame.index) else as_labels(frame.index).tolist()
    for position in (0, -1) if frame.shape[1] == len(frame) + 1 > 1 else ():
        cells = frame.iloc[:, position].tolist()
        if all(map(is_word, cells)) or set(keys(cells)) <= set(keys(frame.columns)):
            side, frame = cells, frame.iloc[:, 1:] if position == 0 else frame.iloc[:, :-1]
            break
    top = None if is_row_numbers(frame.columns) else as_labels(frame.columns).tolist()
    _check_square(frame)
    options = {**options, "labels": core.in_order_of(frame.index, options["labels"])}
    dtype = np.float32 if np.float32 in frame.dtypes.tolist() else float
    data = from_printed(Printed(frame.to_numpy(), side or top, side and top), options, dtype)
    return replace(data, index=frame.index.copy(deep=True)) if len(frame) == len(data) else data


def _item_names(labels: Any, n: int, options: Mapping[str, Any]) -> pd.Index:
    if options.get("labels") is not None:
        return core.given_labels(options["labels"], n)
    return core.default_labels(n) if labels is None else as_labels(labels)


def _frozen(values: Any, names: pd.Index, is_similarity: bool) -> Matrix:
    values.flags.writeable = False
    index = pd.RangeIndex(len(values))
    return Matrix(names=names, index=index, values=values, is_similarity=is_similarity)
